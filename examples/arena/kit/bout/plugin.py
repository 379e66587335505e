"""One go at the game: its phase, clock and score, and the effects on the player's body."""

from enum import IntEnum

import holm

from deps import content
from deps.avatar import Gait
from deps.physics import Character
from deps.player import Health, Player


@holm.enum(holm.u8)
class Phase(IntEnum):
    playing = 0
    choosing = 1
    lost = 2
    won = 3


@holm.options
class Rules:
    seconds: holm.u32 = 0  # The bout is lost after so long; 0 for never.
    goal: holm.u32 = 0  # So many kills win it, as a boss's death does; 0 for no such number.


@holm.resource
class Bout:
    phase: Phase = Phase.playing
    tenths: holm.u32 = 0  # Of a second, in play.
    clock: str = "0:00"
    kills: holm.u32 = 0
    score: holm.u32 = 0


@holm.system(
    tick=holm.Fixed(10),
    stage="ai",
    when=[holm.Is(Bout, "phase", Phase.playing)],
    reads=[Health, Player],
    writes=[Bout],
)
def judge(ctx: holm.Context) -> None:
    bout, rules = ctx.resource(Bout), ctx.options(Rules)
    bout["tenths"] += 1
    seconds = int(bout["tenths"]) // 10
    minutes, rest = divmod(rules.seconds - seconds if rules.seconds else seconds, 60)
    bout["clock"] = f"{minutes}:{rest:02}"
    if holm.plugin().headless and bout["tenths"] % 50 == 0:
        print(f"{bout['clock']}, {bout['kills']} down, {bout['score']} points")
    alive = [(health["current"] > 0).any() for health in ctx.query(Health, holm.With(Player))]
    if 0 < rules.goal <= bout["kills"]:
        bout["phase"] = Phase.won
    elif (alive and not any(alive)) or 0 < rules.seconds <= seconds:
        bout["phase"] = Phase.lost


@holm.system(
    stage="input",
    after=["avatar.walk"],
    when=[holm.IsNot(Bout, "phase", Phase.playing)],
    writes=[Character],
)
def hold(ctx: holm.Context) -> None:
    for characters in ctx.query(Character):
        characters["velocity"][:, ::2] = 0


@holm.manual()
def restart(ctx: holm.Context, effect: content.RestartEffect) -> None:
    ctx.reset()


@holm.manual(writes=[Health])
def heal(ctx: holm.Context, effect: content.HealEffect) -> None:
    health = ctx.get(Health, effect.player)
    if health is None:
        ctx.refuse("nobody to heal")
    health["max"] += effect.max
    health["current"] = min(health["max"], health["current"] + effect.health)


@holm.manual(writes=[Gait])
def hasten(ctx: holm.Context, effect: content.HastenEffect) -> None:
    gait = ctx.get(Gait, effect.player)
    if gait is None:
        ctx.refuse("nobody to hasten")
    gait["speed"] *= effect.factor
