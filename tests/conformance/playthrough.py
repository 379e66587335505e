"""One game that passes through most of the protocol. Many tests look at how it ended."""

import json

TICKS = 24
SEED = 20
FLAGS = ("--headless", "--seed", SEED)

# The entities of scenes/start.json.
MOVER, BOOSTED, FROZEN, PLAIN, FANCY, GAUGED, PARENT, CHILD, ORPHAN = (f"{i}v1" for i in range(9))


def order(tick, verb, **fields):
    return f"{tick} send Order {json.dumps({'verb': verb, **fields})}"


SCRIPT = [
    order(1, "spawn"),
    order(2, "add", entity=MOVER),
    order(2, "ping"),
    order(3, "adopt", entity=CHILD, other=PARENT),
    order(3, "adopt", entity=ORPHAN, other=PARENT),
    order(4, "orphan", entity=ORPHAN),
    order(4, "remove", entity=MOVER),
    order(5, "look", entity=PARENT),
    order(5, "look", entity=PLAIN),
    order(5, "ask", entity=PARENT, other=FROZEN),
    order(5, "ping"),
    order(6, "despawn", entity=PARENT),
    order(6, "ping"),
    order(7, "look", entity=PARENT),
    order(7, "ask", entity=FROZEN, other=PARENT),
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


def play_script(suite_game, *flags):
    return suite_game.run(*FLAGS, "--ticks", TICKS, *flags, script=SCRIPT)
