"""Creatures keep to their den, and chase a player who comes near it."""

import math

import holm
import numpy as np

from deps import content
from deps.combat import Foe, Hurt, Slain
from deps.physics import Character
from deps.player import Player
from deps.transform import Transform

BITE_REACH = 1.0
ROAMING_PACE = 0.3


@holm.component
class Den:
    mob: str
    count: holm.u32 = 1  # Those that die are replaced, one at a time.
    radius: holm.f32 = 8.0


@holm.component
class Mob:
    den: holm.Entity
    goal: tuple[holm.f32, holm.f32]
    hunger: holm.f32 = 0.0  # Seconds until it can bite again.


@holm.event
class Summon:
    den: holm.Entity


def refill(ctx: holm.Context, most: int) -> None:
    homes = [int(den) for mobs in ctx.query(Mob) for den in mobs["den"]]
    for entities, dens in ctx.query(holm.Entity, Den):
        for den, count in zip(entities.tolist(), dens["count"].tolist(), strict=True):
            ctx.send([Summon(den)] * max(0, min(most, count - homes.count(den))))


@holm.start(reads=[Den, Mob], writes=[Summon])
def populate(ctx: holm.Context) -> None:
    refill(ctx, most=100)


@holm.system(tick=holm.Every(10), reads=[Den, Mob], writes=[Summon])
def breed(ctx: holm.Context) -> None:
    refill(ctx, most=1)


def spot_in(ctx: holm.Context, den: holm.Entity) -> tuple[float, float]:
    [(x, _, z)], [radius] = ctx.get(Transform, [den])["position"], ctx.get(Den, [den])["radius"]
    turn, far = ctx.rng().between(0, math.tau), radius * math.sqrt(ctx.rng().unit())
    return x + far * math.cos(turn), z + far * math.sin(turn)


@holm.on(Summon, reads=[Den, Transform, content.Mobs], commands=True)
def summon(ctx: holm.Context, order: Summon) -> None:
    den = ctx.get(Den, order.den)
    if den is None or (kind := ctx.resource(content.Mobs)["records"].find_id(den["mob"])) is None:
        return
    x, z = spot_in(ctx, order.den)
    ctx.commands.spawn_scene(
        kind.prefab,
        Transform(position=[x, 0, z]),
        Character(radius=kind.radius, height=2 * kind.radius + 0.2),
        Foe(kind.id, kind.name, kind.health, kind.health, kind.radius),
        Mob(order.den, (x, z)),
    )


@holm.system(
    tick=holm.Fixed(10),
    stage="ai",
    reads=[Den, Foe, Player, content.Mobs],
    writes=[Mob, Character, Transform, Hurt],
)
def think(ctx: holm.Context) -> None:
    players = ctx.query(Player).entities()
    targets = ctx.get(Transform, players)["position"][:, ::2]
    kinds = ctx.resource(content.Mobs)["records"]
    for chunk in ctx.query(Mob, Foe, Character, Transform):
        homes = ctx.get(Transform, chunk[0]["den"])["position"][:, ::2]
        for mob, foe, body, place, home in zip(*chunk, homes, strict=True):
            if (kind := kinds.find_id(foe["kind"])) is None:
                continue
            at = place["position"][::2]
            gaps = np.hypot(*(targets - at).T)
            gaps[np.hypot(*(targets - home).T) > kind.territory] = np.inf
            is_hunting = len(gaps) > 0 and gaps.min() < kind.sight
            if not is_hunting and ctx.rng().chance(ctx.dt / 4):
                mob["goal"] = spot_in(ctx, mob["den"])

            dx, dz = (targets[gaps.argmin()] if is_hunting else mob["goal"]) - at
            gap = math.hypot(dx, dz)
            has_arrived = gap < kind.radius + BITE_REACH
            pace = 0 if has_arrived else kind.speed * (1 if is_hunting else ROAMING_PACE) / gap
            body["velocity"][::2] = dx * pace, dz * pace
            if is_hunting or not has_arrived:
                place["rotation"][1] = math.degrees(math.atan2(-dx, -dz))

            mob["hunger"] = max(0, mob["hunger"] - ctx.dt)
            if is_hunting and has_arrived and mob["hunger"] == 0:
                mob["hunger"] = 1.2
                ctx.send(Hurt(players[gaps.argmin()], kind.damage))


@holm.on(Slain, reads=[content.Mobs], writes=[content.Apply])
def drop_loot(ctx: holm.Context, slain: Slain) -> None:
    kind = ctx.resource(content.Mobs)["records"].find_id(slain.kind)
    if kind and kind.loot:
        ctx.send(content.Apply(slain.by, kind.loot))
