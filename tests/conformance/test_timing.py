"""When systems run, what a run knows, and frames from a backend."""

import struct

import pytest

from .playthrough import SEED, TICKS
from .splitmix import Random
from .world import number


@pytest.fixture(scope="session")
def plan(suite_game):
    return {
        system["name"]: system for system in suite_game.holm("plan", "--json").json()["systems"]
    }


def test_a_rate(playthrough):
    assert [(tick, values[0]) for tick, values in playthrough.values("slow")] == [
        (tick, 0.5) for tick in range(3, TICKS, 4)
    ]


def test_an_interval(playthrough):
    assert playthrough.values("rare") == [(tick, [0.75]) for tick in range(5, TICKS, 6)]


def test_a_frame_system(playthrough):
    assert playthrough.values("paint") == [(tick + 1, [0.125, 0, 0]) for tick in range(TICKS)]


def test_a_condition(playthrough):
    assert playthrough.ticks("gated") == list(range(12))


def test_each_player_in_order(playthrough):
    roster = [
        number(player["entity"]) for player in playthrough.resources["player.Roster"]["players"]
    ]
    assert len(roster) == 2
    assert playthrough.values("greet") == [
        (tick, [player]) for tick in range(TICKS) for player in roster
    ]


def test_a_replacement(playthrough):
    assert (playthrough.ticks("usurp"), playthrough.ticks("idle")) == (list(range(TICKS)), [])


def test_stages_and_order(plan):
    stages = {"obey": "input", "move": "movement", "census": "ai", "dice": "activities"}
    assert {name: plan[f"conform.{name}"]["stage"] for name in stages} == stages
    rare, slow, gated = (plan[f"conform.{name}"]["wave"] for name in ("rare", "slow", "gated"))
    assert rare < slow < gated


def test_no_more_access_is_declared_than_is_used(plan):
    access = {kind: sorted(types) for kind, types in plan["conform.move"]["access"].items()}
    assert access == {
        "writes": ["conform.Position"],
        "reads": ["conform.Boost", "conform.Velocity"],
        "without": ["conform.Frozen"],
    }
    assert not plan["conform.move"]["commands"]
    assert plan["conform.hear"]["event_only"]


def test_random_numbers(playthrough):
    def as_f32(value):
        return struct.unpack("f", struct.pack("f", value))[0]

    def draws(rng):
        return [
            rng.next() >> 32,
            rng.fraction(53),
            rng.fraction(24),
            (rng.next() >> 32) * 100 >> 32,
            rng.fork(7).fraction(53),
            as_f32(2 + 2 * rng.fraction(24)),
            rng.fraction(53) < 0.5,
        ]

    assert playthrough.values("dice") == [
        (tick, draws(Random.of_run(SEED, "conform.dice", tick))) for tick in range(TICKS)
    ]


def test_a_backend_gives_time_and_input_and_ends_the_game(suite_game):
    final = suite_game.run()
    frames = zip([1, 3, 4, 6, 7], [0.5, 0, 0.5, 0, 0.5], strict=True)
    assert final.values("paint") == [(tick, [0.1875, fraction, 0]) for tick, fraction in frames]
    assert final.texts("heard") == [(tick, "frame") for tick in (0, 1, 3, 4, 6)]
    assert final.tick == 7


def test_a_backend_hears_that_the_game_runs_flat_out(suite_game):
    assert suite_game.run("--ticks", 2).texts("heard") == [(0, "flat out"), (1, "flat out")]
