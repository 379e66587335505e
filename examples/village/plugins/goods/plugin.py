"""Money and items: a collection, four effects and two words."""

import holm

from deps import content


@holm.component
class Purse:
    coins: int = 0


@holm.component
class Bag:
    items: list[str] = holm.field(default_factory=list)
    capacity: int = 10


@holm.manual(writes=[Purse])
def pay(ctx: holm.Context, effect: content.PayEffect) -> None:
    purse = ctx.get(Purse, effect.player)
    if purse is None or purse["coins"] < effect.coins:
        ctx.refuse("not enough coins")
    purse["coins"] -= effect.coins


@holm.manual(writes=[Purse])
def earn(ctx: holm.Context, effect: content.EarnEffect) -> None:
    purse = ctx.get(Purse, effect.player)
    if purse is None:
        ctx.refuse("no purse")
    purse["coins"] += effect.coins


@holm.manual(reads=[content.Items], writes=[Bag])
def give_item(ctx: holm.Context, effect: content.GiveItemEffect) -> None:
    bag = ctx.get(Bag, effect.player)
    if bag is None:
        ctx.refuse("no bag")
    items = ctx.resource(content.Items)["records"]
    item = items[effect.item.index]
    carried = sum(each.weight * bag["items"].count(each.id) for each in items)
    if carried + item.weight > bag["capacity"]:
        ctx.refuse(f"{item.name} is too heavy")
    bag["items"] += (item.id,)


@holm.manual(writes=[Bag])
def take_item(ctx: holm.Context, effect: content.TakeItemEffect) -> None:
    bag = ctx.get(Bag, effect.player)
    if bag is None or effect.item.id not in bag["items"]:
        ctx.refuse(f"no {effect.item.id}")
    items = list(bag["items"])
    items.remove(effect.item.id)
    bag["items"] = items


@holm.manual(reads=[Bag])
def has_item(ctx: holm.Context, word: content.HasItemWord) -> content.BoolAnswer:
    bag = ctx.get(Bag, word.player)
    return content.BoolAnswer(bag is not None and word.item.id in bag["items"])
