import holm


@holm.component
class Walker:
    distance: holm.f32 = 0.0
    speed: holm.f32 = 1.0


@holm.start
def set_out(ctx: holm.Context) -> None:
    """Runs once in each new world."""
    ctx.commands.spawn(Walker())
    print("a walker sets out")


@holm.system(stage="movement", writes=[Walker])
def walk(ctx: holm.Context) -> None:
    """Runs in every tick. A query gives NumPy arrays, each of many walkers."""
    for walkers in ctx.query(Walker):
        walkers["distance"] += walkers["speed"] * ctx.dt
