"""Reads the timetable against the bout's clock, and so needs no state of its own."""

import holm
import numpy as np

from deps import content
from deps.bout import Bout, Phase
from deps.horde import Enemy, Pen, Summon
from deps.player import Player
from deps.transform import Transform


@holm.options
class Ring:
    distance: float = 15  # From a player, to where enemies appear.
    most: int = 5000  # With so many alive, waves that repeat are passed over.


def is_due(wave: content.WavesRecord, tenths: int) -> bool:
    since = tenths - max(round(wave.start * 10), 1)
    if since < 0 or 0 < wave.end * 10 < tenths:
        return False
    return since % max(round(wave.every * 10), 1) == 0 if wave.every else since == 0


def formation(ctx: holm.Context, wave: content.WavesRecord) -> np.ndarray:
    """The X and Z of places around the origin."""
    rng, count = ctx.rng(), wave.count
    radius = np.full(count, ctx.options(Ring).distance)
    turns = np.full(count, rng.unit())
    if wave.formation == "ring":
        turns += np.arange(count) / count
    else:
        turns += rng.unit(count=count) * (0.05 if wave.formation == "pack" else 1)
        radius += rng.unit(count=count) * 3
    angles = 2 * np.pi * turns
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


@holm.system(
    tick=holm.Fixed(10),
    stage="ai",
    after=["bout.judge"],
    when=[holm.Is(Bout, "phase", Phase.playing)],
    reads=[Bout, content.Waves, Enemy, Pen, Player, Transform],
    writes=[Summon],
)
def call(ctx: holm.Context) -> None:
    tenths = int(ctx.resource(Bout)["tenths"])
    players = ctx.query(holm.Entity, holm.With(Player), holm.With(Transform)).entities()
    is_full = ctx.query(Enemy).count() >= ctx.options(Ring).most
    for wave in ctx.resource(content.Waves)["records"]:
        if not len(players) or not is_due(wave, tenths) or (is_full and wave.every):
            continue
        player = ctx.get(Transform, players)["position"][ctx.rng().below(len(players)), ::2]
        offsets = formation(ctx, wave)
        # Those beyond a wall come from the other side, and not on top of a player who is at it.
        offsets[np.abs(player + offsets) > ctx.resource(Pen)["extent"]] *= -1
        ctx.send([Summon(wave.enemy.id, [x, z], wave.vigour) for x, z in player + offsets])
