"""A deadline catches a hang, and nothing else: docs/faults.md."""

import os
import sys
import time

import pytest

from fixtures.fault_injection import Played, count, lab, suspended

COUNTER = """
    @holm.system(writes=[Tally])
    def add(ctx):
        ctx.resource(Tally)["count"] += 1
        if ctx.tick == 3:
            {}
"""


def test_a_suspended_game_skips_nothing(game):
    running = lab(game, COUNTER.format('wait_for("go")'), deadline="2s").start("--ticks", 6)
    running.wait_for_text("waiting for go")
    with suspended(running):
        time.sleep(4.5)
    game.write("go", "")
    assert "deadline" not in running.wait().errors


def test_time_without_a_processor_does_not_count(game):
    # It needs a tenth of its deadline, and gets about a thirtieth of a processor.
    source = """
        @holm.system()
        def work(ctx):
            os.sched_setaffinity(0, [int(os.environ["CPU"])])
            os.nice(15)
            start = time.thread_time()
            while time.thread_time() < start + 0.1:
                pass
    """
    lab(game, source, deadline="1s").holm("build")
    cpu = min(os.sched_getaffinity(0))
    game.launch("taskset", "-c", cpu, sys.executable, "-c", "while True: pass")
    assert Played(game, 1, env={"CPU": str(cpu)}).plugin["restarts"] == 0


@pytest.mark.parametrize("hang", ["time.sleep(999)", "any(False for _ in iter(int, 1))"])
def test_a_run_that_hangs_once_gets_another_try(game, hang):
    played = Played(lab(game, COUNTER.format(f'once("hung") and {hang}'), deadline="1s"), 6)
    assert (played.count, played.plugin["restarts"], played.plugin["skipped_runs"]) == (6, 1, 0)


def test_a_run_that_always_hangs_is_skipped(game):
    played = Played(lab(game, COUNTER.format("time.sleep(999)"), deadline="1s"), 6, status=3)
    assert (played.count, played.plugin["skipped_runs"]) == (5, 1)


def test_hooks_have_the_start_up_deadline(game):
    source = """
        def dawdle(name):
            time.sleep(0.7)
            print(name, "is done", flush=True)

        @holm.create
        def create(ctx):
            dawdle("create")

        @holm.start
        def start(ctx):
            dawdle("start")

        @holm.save
        def save(ctx):
            dawdle("save")
            return b"state"

        @holm.dispose
        def dispose(ctx):
            dawdle("dispose")
    """
    played = Played(lab(game, source, deadline="200ms"), 1, "--save", game.path / "slot")
    assert played.output.count("is done") == 4
    assert played.plugin["restarts"] == 0


FRAGILE_START = """
    @holm.start
    def begin(ctx):
        assert not Path("broken").exists(), "no level"

    @holm.system(writes=[Tally])
    def add(ctx):
        ctx.resource(Tally)["count"] += 1
        print("playing")
"""


def test_a_game_whose_start_fails_does_not_play_or_save(game):
    lab(game, FRAGILE_START).write("broken", "")
    slot = game.write("slot", "the good save")
    result = game.holm("run", "--ticks", 3, "--save", slot, status=1)
    assert "the game cannot start" in result.errors
    assert "playing" not in result.output
    assert slot.read_text() == "the good save"


def test_a_game_whose_start_fails_at_a_reset_ends_without_its_save(game):
    slot = lab(game, FRAGILE_START).write("slot", "the good save")
    running = game.start("--paused", "--save", slot)
    running.holm("step", 2)
    assert count(running) == 2
    game.write("broken", "")
    running.holm("reset", status=None)
    running.wait(1)
    assert slot.read_text() == "the good save"
