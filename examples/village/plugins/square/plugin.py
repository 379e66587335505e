"""The time of day, and a menu in the terminal for each group of actions."""

import holm

from deps import content
from deps.player import Player


@holm.resource
class Clock:
    hour: float = 12.0


@holm.event
class Visit:
    place: str = ""


@holm.event
class Pick:
    action: str = ""


@holm.system(tick=holm.Every(1), writes=[Clock])
def pass_an_hour(ctx: holm.Context) -> None:
    clock = ctx.resource(Clock)
    clock["hour"] = (clock["hour"] + 1) % 24


@holm.on(Visit, reads=[Player], asks=[content.offers])
def show(ctx: holm.Context, visit: Visit) -> None:
    for player in ctx.query(Player).entities():
        print(f"at the {visit.place}:")
        for offer in ctx.ask(content.offers, content.Group(player, visit.place)).value.actions:
            print(f"  [{'x' if offer.enabled else ' '}] {offer.text}")


@holm.on(Pick, reads=[Player], writes=[content.Choose])
def choose(ctx: holm.Context, pick: Pick) -> None:
    for player in ctx.query(Player).entities():
        ctx.send(content.Choose(player, pick.action))


@holm.on(content.Applied)
def confirm(ctx: holm.Context, applied: content.Applied) -> None:
    if applied.action:
        print(f"{applied.action}: done")


@holm.on(content.Refused)
def apologise(ctx: holm.Context, refused: content.Refused) -> None:
    reason = "not now" if refused.system == "content.require" else refused.reason
    print(f"{refused.action}: {reason}")
