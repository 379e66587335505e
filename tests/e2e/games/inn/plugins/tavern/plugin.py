import os

import holm

from deps import content
from deps.content import Applied, Apply, Effect, EffectField


@holm.resource
class Clock:
    hour: holm.f32 = 0.1


@holm.component
class Guest:
    """With `every`, it buys a rope once in so many ticks."""

    every: int = 0
    ropes: int = 0


@holm.resource(transient=True)
class Diary:
    loaded: list[str] = holm.field(default_factory=list)
    items_at_start: int = 0


@holm.manual()
def collapse(ctx: holm.Context, effect: content.CollapseEffect) -> None:
    os.abort()


@holm.manual()
def echo(ctx: holm.Context, effect: content.EchoEffect) -> None:
    pass


@holm.start(reads=[content.Items], writes=[Diary])
def open_up(ctx: holm.Context) -> None:
    ctx.resource(Diary)["items_at_start"] = len(ctx.resource(content.Items)["records"])
    tip = Effect("pay", [EffectField("coins", number=1)])
    ctx.commands.spawn(content.Action("tip", "shop", "Leave a tip", "money > 10", [tip]))


@holm.on(content.Loaded, writes=[Diary])
def note(ctx: holm.Context, loaded: content.Loaded) -> None:
    ctx.resource(Diary)["loaded"] += (loaded.collection,)


@holm.system(reads=[Guest], writes=[content.Choose])
def shop(ctx: holm.Context) -> None:
    for entities, guests in ctx.query(holm.Entity, Guest):
        for entity, every in zip(entities.tolist(), guests["every"].tolist(), strict=True):
            if every > 0 and ctx.tick % every == 0:
                ctx.send(content.Choose(entity, "buy-rope"))


@holm.on(Applied, writes=[Apply])
def bonus(ctx: holm.Context, applied: Applied) -> None:
    for effect in applied.effects:
        if effect.kind == "give_item" and effect.fields["item"].text == "ladder":
            rope = Effect("give_item", [EffectField("item", "rope")])
            ctx.send(Apply(applied.player, [rope], after=applied.id))


@holm.on(Applied, writes=[Apply, Guest])
def answer(ctx: holm.Context, applied: Applied) -> None:
    if applied.action == "buy-rope" and (guest := ctx.get(Guest, applied.player)) is not None:
        guest["ropes"] += 1
    if any(effect.kind == "echo" for effect in applied.effects):
        ctx.send(Apply(applied.player, applied.effects, after=applied.id, tag=applied.tag))
