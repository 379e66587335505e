"""A trial is a fight against the clock. The campfire saves the game, or begins it anew."""

import secrets

import campaigns
import holm

from deps import content
from deps.combat import Foe, Slain
from deps.land import Tell
from deps.mobs import Den, Mob, Summon
from deps.player import Player


@holm.resource
class Campaign:
    id: str  # Empty until it is first saved.


@holm.message
class SaveFile:
    campaign: str
    path: str


@holm.resource(attributes={"replicated": ""})
class Trial:
    running: bool
    id: str
    name: str
    seconds: holm.u32
    health: holm.f32
    most_health: holm.f32
    den: holm.Entity


def announce(ctx: holm.Context, text: str) -> None:
    ctx.send([Tell(player, text) for player in ctx.query(Player).entities()])


@holm.manual(reads=[content.Trials, Den, Player], writes=[Trial, Summon, Tell])
def begin_trial(ctx: holm.Context, effect: content.BeginTrialEffect) -> None:
    trial, record = ctx.resource(Trial), ctx.resource(content.Trials)["records"][effect.trial.index]
    dens = ctx.query(Den).entities()
    boss_dens = dens[[mob == record.boss.id for mob in ctx.get(Den, dens)["mob"]]]
    if trial["running"] or len(boss_dens) == 0:
        ctx.refuse("Nothing answers.")
    trial["running"], trial["id"], trial["name"] = True, record.id, record.name
    trial["seconds"], trial["den"] = record.seconds, boss_dens[0]
    ctx.send(Summon(boss_dens[0]))
    announce(ctx, f"{record.name} wakes!")


UNDER_WAY = [holm.Is(Trial, "running", True)]


@holm.system(tick=holm.Fixed(10), when=UNDER_WAY, reads=[Mob, Foe], writes=[Trial])
def watch(ctx: holm.Context) -> None:
    trial = ctx.resource(Trial)
    for mobs, foes in ctx.query(Mob, Foe):
        for boss in foes[mobs["den"] == trial["den"]]:
            trial["health"], trial["most_health"] = boss["health"], boss["most_health"]


@holm.on(Slain, reads=[content.Trials, Player], writes=[Trial, content.Apply, Tell])
def win(ctx: holm.Context, slain: Slain) -> None:
    trial = ctx.resource(Trial)
    record = ctx.resource(content.Trials)["records"].find_id(trial["id"])
    if trial["running"] and record and record.boss.id == slain.kind:
        trial["running"] = False
        announce(ctx, f"{record.name} falls, with {trial['seconds']} seconds to spare.")
        ctx.send([content.Apply(player, record.reward) for player in ctx.query(Player).entities()])


@holm.system(
    tick=holm.Every(1),
    after=["win"],
    when=UNDER_WAY,
    reads=[Mob, Player],
    writes=[Trial, Tell],
    commands=True,
)
def count_down(ctx: holm.Context) -> None:
    trial = ctx.resource(Trial)
    trial["seconds"] -= 1
    if trial["seconds"] == 0:
        trial["running"] = False
        announce(ctx, f"Too slow: {trial['name']} sinks back into the stone.")
        for entities, mobs in ctx.query(holm.Entity, Mob):
            ctx.commands.despawn(entities[mobs["den"] == trial["den"]])


@holm.manual(reads=[Player], writes=[Campaign, Tell])
def save_as(ctx: holm.Context, file: SaveFile) -> None:
    campaign = ctx.resource(Campaign)
    if campaign["id"] not in ("", file.campaign):
        return  # Two asked for the first save at once.
    campaign["id"] = file.campaign
    ctx.save(file.path)
    announce(ctx, f"Saving. To carry on later, run with --load {file.path}")


@holm.manual(reads=[Campaign])
def save_game(ctx: holm.Context, effect: content.SaveGameEffect) -> None:
    # The id and the file come from outside the world, so they enter it by a post.
    campaign = ctx.resource(Campaign)["id"] or secrets.token_hex(8)
    try:
        path = campaigns.file_of(campaign)
    except OSError as error:
        ctx.refuse(f"The game cannot be saved: {error}")
    posts = holm.Posts()
    posts.transact(save_as(SaveFile(campaign, path)))
    holm.post(posts)


@holm.manual()
def begin_anew(ctx: holm.Context, effect: content.BeginAnewEffect) -> None:
    ctx.reset()
