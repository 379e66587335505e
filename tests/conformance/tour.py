"""One game that passes through most of the protocol. Many tests look at how it ended."""

import json

TICKS = 24
SEED = 20
FLAGS = ("--headless", "--seed", SEED)

# The entities of scenes/start.json.
RUNNER, BOOSTED, FROZEN, PLAIN, FANCY, GAUGED, ELDER, CHILD, STRAY = (f"{i}v1" for i in range(9))


def order(tick, verb, **fields):
    return f"{tick} send Order {json.dumps({'verb': verb, **fields})}"


SCRIPT = [
    order(1, "spawn"),
    order(2, "add", entity=RUNNER),
    order(2, "ping"),
    order(3, "adopt", entity=CHILD, other=ELDER),
    order(3, "adopt", entity=STRAY, other=ELDER),
    order(4, "orphan", entity=STRAY),
    order(4, "remove", entity=RUNNER),
    order(5, "look", entity=ELDER),
    order(5, "look", entity=PLAIN),
    order(5, "ask", entity=ELDER, other=FROZEN),
    order(5, "ping"),
    order(6, "despawn", entity=ELDER),
    order(6, "ping"),
    order(7, "look", entity=ELDER),
    order(7, "ask", entity=FROZEN, other=ELDER),
    order(8, "spawn"),
    order(9, "look", entity=CHILD),
    order(9, "look"),
    order(9, "scene"),
    order(9, "spawn"),
    order(10, "pay", coins=3),
    order(10, "pay", coins=4),
    order(11, "pay", coins=9),
    order(12, "shut"),
    order(13, "pay", coins=1),
    order(14, "despawn", entity=BOOSTED),
    order(15, "add", entity=BOOSTED),
]


def play_tour(arena, *flags):
    return arena.run(*FLAGS, "--ticks", TICKS, *flags, script=SCRIPT)
