"""A quest begins and ends by effects, which dialogue offers."""

import math

import holm

from deps import content
from deps.combat import Slain
from deps.land import Tell, Whereabouts
from deps.player import Joined, Player
from deps.transform import Transform

SHARING_DISTANCE = 25


@holm.struct
class Errand:
    id: str
    title: str
    progress: str
    slain: holm.u32 = 0


@holm.component(attributes={"replicated": "owner"})
class Journal:
    open: list[Errand]
    done: list[str]


@holm.component(attributes={"replicated": "owner"})
class Hearing:
    text: str


def errand_for(quest: content.QuestsRecord, slain: int = 0) -> Errand:
    tally = f" {slain}/{quest.count}" if quest.slay.id else ""
    return Errand(quest.id, quest.title, quest.goal + tally, slain)


@holm.on(Joined, reads=[Journal], commands=True)
def welcome(ctx: holm.Context, joined: Joined) -> None:
    if not ctx.has(Journal, joined.entity):
        ctx.commands.add(joined.entity, Journal, Hearing)


@holm.manual(reads=[content.Quests], writes=[Journal, Tell])
def start_quest(ctx: holm.Context, effect: content.StartQuestEffect) -> None:
    journal = ctx.get(Journal, effect.player)
    quest = ctx.resource(content.Quests)["records"][effect.quest.index]
    if journal is None or journal["open"].find_id(quest.id) or quest.id in journal["done"]:
        ctx.refuse("You have had that quest.")
    journal["open"] += (errand_for(quest),)
    ctx.send(Tell(effect.player, f"New quest: {quest.title}"))


@holm.manual(reads=[content.Quests], writes=[Journal, Tell])
def finish_quest(ctx: holm.Context, effect: content.FinishQuestEffect) -> None:
    journal = ctx.get(Journal, effect.player)
    quest = ctx.resource(content.Quests)["records"][effect.quest.index]
    errand = journal["open"].find_id(quest.id) if journal is not None else None
    if journal is None or errand is None or errand.slain < quest.count:
        ctx.refuse("There is more to do.")
    journal["open"] = [each for each in journal["open"] if each.id != quest.id]
    journal["done"] += (quest.id,)
    ctx.send(Tell(effect.player, f"Quest done: {quest.title}"))


@holm.manual(reads=[Journal, content.Quests])
def quest(ctx: holm.Context, word: content.QuestWord) -> content.StringAnswer:
    journal = ctx.get(Journal, word.player)
    if journal is None:
        ctx.refuse("there is no journal")
    if errand := journal["open"].find_id(word.quest.id):
        needed = ctx.resource(content.Quests)["records"][word.quest.index].count
        return content.StringAnswer("ready" if errand.slain >= needed else "open")
    return content.StringAnswer("done" if word.quest.id in journal["done"] else "new")


@holm.on(Slain, reads=[content.Quests, Transform, Player], writes=[Journal])
def credit(ctx: holm.Context, slain: Slain) -> None:
    """The kill counts for every player nearby."""
    quests = ctx.resource(content.Quests)["records"]

    def counted(errand: Errand) -> Errand:
        quest = quests.find_id(errand.id)
        if quest is None or quest.slay.id != slain.kind:
            return errand
        return errand_for(quest, min(quest.count, errand.slain + 1))

    for journals, places in ctx.query(Journal, Transform, holm.With(Player)):
        for journal, place in zip(journals, places, strict=True):
            if math.dist(place["position"], slain.at) < SHARING_DISTANCE:
                journal["open"] = [counted(errand) for errand in journal["open"]]


@holm.system(
    tick=holm.Fixed(5),
    per_player=True,
    reads=[Whereabouts, content.Dialogue],
    writes=[Hearing, content.Provide],
    asks=[content.test],
)
def talk(ctx: holm.Context) -> None:
    """A player hears the first line of the place whose condition holds."""
    here, hearing = ctx.get(Whereabouts, ctx.player), ctx.get(Hearing, ctx.player)
    if here is None or hearing is None:
        return
    lines = [
        one for one in ctx.resource(content.Dialogue)["records"] if one.place.id == here["place"]
    ]
    questions = [content.Question(ctx.player, line.condition) for line in lines]
    verdicts = ctx.ask(content.test, questions).value_or([]) if lines else []
    heard = [line for line, one in zip(lines, verdicts, strict=False) if one.holds][:1]

    hearing["text"] = "".join(line.text for line in heard)
    answers = []
    for line in heard:
        for answer in line.answers:
            terms = [f"place == '{line.place.id}'", line.condition, answer.condition]
            condition = " && ".join(f"({term})" for term in terms if term)
            answers.append(content.Provision(answer.id, answer.text, condition, answer.effects))
    ctx.send(content.Provide(ctx.player, "dialogue", "here", answers))
