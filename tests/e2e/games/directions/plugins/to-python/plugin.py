import holm

from deps import from_cpp, from_python, from_rust


@holm.component
class Mine:
    pass


def mutate(dep, entities, every):
    every["flag"] = ~every["flag"]
    for name in ("tiny", "small", "medium", "large", "byte", "word", "dword", "qword", "wide"):
        every[name] += 1
    every["grid"][:, 2] += 1
    every["at"]["y"] += 1
    every["corners"]["x"][:, 1] += 1
    every["single"] *= 2
    every["mood"] = dep.Mood.asleep
    every["other"] = entities
    for one in every:
        one["numbers"] += (len(one["numbers"]),)
        one["words"] += (one["text"],)
        one["labels"] += (dep.Label(7, one["text"]),)
        one["text"] += "ß"


def use(dep, name):
    @holm.system(
        name=name,
        reads=[holm.With(Mine)],
        writes=[dep.Everything, dep.Bank, dep.Ping],
        asks=[dep.twice],
    )
    def visit(ctx):
        for entities, every in ctx.query(holm.Entity, dep.Everything, holm.With(Mine)):
            mutate(dep, entities, every)
        ctx.resource(dep.Bank)["coins"] += ctx.ask(dep.twice, dep.Amount(10000)).value.coins
        ctx.send(dep.Ping("python"))


@holm.start
def begin(ctx):
    for dep in (from_cpp, from_rust, from_python):
        ctx.commands.spawn(dep.Everything(), dep.Frozen, Mine)


use(from_cpp, "cpp")
use(from_rust, "rust")
use(from_python, "python")
