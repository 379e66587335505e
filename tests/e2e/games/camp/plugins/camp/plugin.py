"""Has one of everything that can be replicated."""

import holm
import numpy as np

from deps.input import Input
from deps.player import Addressee, Joined, Player

EVERYONE = {"replicated": ""}
OWNER = {"replicated": "owner"}


@holm.component(attributes=EVERYONE)
class Spot:
    x: holm.f32 = holm.field(0.0, attributes={"interpolated": ""})
    heading: float = holm.field(0.0, attributes={"interpolated": "degrees"})


@holm.component(attributes=EVERYONE)
class Label:
    text: str
    of: holm.Entity
    others: list[holm.Entity]


@holm.component(attributes=EVERYONE)
class Lit:
    pass


@holm.component(attributes=OWNER)
class Diary:
    text: str


@holm.component(attributes=EVERYONE)
class Parcel:
    text: str
    to: holm.Entity = holm.field(attributes={"owner": ""})


@holm.component
class Buried:
    depth: int


@holm.resource(attributes=EVERYONE)
class Fire:
    ticks: int
    stoked_by: list[holm.Entity]
    target: holm.Entity


@holm.resource
class Weather:
    churn: bool
    ballast: int


@holm.resource
class Heard:
    said: list[str]


@holm.event(attributes={"replicated": "request"})
class Stoke:
    player: holm.Entity
    target: holm.Entity


@holm.event(attributes=EVERYONE)
class Shout:
    text: str


@holm.event(attributes=OWNER)
class Whisper:
    player: holm.Entity
    text: str


@holm.message(attributes={**OWNER, "give": "give_dream", "take": "take_dream"})
class Dream:
    text: str


@holm.on(Joined, commands=True, reads=[Spot])
def welcome(ctx, joined):
    if not ctx.has(Spot, joined.entity):
        ctx.commands.add(joined.entity, Spot(), Diary(f"secret of {joined.name}"))
        pocket = ctx.commands.spawn(Diary(f"pocket of {joined.name}"))
        ctx.commands.set_parent(pocket, joined.entity)


@holm.system(reads=[Input], writes=[Spot, Fire])
def walk(ctx):
    ctx.resource(Fire)["ticks"] += 1
    for inputs, spots in ctx.query(Input, Spot):
        spots["x"] += [actions["move_x"].value for actions in inputs["actions"]]


@holm.on(Stoke, writes=[Fire])
def stoke(ctx, request):
    fire = ctx.resource(Fire)
    fire["stoked_by"] += (request.player,)
    fire["target"] = request.target


@holm.system(reads=[Shout, Whisper], writes=[Heard], attributes={"local": ""})
def listen(ctx):
    said = [each.text for kind in (Shout, Whisper) for each in ctx.each_event(kind)]
    if said:
        ctx.resource(Heard)["said"] += tuple(said)


@holm.manual(reads=[Player])
def give_dream(ctx, to: Addressee) -> Dream:
    return Dream(f"dream of {ctx.get(Player, to.player)['name']}")


dreams = []


@holm.manual
def take_dream(ctx, dream: Dream):
    dreams[:] = [dream.text]


@holm.manual
def recall(ctx) -> Dream:
    return Dream("".join(dreams))


@holm.system(reads=[Weather], writes=[Label])
def weigh(ctx):
    if size := int(ctx.resource(Weather)["ballast"]):
        next(iter(ctx.query(Label)))["text"][0] = "abcdefg"[ctx.tick % 7] * size


@holm.system(
    when=[holm.Is(Weather, "churn", True)],
    reads=[Player, holm.Parent],
    writes=[Spot, Label, Parcel, Diary, Lit],
    commands=True,
)
def churn(ctx):
    """Makes every kind of change, at random."""
    rng, commands = ctx.rng(), ctx.commands
    players = ctx.query(Player).entities().tolist()
    everything = np.concatenate([ctx.query(kind).entities() for kind in (Spot, Label, holm.Parent)])
    things = [each for each in everything.tolist() if each not in players]

    def one(of):
        return of[rng.below(len(of))] if of else 0

    for _ in range(6):
        thing, other = one(things), one(things + players)
        text = "x" * rng.below(9)
        spot = Spot(rng.between(-9, 9), rng.between(-400, 400))
        value = one([spot, Lit(), Label(text, other, [other, thing]), Diary(text)])
        match rng.below(9) if len(things) > 20 else 0:
            case 0:
                commands.spawn(spot, Label(text, other))
            case 1:
                commands.despawn(thing)
            case 2:
                commands.remove(thing, one([Spot, Label, Lit, Diary, Parcel]))
            case 3:
                commands.set_parent(thing, other)
            case 4:
                commands.clear_parent(thing)
            case 5:
                commands.add(thing, Parcel(text, one([0, *players])))
            case _:
                commands.add(thing, value)
