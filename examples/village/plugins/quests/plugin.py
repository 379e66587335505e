"""Quests. A reward is a list of effects, so this package knows nothing of money or items."""

import holm

from deps import content


@holm.component
class Journal:
    started: list[str] = holm.field(default_factory=list)
    done: list[str] = holm.field(default_factory=list)


@holm.manual(writes=[Journal])
def start_quest(ctx: holm.Context, effect: content.StartQuestEffect) -> None:
    journal = ctx.get(Journal, effect.player)
    if journal is None or effect.quest.id in journal["started"]:
        ctx.refuse("the quest cannot be started")
    journal["started"] += (effect.quest.id,)


@holm.manual(writes=[Journal])
def finish_quest(ctx: holm.Context, effect: content.FinishQuestEffect) -> None:
    journal = ctx.get(Journal, effect.player)
    if journal is None or effect.quest.id not in set(journal["started"]) - set(journal["done"]):
        ctx.refuse("the quest is not under way")
    journal["done"] += (effect.quest.id,)


@holm.on(content.Applied, reads=[content.Quests], writes=[content.Apply])
def reward(ctx: holm.Context, applied: content.Applied) -> None:
    endings = [effect for effect in applied.effects if effect.kind == "finish_quest"]
    finished = {field.text for effect in endings for field in effect.fields}
    for quest in ctx.resource(content.Quests)["records"]:
        if quest.id in finished:
            print(f"quest done: {quest.title}")
            ctx.send(content.Apply(applied.player, quest.reward, after=applied.id))


@holm.manual(reads=[Journal])
def quest_started(ctx: holm.Context, word: content.QuestStartedWord) -> content.BoolAnswer:
    journal = ctx.get(Journal, word.player)
    return content.BoolAnswer(journal is not None and word.quest.id in journal["started"])


@holm.manual(reads=[Journal])
def quest_done(ctx: holm.Context, word: content.QuestDoneWord) -> content.BoolAnswer:
    journal = ctx.get(Journal, word.player)
    return content.BoolAnswer(journal is not None and word.quest.id in journal["done"])
