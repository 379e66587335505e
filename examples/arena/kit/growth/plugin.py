"""The dead leave gems, gems make levels, and each level offers upgrades as actions."""

import holm
import numpy as np

from deps import content
from deps.audio import Play
from deps.bout import Bout, Phase
from deps.horde import Died
from deps.player import Player
from deps.renderer import Material, Mesh
from deps.transform import Transform

OFFERS = 3
PLAYING = [holm.Is(Bout, "phase", Phase.playing)]


@holm.component
class Gem:
    worth: holm.u32 = 1
    speed: holm.f32 = 0  # Above 0 once it is on its way to a player.


@holm.component
class Offer:
    pass


@holm.resource
class Experience:
    level: holm.u32 = 1
    points: holm.u32 = 0
    needed: holm.u32 = 4
    reach: holm.f32 = 3.5
    learnt: list[str] = holm.field(default_factory=list)


gems = holm.Query(holm.Entity, holm.Write(Gem), holm.Write(Transform))
players = holm.Query(Transform, holm.With(Player), holm.Without(Gem))


@holm.on(Died, commands=True)
def drop(ctx: holm.Context, died: Died) -> None:
    if died.worth:
        is_rich = died.worth > 2
        size = 0.8 if is_rich else 0.55
        ctx.commands.spawn(
            Gem(died.worth),
            Transform([died.at[0], 0.5, died.at[1]], scale=[size] * 3),
            Mesh(model="models/gem.glb", casts_shadow=False),
            Material(
                [1, 0.45, 0.85, 1] if is_rich else [0.3, 0.85, 1, 1], roughness=0.2, emission=0.45
            ),
        )


@holm.system(when=PLAYING, queries=[gems, players], writes=[Experience, Play], commands=True)
def gather(ctx: holm.Context) -> None:
    if not ctx.query(gems):
        return
    experience = ctx.resource(Experience)
    for bodies in ctx.query(players):
        for collector in bodies["position"] + np.array([0, 0.7, 0], np.float32):
            for entities, gem, place in ctx.query(gems):
                way = collector - place["position"]
                distance = np.maximum(np.linalg.norm(way, axis=1), 1e-3)
                gem["speed"] += (
                    ((distance < experience["reach"]) | (gem["speed"] > 0)) * 30 * ctx.dt
                )
                place["position"] += way * np.minimum(gem["speed"] * ctx.dt / distance, 1)[:, None]
                place["rotation"][:, 1] = ctx.tick * 3 % 360
                if (taken := distance < 0.6).any():
                    experience["points"] += gem["worth"][taken].sum(dtype=np.uint32)
                    gem["worth"][taken] = 0  # Another player may be as near.
                    ctx.commands.despawn(entities[taken])
                    ctx.send(Play("sounds/gem.wav", 0.35))


@holm.system(
    tick=holm.Fixed(10),
    when=PLAYING,
    reads=[content.Upgrades, Player],
    writes=[Experience, Bout, Play],
    asks=[content.test],
    commands=True,
)
def level_up(ctx: holm.Context) -> None:
    experience = ctx.resource(Experience)
    everyone = ctx.query(Player).entities()
    if experience["points"] < experience["needed"] or not len(everyone):
        return
    experience["points"] -= experience["needed"]
    experience["level"] += 1
    experience["needed"] += 2 + experience["level"]
    ctx.send(Play("sounds/level.wav", 0.7))

    def is_open(upgrade: content.UpgradesRecord) -> bool:
        if experience["learnt"].count(upgrade.id) >= upgrade.most:
            return False
        question = content.Question(everyone[0], upgrade.condition or "true")
        return bool(ctx.ask(content.test, question).value.holds)

    upgrades = [each for each in ctx.resource(content.Upgrades)["records"] if is_open(each)]
    for order in range(min(OFFERS, len(upgrades))):
        upgrade = upgrades.pop(ctx.rng().below(len(upgrades)))
        ending = content.Effect("learn", [content.EffectField("upgrade", upgrade.id)])
        effects = [ending, *upgrade.effects]
        action = content.Action(f"learn-{upgrade.id}", "upgrades", upgrade.text, "", effects, order)
        ctx.commands.spawn(action, Offer)
        ctx.resource(Bout)["phase"] = Phase.choosing


@holm.manual(reads=[Offer], writes=[Experience, Bout], commands=True)
def learn(ctx: holm.Context, effect: content.LearnEffect) -> None:
    bout = ctx.resource(Bout)
    if bout["phase"] != Phase.choosing:
        ctx.refuse("no upgrade is on offer")
    bout["phase"] = Phase.playing
    ctx.resource(Experience)["learnt"] += (effect.upgrade.id,)
    ctx.commands.despawn(ctx.query(Offer).entities())


@holm.manual(writes=[Experience])
def attract(ctx: holm.Context, effect: content.AttractEffect) -> None:
    ctx.resource(Experience)["reach"] *= effect.factor
