"""What a paused game costs, for ./dev bench. docs/performance.md has the method."""

import sys
import time
from pathlib import Path

from shipped import report

from fixtures.games import scratch_game

SECONDS = 20


def seconds_used(pid):
    """By the process and all below it."""
    tasks = list(Path(f"/proc/{pid}/task").iterdir())
    own = sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9
    children = [child for task in tasks for child in (task / "children").read_text().split()]
    return own + sum(map(seconds_used, children))


def measure(game):
    game.copy("examples/arena")
    run = game.start("--headless", "--paused")
    run.holm("step", 600)
    time.sleep(2)
    before = seconds_used(run.process.pid)
    time.sleep(SECONDS)
    share = 100 * (seconds_used(run.process.pid) - before) / SECONDS
    return report("the arena, paused: percent of a core", f"{share:.2f}", "1", share < 1)


if __name__ == "__main__":
    with scratch_game() as game:
        is_met = measure(game)
    sys.exit(not is_met)
