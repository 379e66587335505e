import holm

from deps.content import BoolAnswer, GiveItemEffect, HasItemWord, Items


@holm.component
class Bag:
    items: list[str] = holm.field(default_factory=list)
    worth: int = 0


@holm.manual(reads=[Items], writes=[Bag])
def give_item(ctx: holm.Context, effect: GiveItemEffect) -> None:
    bag = ctx.get(Bag, effect.player)
    if bag is None:
        ctx.refuse("no bag")
    record = ctx.resource(Items)["records"][effect.item.index]
    bag["items"] += (record.id,) * effect.count
    bag["worth"] += record.price * effect.count


@holm.manual(reads=[Bag])
def has_item(ctx: holm.Context, word: HasItemWord) -> BoolAnswer:
    bag = ctx.get(Bag, word.player)
    if bag is None:
        ctx.refuse("no bag")
    return BoolAnswer(word.item.id in bag["items"])
