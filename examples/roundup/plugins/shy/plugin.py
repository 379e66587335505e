import holm
import numpy as np

from deps.horde import Enemy, Heading
from deps.player import Player
from deps.transform import Transform


@holm.system(replaces="horde.chase", reads=[Enemy, Player, Transform], writes=[Heading])
def flee(ctx: holm.Context) -> None:
    for players in ctx.query(Transform, holm.With(Player)):
        for sheep, places, headings in ctx.query(Enemy, Transform, Heading):
            away = (places["position"] - players["position"][0])[:, ::2]
            distance = np.linalg.norm(away, axis=1) + 0.01
            fear = np.clip(2 - distance / 5, 0.02, 1)
            headings["velocity"] = away * (sheep["speed"] * fear / distance)[:, None]
