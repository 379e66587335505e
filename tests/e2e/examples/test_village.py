"""In examples/village, the items, the shop and the quest are data."""

import json
import re

import pytest

from fixtures.games import LENIENT_FAULTS, ROOT
from fixtures.snippets import snippets

STORY = """\
at the well:
  [x] Ask why the child is crying
  [ ] Climb down for the cat
offer_help: done
climb_down: not now
at the shop:
  [x] Buy a rope for 10
  [ ] Buy an anvil for 50
buy_rope: done
climb_down: done
at the shop:
  [ ] Buy a rope for 10
  [x] Buy an anvil for 50
buy_anvil: an anvil is too heavy
"""


@pytest.fixture
def village(game):
    game.copy("examples/village")
    game.write("game.toml", game.read("game.toml") + LENIENT_FAULTS)
    return game


def play(village):
    """What the script shows on the square, and the player at its end."""
    village.holm("check")
    flags = (
        "--input",
        village.path / "play.txt",
        "--ticks",
        600,
        "--dump",
        village.path / "end.json",
    )
    output = village.holm("run", *flags).output
    [ann] = json.loads(village.read("end.json"))["entities"]
    return re.findall(r"^\[square\] (.*)", output, re.M), ann["components"]


def test_the_script_buys_a_rope_and_earns_the_reward(village):
    shown, ann = play(village)
    assert shown == STORY.splitlines()
    assert ann["goods.Purse"]["coins"] == 12 - 10 + 60
    assert ann["goods.Bag"]["items"] == ["bread", "lantern"]


def test_it_plays_the_same_after_renames(village):
    village.holm("rename", "items", "rope", "cord")
    village.holm("rename", "items", "bread", "bun")
    village.holm("rename", "quests", "well", "lost-cat")
    village.holm("rename", "actions", "climb_down", "descend")
    shown, ann = play(village)
    assert shown == STORY.replace("climb_down", "descend").splitlines()
    assert ann["goods.Bag"]["items"] == ["bun", "lantern"]
    assert ann["quests.Journal"]["done"] == ["lost-cat"]


def test_a_save_keeps_its_items_and_quests_over_renames(village):
    save = village.path / "end.save"
    village.play(600, "--input", village.path / "play.txt", "--save", save)
    village.holm("rename", "items", "lantern", "lamp")
    village.holm("rename", "quests", "well", "lost-cat")
    _, [ann] = village.play(1, "--load", save)
    assert ann["goods.Bag"]["items"] == ["bread", "lamp"]
    assert ann["quests.Journal"] == {"started": ["lost-cat"], "done": ["lost-cat"]}


def test_the_manuals_condition_is_one_of_the_shops():
    [condition] = snippets("condition")
    actions = (ROOT / "examples/village/data/actions/shop.json").read_text()
    assert f'"condition": "{condition.strip()}",' in actions
