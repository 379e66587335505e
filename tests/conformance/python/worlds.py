"""Loads, scenes, states, Or and children."""

import holm
from conform_types import Bank, Boost, Frozen, Ping, Position, Velocity
from holm import Added, Changed, Children, Context, Or, With, Without
from shorthands import note

from deps.partner import Note, Words

EVENTS = [holm.LoadOutcome, holm.SaveList, holm.SceneChanging, holm.SceneOutcome]
EITHER = (Or(With(Frozen), Added(Boost)), Position, Or(Without(Velocity), Changed(Position)))
WHOLE = holm.Query(*EITHER)


@holm.manual
def travel(ctx: Context, words: Words) -> None:
    match words.text:
        case "save":
            ctx.save("user:saves/one.save", "Zoë")
        case "load":
            ctx.load("user:saves/one.save")
        case "list":
            ctx.list_saves("user:saves")
        case "cut":
            ctx.change_scene("prefabs/cart.json")
        case "fade":
            ctx.change_scene("cart", fade=0.5)


@holm.system(stage="cleanup", after=["watch", "outcome"], reads=EVENTS, writes=[Note])
def travelled(ctx: Context) -> None:
    for load in ctx.each_event(holm.LoadOutcome):
        note(ctx, "loaded", load.path, [load.loaded])
    for found in ctx.each_event(holm.SaveList):
        for save in found.saves:
            note(ctx, "listed", f"{save.path} {save.label} {save.picture}", [save.tick, save.time])
    for fade in ctx.each_event(holm.SceneChanging):
        note(ctx, "fading", fade.scene, [fade.seconds])
    for end in ctx.each_event(holm.SceneOutcome):
        note(ctx, "arrived", end.scene, [end.changed])


@holm.system(stage="cleanup", after="travelled", reads=EITHER, queries=[WHOLE], writes=[Note])
def either(ctx: Context) -> None:
    joined, whole = (
        sorted(x for at in matches for x in at["x"])
        for matches in (ctx.query(*EITHER), ctx.query(WHOLE))
    )
    assert joined == whole
    if ctx.tick < 4:
        note(ctx, "either", values=whole)


@holm.system(stage="cleanup", after="either", reads=[Children, Changed(Children)], writes=[Note])
def family(ctx: Context) -> None:
    for parents, children in ctx.query(holm.Entity, Children, Changed(Children)):
        for parent, entities in zip(parents, children["entities"], strict=True):
            note(ctx, "family", values=[parent, *entities])


@holm.system(when=[holm.OnEnter(Bank, "open", True)], writes=[Note])
def opened(ctx: Context) -> None:
    note(ctx, "opened")


@holm.system(when=[holm.OnExit(Bank, "open", True)], writes=[Note])
def closed(ctx: Context) -> None:
    note(ctx, "closed")


@holm.system(
    stage="cleanup",
    after="family",
    when=[holm.InState(Bank, "open", False)],
    reads=[Ping],
    writes=[Note],
)
def idling(ctx: Context) -> None:
    note(ctx, "idling", values=[len(ctx.events(Ping))])


@holm.unload
def unload(ctx: Context) -> None:
    print("unload")
