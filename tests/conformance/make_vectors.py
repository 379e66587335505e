#!/usr/bin/env python3
"""Prints proto/holm/layout/vectors.json. It shares no code with the headers that it checks."""

import itertools
import json

from splitmix import MASK, Random


def lane_ids(free, slots, lane, lanes):
    """Yields a lane's ids by going through the whole sequence, a block at a time."""
    sequence = itertools.chain(reversed(free), (1 << 32 | i for i in itertools.count(slots)))
    for turn in itertools.cycle(range(lanes)):
        block = list(itertools.islice(sequence, 64))
        if turn == lane:
            yield from block


def hexed(number):
    return f"{number:016x}"


def draws(state, bound):
    random = Random(state)
    return {
        "state": hexed(state),
        "next": [hexed(random.next()) for _ in range(3)],
        "then_unit": random.fraction(53),
        "then_unit_float": random.fraction(24),
        "bound": bound,
        "then_below": (random.next() >> 32) * bound // 2**32,
    }


STATES = [0, 1234567, MASK]
FREE = [2 << 32 | 4, 9 << 32 | 0, 0xFFFFFFFF << 32 | 7]

SECTIONS = {
    "random": [
        draws(state, bound) for state, bound in zip(STATES, [6, 1000, 2**32 - 1], strict=False)
    ],
    "fork": [
        {"state": hexed(state), "key": hexed(key), "next": hexed(Random(state).fork(key).next())}
        for state, key in zip(STATES, [0, 1 << 32 | 5, MASK], strict=False)
    ],
    "run_state": [
        {
            "seed": hexed(seed),
            "system": name,
            "runs": runs,
            "state": hexed(Random.of_run(seed, name, runs).state),
        }
        for seed, name, runs in [(0, "motion.move", 0), (0, "motion.move", 1), (MASK, "a.b", 10**6)]
    ],
    "spawn": [
        {
            "free": [hexed(entity) for entity in free],
            "slots": slots,
            "lane": lane,
            "lanes": lanes,
            "nth": nth,
            "entity": hexed(next(itertools.islice(lane_ids(free, slots, lane, lanes), nth, None))),
        }
        for free, slots, lane, lanes, spawns in [
            ([], 0, 0, 1, [0, 64]),
            (FREE, 10, 0, 2, [0, 2, 3, 63, 64]),
            (FREE, 10, 2, 3, [0, 200]),
        ]
        for nth in spawns
    ],
}

ABOUT = "Test vectors for random.hpp and entity.hpp. 64-bit numbers are hexadecimal strings."
parts = [f'  "about": "{ABOUT}"']
for section, rows in SECTIONS.items():
    parts.append(
        f'  "{section}": [\n' + ",\n".join(f"    {json.dumps(row)}" for row in rows) + "\n  ]"
    )
print("{\n" + ",\n".join(parts) + "\n}")
