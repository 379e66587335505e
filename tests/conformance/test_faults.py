"""A failed run leaves nothing, and a death changes nothing."""

import os
import random
import signal
import time

import pytest

from .playthrough import FLAGS, FROZEN, SCRIPT, SEED, TICKS, order, play_script


def test_a_failure_is_reported_undone_and_skipped(suite_game):
    script = [order(1, "fail"), order(2, "ping")]
    final = suite_game.run(*FLAGS, "--ticks", 4, script=script, status=3)
    assert "told to fail" in final.errors
    assert "conform.Order {verb: fail" in final.errors
    assert final.plugin["skipped_runs"] == 1
    assert final.resources["conform.Bank"]["coins"] == 10
    assert list(final.having("Frozen")) == [FROZEN]
    assert final.texts("heard") == [(2, "ping")]


def test_what_a_repeated_run_posts_applies_once(suite_game):
    (suite_game.fuses / "obey").touch()
    final = suite_game.run(*FLAGS, "--ticks", 4, script=[order(1, "mail")])
    assert final.plugin["restarts"] == 1
    assert final.texts("heard") == [(2, "mailed")]


def test_deaths_in_every_kind_of_run_change_nothing(suite_game, playthrough):
    places = ["start", "move", "obey", "weigh", "deposit"]
    for place in places:
        (suite_game.fuses / place).touch()
    final = play_script(suite_game)
    assert not list(suite_game.fuses.iterdir())
    assert (final.plugin["restarts"], final.hash) == (len(places), playthrough.hash)


def test_the_death_of_a_backend_changes_nothing(suite_game):
    undisturbed = suite_game.run()
    (suite_game.fuses / "backend").touch()
    final = suite_game.run()
    assert (final.plugin["restarts"], final.hash) == (1, undisturbed.hash)


@pytest.fixture(scope="session")
def stepped_playthrough(suite_game):
    with suite_game.live("--seed", SEED, script=SCRIPT) as game:
        game.holm("step", TICKS)
        return game.stop()


def test_kills_at_random_change_nothing(suite_game, stepped_playthrough):
    rng = random.Random(SEED)
    kills = 6
    with suite_game.live("--seed", SEED, script=SCRIPT) as game:
        for kill in range(kills):
            pid = game.wait_for_plugin(restarts=kill, state="running")["pid"]
            step = suite_game.spawn("step", TICKS // kills)
            time.sleep(rng.uniform(0, 0.04))
            os.kill(pid, signal.SIGKILL)
            step.wait()
        game.wait_for_plugin(restarts=kills, state="running")
        final = game.stop()
    assert (final.tick, final.hash) == (TICKS, stepped_playthrough.hash)


def test_the_number_of_runs_at_a_time_changes_nothing(suite_game, playthrough):
    assert play_script(suite_game, "--jobs", 1).hash == playthrough.hash
