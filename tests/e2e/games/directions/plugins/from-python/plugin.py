import holm
from conform_types import Amount, Ping


@holm.manual
def twice(ctx: holm.Context, amount: Amount) -> Amount:
    return Amount(2 * amount.coins)


@holm.on(Ping)
def hear(ctx: holm.Context, ping: Ping) -> None:
    print(ping.text)
