import holm

from deps.content import PayEffect


@holm.component
class Purse:
    coins: holm.u32 = 0


@holm.manual(writes=[Purse])
def pay(ctx: holm.Context, effect: PayEffect) -> None:
    purse = ctx.get(Purse, effect.player)
    if purse is None or purse["coins"] < effect.coins:
        ctx.refuse("not enough coins")
    purse["coins"] -= effect.coins
