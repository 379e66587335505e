"""Start the game with `holm run --watch`, change this file, and save."""

import holm

from deps.transform import Transform


@holm.component
class Spinner:
    speed: holm.f32 = 0.0  # Degrees in a second.


@holm.system(stage="movement", reads=[Spinner], writes=[Transform])
def spin(ctx: holm.Context) -> None:
    """Runs in every tick. A query gives NumPy arrays, each of many entities."""
    for places, spinners in ctx.query(Transform, Spinner):
        places["rotation"][:, 1] += spinners["speed"] * ctx.dt
