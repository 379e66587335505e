import holm
import numpy as np
from conform_types import Bank, Boost, Everything, Frozen, Label, Mood, Ping, Position, Velocity
from holm import Added, Changed, Context, Entity, Optional, Removed, With, Without
from shorthands import note, trip

from deps.partner import Note

movers = holm.Query(holm.Write(Position), Velocity, Optional(Boost), Without(Frozen))


@holm.system(stage="movement", queries=[movers])
def move(ctx: Context) -> None:
    for position, velocity, boost in ctx.query(movers):
        factor = 1 if boost is None else boost["factor"]
        position["x"] += velocity["x"] * ctx.dt * factor
        position["y"] += velocity["y"] * ctx.dt * factor
    trip("move")


newcomers = holm.Query(Entity, holm.Write(Everything), Added(Everything))


@holm.system(stage="combat", queries=[newcomers])
def mutate(ctx: Context) -> None:
    for entities, every in ctx.query(newcomers):
        every["flag"] = ~every["flag"]
        for name in ("tiny", "small", "medium", "large", "byte", "word", "dword", "qword", "wide"):
            every[name] += 1
        every["grid"][:, 2] += 1
        every["at"]["y"] += 1
        every["corners"]["x"][:, 1] += 1
        every["single"] *= 2
        every["mood"] = Mood.asleep
        every["other"] = np.where(every["other"] == 0, entities, every["other"])
        for one in every:
            one["numbers"] += (len(one["numbers"]),)
            one["words"] += (one["text"],)
            one["labels"] += (Label(7, one["text"]),)
            one["text"] += "ß"


@holm.system(
    stage="cleanup",
    reads=[Added(Velocity), Position, Changed(Position), With(Frozen), Removed(Boost)],
    writes=[Note],
)
def watch(ctx: Context) -> None:
    changed = [
        value
        for entities, position in ctx.query(Entity, Position, Changed(Position))
        for pair in zip(entities, position["x"], strict=True)
        for value in pair
    ]
    for what, values in {
        "added": ctx.query(Added(Velocity)).entities(),
        "changed": changed,
        "frozen": ctx.query(With(Frozen)).entities(),
        "removed": ctx.removed(Boost),
    }.items():
        if len(values) > 0:
            note(ctx, what, values=values)


@holm.system(tick=holm.Fixed(2), reads=[Ping], writes=[Note])
def slow(ctx: Context) -> None:
    note(ctx, "slow", values=[ctx.dt, len(ctx.events(Ping))])


@holm.system(tick=holm.Every(0.75), before="slow", writes=[Note])
def rare(ctx: Context) -> None:
    note(ctx, "rare", values=[ctx.dt])


@holm.system(after="slow", when=[holm.Is(Bank, "open", True)], writes=[Note])
def gated(ctx: Context) -> None:
    note(ctx, "gated")


@holm.system(tick=holm.Frame(), writes=[Note])
def paint(ctx: Context) -> None:
    note(ctx, "paint", values=np.array([ctx.dt, ctx.fraction, ctx.paused], np.float32))


@holm.system(writes=[Note])
def dice(ctx: Context) -> None:
    rng = ctx.rng()
    drawn = [rng.next() >> 32, rng.unit(), rng.unit_float(), rng.below(100), rng.fork(7).unit()]
    note(ctx, "dice", values=[*drawn, rng.between(2, 4), rng.chance(0.5)])


@holm.system(per_player=True, writes=[Note])
def greet(ctx: Context) -> None:
    note(ctx, "greet", values=[ctx.player])


@holm.system(replaces="partner.idle", writes=[Note])
def usurp(ctx: Context) -> None:
    note(ctx, "usurp")


@holm.setup
def declare_census(plugin: holm.Plugin) -> None:
    tallied = plugin.components_with("tallied")

    @holm.system(stage="ai", writes=tallied)
    def census(ctx: Context) -> None:
        for component in tallied:
            for values in ctx.query(component):
                values["level"] += 1
                values["label"] = [label + component.name for label in values["label"]]


@holm.on(Ping, writes=[Note])
def hear(ctx: Context, ping: Ping) -> None:
    note(ctx, "heard", ping.text)


@holm.on(holm.TransactionOutcome, stage="cleanup", writes=[Note])
def outcome(ctx: Context, end: holm.TransactionOutcome) -> None:
    text = f"{end.caller}/{end.system}/{end.reason}"
    note(ctx, "outcome", text, [end.result, end.id >> 32 if end.caller else 0])


@holm.on(holm.SaveOutcome, writes=[Note])
def unsaved(ctx: Context, end: holm.SaveOutcome) -> None:
    if not end.saved:
        note(ctx, "unsaved", f"{end.path}: {end.reason}")
