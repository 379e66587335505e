import holm

from deps.input import Input


@holm.component
class Goat:
    name: str = "kid"
    jumps: holm.u32 = 0


@holm.component(transient=True)
class Bell:
    pass


@holm.struct
class Count:
    heads: holm.i16 = 0


@holm.start
def gather(ctx: holm.Context) -> None:
    ctx.commands.spawn(Goat(), Bell())


@holm.system(reads=[Input], writes=[Goat])
def jump(ctx: holm.Context) -> None:
    for inputs in ctx.query(Input):
        for goats in ctx.query(Goat):
            goats["jumps"] += bool(inputs["actions"][0]["jump"].held)


@holm.save
def save(ctx: holm.Context) -> Count:
    return Count(2)


@holm.load
def load(ctx: holm.Context, count: Count) -> None:
    print(count.heads, "heads")
