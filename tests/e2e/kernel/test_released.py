"""What Holm 0.1.0 stored opens whole. The hashes are those that it printed."""

import pytest

from fixtures.fault_injection import Played
from fixtures.games import ROOT

FILES = ROOT / "tests/e2e/games/released"
AT_TICK_20 = "4a637df86570739140e6d6ccc8241a95"
AT_TICK_40 = "b60eb550449083d365a08bf662179b1c"


@pytest.fixture
def released(built_game):
    return built_game("tests/e2e/games/released/game")


def test_its_lock_holds(released):
    released.holm("build", "--locked")
    assert released.read("holm.lock") == (FILES / "game/holm.lock").read_text()


def test_its_recording_plays_to_the_same_hash(released):
    played = Played(released, 20, "--input", FILES / "0.1.0.recording")
    assert played.hash == AT_TICK_20
    assert "differently" not in played.errors


def test_its_save_goes_on_with_each_languages_private_state_also_when_saved_again(released):
    again = released.path / "again.save"
    for save, flags in [(FILES / "0.1.0.save", ["--save", again]), (again, [])]:
        played = Played(released, 10, "--headless", "--load", save, *flags)
        assert sorted(played.output.splitlines()) == [
            "[herd] 2 heads",
            "[mill] Bo in a gale",
            "[mine] Ann at night",
        ]
        assert "holm:" not in played.errors
    assert played.hash == AT_TICK_40
