import threading

import holm
from conform_types import (
    Amount,
    Bank,
    Boost,
    Everything,
    Frozen,
    Order,
    Ping,
    Position,
    Question,
    Scratch,
    Velocity,
    Verb,
    Weight,
)
from holm import Context
from shorthands import note, trip

from deps.partner import Bill, Note, Words, charge, echo


@holm.manual(reads=[Position])
def weigh(ctx: Context, question: Question) -> Weight:
    trip("weigh")
    position = ctx.get(Position, question.entity)
    if position is None:
        ctx.refuse("no such body")
    return Weight(position["x"], "body")


@holm.manual(writes=[Bank, Note])
def deposit(ctx: Context, amount: Amount) -> Amount:
    bank = ctx.resource(Bank)
    bank["coins"] += amount.coins
    note(ctx, "deposit", values=[amount.coins])
    trip("deposit")
    if not bank["open"]:
        ctx.refuse("the bank is shut")
    return Amount(bank["coins"])


@holm.manual
def steer(ctx: Context, words: Words) -> None:
    match words.text:
        case "pause":
            ctx.pause()
        case "resume":
            ctx.resume()
        case "quit":
            ctx.quit()
        case "reset":
            ctx.reset()
        case "fast":
            ctx.set_time_scale(4)
        case "save":
            ctx.save("steered.save")


def ask(ctx: Context, order: Order) -> None:
    weights = ctx.ask(weigh, [Question(order.entity), Question(order.other)])
    echoed = ctx.ask(echo, Words("écho"))
    if weights:
        first, second = weights.value
        note(ctx, "answered", second.text + echoed.value.text, [first.x, second.x])
    else:
        note(ctx, "unanswered", weights.reason)


def post(order: Order) -> None:
    posts = holm.Posts().send(Ping("posted")).spawn(Position(5, 5), Frozen)
    posts.add(order.entity, Boost(8)).remove(order.entity, Velocity).despawn(order.other)
    posts.set(Bank(99, True)).transact(deposit(Amount(1)))
    holm.post(posts)


@holm.on(
    Order,
    stage="input",
    commands=True,
    reads=[Position],
    writes=[Bank, Ping, Note],
    asks=[weigh, echo],
)
def obey(ctx: Context, order: Order) -> None:
    commands = ctx.commands
    match order.verb:
        case Verb.spawn:
            parent = commands.spawn(Position(7, 7), Frozen, Scratch(1))
            child = commands.spawn(Everything(other=parent))
            commands.set_parent(child, parent)
            note(ctx, "spawned", values=[parent, child])
        case Verb.despawn:
            commands.despawn(order.entity)
        case Verb.add:
            commands.add(order.entity, Boost(4))
        case Verb.remove:
            commands.remove(order.entity, Boost)
        case Verb.adopt:
            commands.set_parent(order.entity, order.other)
        case Verb.orphan:
            commands.clear_parent(order.entity)
        case Verb.scene:
            cart = commands.spawn_scene("cart", Position(9, 9))
            note(ctx, "scene", values=[cart.root, cart.named("wheel")])
        case Verb.look:
            position = ctx.get(Position, order.entity)
            place = [] if position is None else [position["x"], position["y"]]
            note(ctx, "look", values=[ctx.alive(order.entity), *place])
        case Verb.ping:
            ctx.send(Ping("ping"))
        case Verb.ask:
            ask(ctx, order)
        case Verb.pay:
            queued = commands.transact(deposit(Amount(order.coins)), charge(Bill(order.coins)))
            note(ctx, "queued", values=[queued >> 32])
        case Verb.shut:
            ctx.resource(Bank)["open"] = False
        case Verb.post:
            thread = threading.Thread(target=post, args=[order])
            thread.start()
            thread.join()
        case Verb.mail:
            holm.post(Ping("mailed"))
        case Verb.fail:
            ctx.resource(Bank)["coins"] += 1000
            commands.spawn(Frozen)
            raise RuntimeError("told to fail")
    trip("obey")
