"""What Python has beyond the conformance suite. Most systems check their own results."""

import contextlib
import re

import holm
import numpy as np
from holm import Changed, Context, Entity, Optional, With, Without


@holm.component
class Mass:
    flag: bool = False
    kilos: holm.f64 = -1


@holm.component
class Name:
    text: str = "nameless"


@holm.component
class Heavy:
    pass


@holm.resource
class Tally:
    count: holm.u32 = 0


@holm.event
class Shout:
    text: str = ""


@holm.message
class Number:
    value: holm.i32 = 0
    text: str = ""


@holm.options
class Settings:
    bodies: holm.u32 = 0


@contextlib.contextmanager
def raises(pattern):
    try:
        yield
    except Exception as error:
        assert re.search(pattern, str(error)), error
    else:
        raise AssertionError(f"nothing raised {pattern}")


@holm.start
def populate(ctx: Context) -> None:
    """The nth body weighs n. Every third is heavy, and every fifth has a name."""
    count = ctx.options(Settings).bodies
    bodies = ctx.commands.spawn_batch(count, holm.array(Mass, count, kilos=np.arange(count)))
    ctx.commands.add(bodies[::3], Heavy)
    ctx.commands.add(bodies[::5], [Name(f"#{nth}") for nth in range(0, count, 5)])


@holm.manual(reads=[With(Heavy)], writes=[Mass, Name])
def compare_with_plain_loops(ctx: Context, seed: Number) -> Number:
    """Each join and bulk look-up against single look-ups."""
    bodies = ctx.query(Mass).entities()
    kilos = np.concatenate([mass["kilos"] for mass in ctx.query(Mass)])
    for terms, wanted in [
        ([With(Heavy)], kilos % 3 == 0),
        ([Without(Heavy), With(Name)], (kilos % 3 != 0) & (kilos % 5 == 0)),
    ]:
        assert ctx.query(Mass, *terms).entities().tolist() == bodies[wanted].tolist()
    for entities, mass, name in ctx.query(Entity, Mass, Optional(Name)):
        assert len(entities) == len(mass)
        assert (name is not None) == (mass["kilos"][0] % 5 == 0)

    seeds = np.random.default_rng(seed.value)
    strangers = [0, int(bodies[0]) + 2**32, 2**32 + 2**31, 2**64 - 1]
    some = [*seeds.choice(bodies, 300, replace=False).tolist(), *strangers]
    masses, names, named = ctx.get(Mass, some), ctx.get(Name, some), ctx.has(Name, some)
    assert ctx.alive(some).tolist() == [True] * 300 + [False] * 4
    for nth, entity in enumerate(some):
        mass, name = ctx.get(Mass, entity), ctx.get(Name, entity)
        assert masses["kilos"][nth] == (-1 if mass is None else mass["kilos"])
        assert names["text"][nth] == ("nameless" if name is None else f"#{mass['kilos']:.0f}")
        assert named[nth] == (name is not None) == ctx.has(Name, entity)

    ctx.set(Mass, some, holm.array(Mass, len(some), flag=True, kilos=masses["kilos"]))
    ctx.set(Name, some, Name("chosen"))
    assert sum(mass["flag"].sum() for mass in ctx.query(Mass)) == 300
    assert sum((name["text"] == "chosen").sum() for name in ctx.query(Name)) == named.sum()
    assert len(ctx.get(Mass, [])) == 0
    return Number(len(bodies))


@holm.system(reads=[Changed(Mass)], writes=[Mass])
def flag_changes(ctx: Context) -> None:
    for mass in ctx.query(Mass, Changed(Mass)):
        mass["flag"] = mass["kilos"] > 100


@holm.system(reads=[Mass, Name, Changed(Mass)], writes=[Shout])
def report_changes(ctx: Context) -> None:
    changed = ctx.query(Name, Changed(Mass))
    assert changed.contains(ctx.query(Name).entities()).sum() == changed.count()
    for name in changed:
        assert not name.flags.writeable
        ctx.send(holm.array(Shout, len(name), text=name["text"]))


