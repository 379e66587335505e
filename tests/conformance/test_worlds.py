"""Loads, scenes, states, Or and children."""

import shutil

from .playthrough import CHILD, ORPHAN, PARENT, TICKS
from .test_hooks import assert_migrated
from .world import number

SLOT = "user:saves/one.save"


def test_a_game_saves_lists_loads_and_changes_its_scene(suite_game):
    file = suite_game.workspace / "data/conformance/saves/one.save"
    with suite_game.live() as game:
        game.holm("step", 2)
        game.call("travel", text="save")
        saved = game.running.status()["hash"]
        game.holm("step", 3)
        game.call("travel", text="load")
        assert game.wait_for(lambda now: now["tick"] == 2)["hash"] == saved
        for text in ("list", "cut", "fade"):
            game.call("travel", text=text)
            game.holm("step", 1)
        game.holm("step", 5)
        final = game.stop()
    assert final.printed()[2:] == ["save", "save", "unload", "load 00ff02", "dispose"]
    assert final.plugin["restarts"] == 0
    assert [(note["text"], note["values"]) for note in final.notes("loaded")] == [(SLOT, [1])]
    assert final.texts("listed") == [(2, f"{SLOT} Zoë {SLOT}.png")]
    assert final.values("listed") == [(2, [2, int(file.stat().st_mtime)])]
    assert final.values("fading") == [(4, [0.5])]
    assert final.texts("arrived") == [(3, "prefabs/cart.json"), (8, "cart")]
    assert not final.having("Velocity")


def test_an_old_save_migrates_in_a_running_game(suite_game, old_save):
    folder = suite_game.workspace / "data/conformance/saves"
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(old_save, folder / "one.save")
    with suite_game.live() as game:
        (suite_game.fuses / "migrate").touch()
        game.holm("load", SLOT)
        assert_migrated(game.stop())
    assert not (suite_game.fuses / "migrate").exists()


def test_an_or_passes_what_one_of_its_filters_does(playthrough):
    # At first everything is added and changed. Then comes a frozen entity with no velocity, and
    # then a Boost for the one that moves from 1000.
    assert playthrough.values("either") == [(0, [2002, 3000]), (1, [7]), (2, [7, 1006]), (3, [7])]


def test_children_are_listed_in_the_order_of_their_links(playthrough):
    family = [each for each in playthrough.values("family") if each[1][0] == number(PARENT)]
    ids = [number(each) for each in (PARENT, CHILD, ORPHAN)]
    assert family == [(3, ids), (4, ids[:2])]


def test_a_state_is_entered_between_ticks_and_its_readers_miss_earlier_events(playthrough):
    assert (playthrough.ticks("opened"), playthrough.ticks("closed")) == ([0], [13])
    assert playthrough.values("idling") == [(tick, [0]) for tick in range(13, TICKS)]
