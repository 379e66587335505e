"""A failed run leaves nothing, and a death changes nothing."""

import os
import random
import signal
import time

import pytest

from .tour import FLAGS, FROZEN, SCRIPT, SEED, TICKS, order, play_tour


def test_a_failure_is_reported_undone_and_skipped(arena):
    script = [order(1, "fail"), order(2, "ping")]
    ending = arena.run(*FLAGS, "--ticks", 4, script=script, status=3)
    assert "told to fail" in ending.errors
    assert "conform.Order {verb: fail" in ending.errors
    assert ending.plugin["skipped_runs"] == 1
    assert ending.resources["conform.Bank"]["coins"] == 10
    assert list(ending.having("Frozen")) == [FROZEN]
    assert ending.texts("heard") == [(2, "ping")]


def test_what_a_repeated_run_posts_lands_once(arena):
    (arena.fuses / "obey").touch()
    ending = arena.run(*FLAGS, "--ticks", 4, script=[order(1, "mail")])
    assert ending.plugin["restarts"] == 1
    assert ending.texts("heard") == [(2, "mailed")]


def test_deaths_in_every_kind_of_run_change_nothing(arena, tour):
    places = ["start", "move", "obey", "weigh", "deposit"]
    for place in places:
        (arena.fuses / place).touch()
    ending = play_tour(arena)
    assert not list(arena.fuses.iterdir())
    assert (ending.plugin["restarts"], ending.hash) == (len(places), tour.hash)


def test_the_death_of_a_backend_changes_nothing(arena):
    calm = arena.run()
    (arena.fuses / "backend").touch()
    ending = arena.run()
    assert (ending.plugin["restarts"], ending.hash) == (1, calm.hash)


@pytest.fixture(scope="session")
def stepped_tour(arena):
    with arena.live("--seed", SEED, script=SCRIPT) as game:
        game.holm("step", TICKS)
        return game.stop()


def test_kills_at_random_change_nothing(arena, stepped_tour):
    rng = random.Random(SEED)
    kills = 6
    with arena.live("--seed", SEED, script=SCRIPT) as game:
        for kill in range(kills):
            pid = game.wait_for_plugin(restarts=kill, state="running")["pid"]
            step = arena.spawn("step", TICKS // kills)
            time.sleep(rng.uniform(0, 0.04))
            os.kill(pid, signal.SIGKILL)
            step.wait()
        game.wait_for_plugin(restarts=kills, state="running")
        ending = game.stop()
    assert (ending.tick, ending.hash) == (TICKS, stepped_tour.hash)


def test_the_number_of_runs_at_a_time_changes_nothing(arena, tour):
    assert play_tour(arena, "--jobs", 1).hash == tour.hash
