import re
import shlex
import signal
import time

import pytest

from fixtures.fuse_game import SOURCES, fuse_game, place

DEADLINE = 2
STRICT = f'[faults]\ndeadline = "{DEADLINE}s"\nstartup = "300s"\n'
# Longer than the deadline, and than any catching up.
STALL = 2 * DEADLINE
RATE = 60


def burnt(running):
    return running.query("Fuse")[1]["fuse.Fuse"]["burnt"]


def wait_for_state(running, state):
    running.wait_until(lambda: running.plugin("fuse")["state"] == state)


def wait_for_breakpoint(debugger, language):
    line = place(language, "BURN").split(":")[1]
    stop = rf"plugin.py\({line}\)burn" if language == "python" else r"Breakpoint [\d.]+, "
    debugger.wait_until(lambda: re.search(stop, debugger.output))


def sit_and_go_on(running, debugger, go_on):
    """The debugger is at a breakpoint. Load can only make time slower than it should be."""
    before = running.status()
    assert before["plugins"]["fuse"]["state"] == "debugging"
    time.sleep(STALL)
    still = running.status()
    assert (still["tick"], still["plugins"]["fuse"]) == (before["tick"], before["plugins"]["fuse"])

    began = time.monotonic()
    debugger.type(go_on)
    running.wait_for_ticks(20)
    after = running.status()
    assert after["tick"] - before["tick"] <= (time.monotonic() - began + 0.25) * RATE
    assert after["dropped_seconds"] - before["dropped_seconds"] < DEADLINE
    assert after["plugins"]["fuse"]["pid"] == before["plugins"]["fuse"]["pid"]
    assert after["plugins"]["fuse"]["skipped_runs"] == 0


def expect_no_harm(running):
    wait_for_state(running, "running")
    running.wait_for_ticks(2)
    running.holm("pause")
    assert burnt(running) == running.status()["tick"]
    running.stop()


@pytest.mark.parametrize("language", SOURCES)
def test_a_breakpoint_outlasts_the_deadline(built_game, language):
    game = fuse_game(built_game, language, faults=STRICT)
    running = game.start()
    running.wait_for_ticks()
    debugger = game.spawn("debug", "fuse", "--break", place(language, "BURN"))
    wait_for_breakpoint(debugger, language)
    forget = "clear 1" if language == "python" else "delete"
    sit_and_go_on(running, debugger, f"{forget}\ncontinue\n")

    debugger.process.send_signal(signal.SIGINT)
    debugger.type("quit\n")
    debugger.wait()
    expect_no_harm(running)


def test_gdb_attached_from_outside(built_game):
    game = fuse_game(built_game, "cpp", faults=STRICT)
    running = game.start()
    running.wait_for_ticks()
    pid = running.plugin("fuse")["pid"]
    gdb = game.launch("gdb", "-p", pid, "-ex", "break " + place("cpp", "BURN"), "-ex", "continue")
    gdb.wait_until(lambda: "Breakpoint" in gdb.output or "ptrace:" in gdb.errors)
    if "ptrace:" in gdb.errors:
        pytest.skip("this system lets only a parent trace a process")
    wait_for_breakpoint(gdb, "cpp")
    sit_and_go_on(running, gdb, "detach\n")
    gdb.wait()
    assert running.plugin("fuse")["restarts"] == 0
    expect_no_harm(running)


@pytest.mark.parametrize("language", ["cpp", "python"])
def test_quitting_in_the_middle_of_a_run_undoes_it(built_game, language):
    game = fuse_game(built_game, language)
    running = game.start()
    script = f"break {place(language, 'BURN')}\ncontinue\nnext\nnext\nquit\n"
    game.holm("debug", "fuse", input=script)
    assert running.plugin("fuse")["restarts"] > 0
    expect_no_harm(running)


@pytest.mark.parametrize(
    ("language", "script", "sign"),
    [
        ("cpp", ["-batch", "-ex", "run", "-ex", "backtrace"], "SIGSEGV"),
        ("rust", ["-batch", "-ex", "run", "-ex", "backtrace"], "rust_panic"),
        ("python", ["-c", "continue", "-c", "p fuses['burnt'][1] * 111"], "333"),
    ],
)
def test_a_quarantined_plugin_stops_where_it_fails(built_game, language, script, sign):
    game = fuse_game(built_game, language, length=3)
    running = game.start()
    wait_for_state(running, "quarantined")
    output = game.holm("debug", "fuse", "--", *script).output
    assert sign in output
    assert place(language, "CRASH") in re.sub(r"\((\d+)\)", r":\1", output)
    running.stop(status=3)


def test_debug_names_what_is_missing(built_game):
    game = fuse_game(built_game, "cpp")
    assert "is not running" in game.holm("debug", "fuse", status=1).errors
    running = game.start()
    assert 'did you mean "fuse"' in game.holm("debug", "fus", status=1).errors
    game.write("bin/nothing", "")
    without = game.launch("env", f"PATH={game.path}/bin", *running.command[:3], "debug", "fuse")
    assert "install the package gdb" in without.wait(1).errors
    expect_no_harm(running)


def start_by_hand(game, running):
    running.wait_for_text("HOLM_PACKAGE=fuse")
    assert running.output == game.read("build/external/fuse.env")
    command = re.search(r"command: +(.*)", running.errors)[1]
    environment = shlex.quote(str(game.path / "build/external/fuse.env"))
    return game.launch("sh", "-c", f"set -a; . {environment}; exec {command}", cwd=game.path)


@pytest.mark.parametrize("language", SOURCES)
def test_an_external_plugin_plays_the_same_game(built_game, language):
    game = fuse_game(built_game, language)
    expected, _ = game.play(30)
    running = game.start("--external", "fuse", "--ticks", 30)
    waiting = running.status()
    assert (waiting["tick"], waiting["plugins"]["fuse"]["pid"]) == (0, None)
    guest = start_by_hand(game, running)
    assert expected["hash"] in running.wait().errors
    guest.wait()


def test_an_external_plugin_can_be_started_again(built_game):
    game = fuse_game(built_game, "cpp")
    running = game.start("--external", "fuse")
    for is_last in (False, True):
        guest = start_by_hand(game, running)
        running.wait_for_ticks(3)
        assert running.plugin("fuse")["pid"] == guest.process.pid
        if is_last:
            running.holm("pause")  # To stop in the middle of a tick would skip its run.
        guest.process.kill()
        running.wait_until(lambda: running.plugin("fuse")["pid"] is None)
    running.stop()


def test_an_unknown_external_plugin(built_game):
    errors = fuse_game(built_game, "cpp").holm("run", "--external", "fus", status=1).errors
    assert 'no plugin "fus"; did you mean "fuse"?' in errors