@holm.manual_batch(Number, Number)
def square(ctx: Context, numbers: holm.Array) -> holm.Array:
    texts = [text * 2 for text in numbers["text"]]
    return holm.array(Number, len(numbers), value=numbers["value"] ** 2, text=texts)


@holm.manual(asks=[square])
def ask_in_bulk(ctx: Context, count: Number) -> Number:
    questions = holm.array(Number, count.value, value=np.arange(count.value), text="ab")
    first = ctx.ask(square, questions).value
    second = ctx.ask(square, Number(3, "c")).value
    assert len(ctx.ask(square, questions[:0]).value) == 0
    return Number(int(first["value"].sum()), first["text"][-1] + second.text)


@holm.manual(reads=[Mass, Tally], writes=[Name], asks=[square], commands=True)
def misuse(ctx: Context) -> None:
    (mass, *_), body = ctx.query(Mass), ctx.query(Mass).entities()[0]
    for view in (mass, ctx.get(Mass, body), ctx.get(Mass, [body])):
        with raises("read-only"):
            view["kilos"] = 1
    with raises("WRITEABLE"):
        mass.flags.writeable = True
    with raises("read-only"):
        ctx.resource(Tally)["count"] += 1
    with raises("lab.misuse needs Mass in its `writes`"):
        ctx.set(Mass, body, Mass())
    with raises("lab.misuse needs Heavy in its `reads`"):
        ctx.query(Mass, Without(Heavy))
    with raises(r"needs holm.Changed\(Mass\) in its `reads`"):
        ctx.query(Changed(Mass))
    with raises("needs Shout in its `writes`"):
        ctx.send(Shout())
    with raises("lab.Tally is no component"):
        ctx.query(Tally)
    with raises('no type "lab.Mas"; did you mean "lab.Mass"'):
        ctx.query("lab.Mas")
    with raises("requires no component"):
        ctx.query(Entity)
    with raises("needs lab.keep in its `asks`"):
        ctx.ask(keep, Number())
    with raises("lab.square takes lab.Number, but is called with nothing"):
        ctx.ask(square)
    with raises("3 values of lab.Mass are needed, not 2"):
        ctx.commands.spawn_batch(3, holm.array(Mass, 2))
    with raises("make it with holm.array"):
        ctx.commands.spawn_batch(2, np.zeros(2))
    with raises("names a type twice"):
        ctx.commands.spawn(Mass(), Mass())
    with raises("one run may spawn"):
        ctx.commands.spawn_batch(2**40, Mass)
    with raises("entities are integers"):
        ctx.commands.despawn(np.zeros(2))
    with raises("cannot name other entities"):
        holm.Posts().spawn(holm.Parent(body))
    with raises("per_player"):
        print(ctx.player)
    ctx.commands.spawn(Name("after all that"))


kept = {}


@holm.manual(writes=[Name])
def keep(ctx: Context, what: Number) -> None:
    (names, *_) = query = ctx.query(Name)
    match what.text:
        case "harmless":
            kept.update(ctx=ctx, query=query, copy=names.copy(), list=names.tolist())
            garbage = [names]
            garbage.append(garbage)
        case "use":
            assert kept["list"][0] == Name("#0")
            with raises("a run of lab.keep that has ended"):
                kept["ctx"].query(Name)
            with raises("a run of lab.keep that has ended"):
                list(kept["query"])
            with raises("ended with their run"):
                kept["copy"]["text"][0]
        case "slice":
            kept["slice"] = names["text"][:1]


@holm.struct
class Diary:
    entries: list[str]


@holm.loop(writes=[Tally])
class Diarist:
    def __init__(self) -> None:
        self.entries = []

    def init(self, ctx: Context) -> None:
        self.entries.append("born")

    def update(self, ctx: Context) -> None:
        self.entries.append(f"day {ctx.tick}")
        ctx.resource(Tally)["count"] = len(self.entries)

    def save(self, ctx: Context) -> Diary:
        return Diary(self.entries)

    def load(self, ctx: Context, diary: Diary) -> None:
        self.entries = diary.entries

    def dispose(self, ctx: Context) -> None:
        print(self.entries)
