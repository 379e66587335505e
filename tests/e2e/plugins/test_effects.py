"""Effects, conditions and actions in a running game: docs/effects.md."""

import os
import random
import re
import signal

import pytest

from fixtures.inn_game import effect, open_inn

pytestmark = pytest.mark.usefixtures("games_environment")


@pytest.fixture
def game(built_game):
    return built_game("tests/e2e/games/inn")


@pytest.fixture
def inn(game):
    with open_inn(game) as opened:
        yield opened


def test_a_list_is_all_or_nothing_across_plugins(inn):
    rope = effect("give_item", item="rope")
    (applied,), refused = inn.apply(inn.ann, effect("pay", coins=10), rope)
    assert (applied.player, applied.tag, applied.depth, refused) == (inn.ann, 7, 0, [])
    assert applied.effects[1].fields["count"].number == 1
    assert inn.owned(inn.ann) == (50, ["rope"])

    # The third effect sees what the first has paid.
    applied, (refused,) = inn.apply(inn.ann, effect("pay", coins=30), rope, effect("pay", coins=30))
    assert (applied, refused.system, refused.reason) == ([], "wallet.pay", "not enough coins")
    assert inn.owned(inn.ann) == (50, ["rope"])

    inn.client.strict = False
    applied, (refused,) = inn.apply(inn.ann, effect("pay", coins=30), rope, effect("collapse"))
    assert (applied, refused.system, refused.tag) == ([], "tavern.collapse", 7)
    assert inn.owned(inn.ann) == (50, ["rope"])

    (applied,), _ = inn.apply(inn.ann)
    assert list(applied.effects) == []
    assert list(inn.client.resource("Underway")["lists"]) == []


def test_a_list_from_code_is_checked_as_one_from_data(inn):
    for faulty, words in [
        (effect("give_itme"), 'did you mean "give_item"'),
        (effect("give_item", item="rpoe"), 'did you mean "rope"'),
        (effect("give_item"), '"item"'),
        (effect("give_item", item="rope", count=0), "1"),
        (effect("give_item", item="rope", count=1.5), "1.5"),
        (effect("give_item", item="rope", count="{"), 'the field "count"'),
        (effect("give_item", item="rope", count=float("nan")), "finite"),
        (effect("give_item", item='rope"}, {"kind": "collapse'), "items has no"),
    ]:
        applied, (refused,) = inn.apply(inn.ann, effect("pay", coins=1), faulty)
        assert (applied, refused.system) == ([], ""), faulty
        assert words in refused.reason
    _, (refused,) = inn.apply(inn.ann, *[effect("pay", coins=0)] * 1001)
    assert "at most 1,000" in refused.reason
    assert inn.owned(inn.ann) == (60, [])
    assert inn.client.status().plugins["content"].restarts == 0


def test_follow_ups_end_at_the_stated_depth(inn):
    applied, _ = inn.apply(inn.ann, effect("give_item", item="ladder"), ticks=2)
    assert [each.depth for each in applied] == [0, 1]
    assert inn.owned(inn.ann) == (60, ["ladder", "rope"])

    applied, (refused,) = inn.apply(inn.ann, effect("pay", coins=1), effect("echo"), ticks=20)
    assert [each.depth for each in applied] == list(range(9))
    assert "more than 8 deep" in refused.reason
    assert inn.owned(inn.ann)[0] == 51


def test_conditions_are_for_one_player(inn):
    for condition, for_ann, for_bob in [
        ("money >= 50", True, False),
        ("has_item('rope')", False, True),
        ("clock.hour == 0.1 && (money > 50 || has_item('ladder'))", True, False),
        ("", True, True),
    ]:
        assert inn.test(inn.ann, condition) == {"holds": for_ann, "error": ""}, condition
        assert inn.test(inn.bob, condition) == {"holds": for_bob, "error": ""}, condition
    for player, condition, error in [
        (inn.ann, "1 < mony", r'column 5: .*did you mean "money"'),
        (inn.ann, "!has_item('rpoe')", r'column 11: .*did you mean "rope"'),
        (0, "money < 1", "the player has no wallet.Purse"),
        (0, "!has_item('rope')", "no bag"),
    ]:
        verdict = inn.test(player, condition)
        assert not verdict["holds"]
        assert re.search(error, verdict["error"])


def test_actions_come_from_data_and_from_code(inn):
    def offers(player, group="shop"):
        found = inn.client.call("content.offers", {"player": player, "group": group})
        return [(offer["id"], offer["enabled"]) for offer in found["actions"]]

    assert offers(inn.ann) == [("climb", False), ("buy-rope", True), ("tip", True)]
    assert offers(inn.bob) == [("climb", True), ("buy-rope", False), ("tip", False)]
    assert offers(inn.ann, "cellar") == []

    # Both are chosen while Ann can afford both, and the first leaves too little for the second.
    inn.client.set(inn.ann, "Purse", {"coins": 12})
    for action in ("buy-rope", "tip", "tpi"):
        inn.client.send("Choose", {"player": inn.ann, "action": action})
    inn.client.step()
    (applied,), refused = inn.outcomes()
    assert applied.action == "buy-rope"
    reasons = {each.action: each.reason for each in refused}
    assert reasons["tip"] == '"money > 10" does not hold'
    assert 'did you mean "tip"' in reasons["tpi"]
    assert inn.owned(inn.ann) == (7, ["rope"])

    (tip,) = inn.client.query("content.Action").entities
    inn.client.set(tip, "content.Action", {"id": "climb", "player": inn.ann, "condition": ""})
    assert offers(inn.ann) == [("buy-rope", True), ("climb", True)]
    assert offers(inn.bob) == [("climb", True), ("buy-rope", False)]


def test_a_paused_game_takes_effects_by_calls_and_a_save_keeps_their_outcomes(game, inn):
    inn.client.call("content.choose", {"player": inn.ann, "action": "buy-rope"})
    inn.client.call("content.apply", {"player": inn.ann, "effects": [effect("pay", coins=1)]})
    assert inn.owned(inn.ann) == (54, ["rope"])
    assert inn.client.save(game.path / "paused.save") == 0
    _, entities = game.play(1, "--load", game.path / "paused.save")
    assert entities[0]["tavern.Guest"]["ropes"] == 1


def test_kills_and_saves_change_nothing(game):
    game.replace("scenes/start.json", '"Guest": {}', '"Guest": { "every": 3 }')
    calm, entities = game.play(45)
    assert entities[0]["tavern.Guest"]["ropes"] == 12

    game.play(19, "--save", game.path / "half.save")
    assert game.play(26, "--load", game.path / "half.save")[0]["hash"] == calm["hash"]

    rng = random.Random(6)
    with open_inn(game) as inn:
        for _ in range(9):
            inn.client.step(ticks := rng.randrange(1, 5))
            os.kill(inn.client.status().plugins["content"].pid, signal.SIGKILL)
            inn.client.step(5 - ticks)
            inn.test(inn.ann, "")  # It takes a new process to answer.
        status = inn.client.status()
    assert status.plugins["content"].restarts == 9
    assert status.hash == calm["hash"]
