"""What a game takes of the machine, and what a plugin may: docs/faults.md."""

from pathlib import Path

import pytest

from fixtures.fault_injection import Played, kernel_of, lab, peak_mib
from fixtures.games import HOLM

LEAK = """
    kept = []

    @holm.system(writes=[Tally])
    def add(ctx):
        ctx.resource(Tally)["count"] += 1
        if ctx.tick == 2 and once("leaked"):
            while len(kept) < 200:
                kept.append(b"x" * (8 << 20))
                time.sleep(0.01)
"""


def test_a_plugin_that_passes_its_memory_limit_has_crashed(game):
    played = Played(lab(game, LEAK, memory="200 MiB"), 5)
    assert (played.count, played.plugin["restarts"], played.plugin["skipped_runs"]) == (5, 1, 0)
    assert "200 MiB" in played.errors


@pytest.mark.parametrize("memory", ["2", "2 litres", "1KiB", "-1GiB", "nanGiB"])
def test_a_memory_limit_that_is_no_size_is_refused(game, memory):
    errors = lab(game, "", memory=memory).holm("build", status=1).errors
    assert "game.toml:" in errors
    assert '"2GiB"' in errors


def test_the_system_kills_a_plugin_first_and_dumps_no_shared_memory(game):
    running = lab(game, "").start("--paused")
    running.holm("step", 1)
    kernel, plugin = (
        Path(f"/proc/{n}") for n in [kernel_of(running), running.plugin("lab")["pid"]]
    )
    assert int((plugin / "oom_score_adj").read_text()) == 1000
    assert int((kernel / "oom_score_adj").read_text()) < 1000
    shared_mappings = 0b1001010
    for process in kernel, plugin:
        assert int((process / "coredump_filter").read_text(), 16) & shared_mappings == 0


def test_a_world_grows_and_rolls_back_within_64_gib_of_addresses(game):
    source = """
        @holm.component
        class Grain:
            weight: int = 0

        @holm.system(writes=[Grain, Tally], commands=True)
        def pour(ctx):
            ctx.commands.spawn_batch(100_000, Grain)
            for grains in ctx.query(Grain):
                grains["weight"] += 1
            ctx.resource(Tally)["count"] = sum(g["weight"].sum() for g in ctx.query(Grain))
            print("total", ctx.resource(Tally)["count"], flush=True)
            assert ctx.tick != 8 or not once("crashed")
    """
    limited = ["prlimit", f"--as={64 << 30}", HOLM, "-C", lab(game, source).path]
    output = game.launch(*limited, "run", "--ticks", 10).wait().output
    assert output.split()[-1] == str(100_000 * sum(range(10)))


def test_a_full_backlog_takes_no_more_than_its_limit(game):
    source = """
        @holm.event
        class Parcel:
            filling: tuple[int, int, int, int, int, int, int, int] = (0,) * 8

        @holm.system(writes=[Parcel])
        def send(ctx):
            ctx.send(holm.array(Parcel, 65_536))

        @holm.system(reads=[Parcel], tick=holm.Every(1000))
        def read(ctx):
            pass
    """
    running = lab(game, source).start("--paused")
    running.holm("step", 2)
    before = peak_mib(kernel_of(running))
    running.holm("step", 160)
    assert 200 < peak_mib(kernel_of(running)) - before < 256 + 16


ASKED = """
    #include <cstdarg>
    #include <cstdio>
    #include <sys/prctl.h>
    #include <sys/syscall.h>
    #include <unistd.h>

    extern "C" int prctl(int option, ...) {
      va_list rest;
      va_start(rest, option);
      const auto first = va_arg(rest, unsigned long), second = va_arg(rest, unsigned long);
      if (option == PR_SET_PTRACER && first == PR_SET_PTRACER_ANY)
        dprintf(2, "open: %d\\n", getpid());
      return syscall(SYS_prctl, option, first, second, 0, 0);
    }
"""


def test_a_plugin_lets_a_debugger_attach_under_yama(built_game):
    # Yama may be off where this runs, so it watches for the request.
    game = built_game("examples/regatta")
    spy = game.path / "spy.so"
    game.launch("ccache", "c++", "-shared", "-fPIC", game.write("spy.cpp", ASKED), "-o", spy).wait()
    running = game.start("--paused", env={"LD_PRELOAD": str(spy)})
    running.holm("step", 1)
    for plugin in running.status()["plugins"].values():
        running.wait_for_text(f"open: {plugin['pid']}\n")
