"""What every SDK must work out alike: random numbers, ids and periods."""

import json
import random
import struct
from fractions import Fraction

import holm
import numpy as np
import pytest
from holm._world.spawned import SpawnIds

from fixtures.games import ROOT

VECTORS = json.loads((ROOT / "proto/holm/layout/vectors.json").read_text())


@pytest.mark.parametrize("case", VECTORS["random"])
def test_random_numbers(case):
    rng = holm.Random(int(case["state"], 16))
    assert [f"{rng.next():016x}" for _ in case["next"]] == case["next"]
    assert rng.unit() == case["then_unit"]
    assert rng.unit_float() == np.float32(case["then_unit_float"])
    assert rng.below(case["bound"]) == case["then_below"]


@pytest.mark.parametrize("case", VECTORS["fork"])
def test_forks(case):
    rng, key = holm.Random(int(case["state"], 16)), int(case["key"], 16)
    assert rng.fork(key).next() == rng.fork(np.uint64(key)).next() == int(case["next"], 16)
    assert rng.fork([1, key]).next()[1] == int(case["next"], 16)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "method, arguments",
    [
        ("next", []),
        ("unit", []),
        ("unit_float", []),
        ("below", [4_000_000_000]),
        ("between", [-0.3, 7.1]),
        ("chance", [0.4]),
    ],
)
def test_an_array_has_the_numbers_that_single_draws_give(method, arguments):
    def draw(rng, **count):
        return getattr(rng, method)(*arguments, **count)

    seeds = random.Random(1)
    for state in [0, 2**64 - 1, *(seeds.getrandbits(64) for _ in range(20))]:
        whole, single = holm.Random(state), holm.Random(state)
        count = seeds.randrange(9)
        assert draw(whole, count=count).tolist() == [draw(single) for _ in range(count)]
        assert whole.next() == single.next()
        keys = [seeds.getrandbits(64) for _ in range(5)]
        assert draw(whole.fork(keys)).tolist() == [draw(single.fork(key)) for key in keys]


@pytest.mark.parametrize("case", VECTORS["spawn"])
def test_ids_of_spawns(case):
    free = b"".join(struct.pack("<Q", int(one, 16)) for one in case["free"])
    ids = SpawnIds(memoryview(free), case["slots"], case["lane"], case["lanes"])
    assert ids.one(case["nth"]) == int(case["entity"], 16)
    assert ids.many(1, 300).tolist() == [ids.one(nth) for nth in range(1, 301)]


def test_a_period_is_the_simplest_fraction_that_rounds_to_the_number():
    assert holm.Every(0.1 + 0.2).period == (3, 10)
    assert holm.Fixed(7.5).period == (2, 15)
    seeds = random.Random(2)
    for _ in range(500):
        exact = Fraction(seeds.randint(1, 10_000), seeds.randint(1, 10_000))
        assert holm.Every(float(exact)).period == exact.as_integer_ratio()
    for wrong in (0, -1, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="out of range"):
            holm.Every(wrong)
