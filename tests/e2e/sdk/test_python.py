"""Python plugins at work: docs/python.md, failures and debuggers."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import zipfile

from fixtures.games import HOLM, ROOT
from fixtures.snippets import snippets


def manual(game):
    """Each block begins the file that its first line names, or goes on with the last."""
    files = {}
    for block in snippets("python-manual"):
        if block.startswith("# plugins/"):
            path = block.split()[1]
        files[path] = files.get(path, "") + block + "\n"
    motion = (ROOT / "tests/plugin-sdk/samples/motion.cpp").read_text()
    game.add_package("motion", {"motion.cpp": motion})
    game.add_package("wind", deps=["motion"])
    game.add_package("farm")
    for path, text in files.items():
        game.write(path, text)
    game.configure(entities=[{"components": {"Sail": {"area": 2}, "Position": {}, "Velocity": {}}}])


def test_the_manual_plays(built_game):
    game = built_game("python-manual", manual)
    _, (boat, farmer) = game.play(120)
    assert round(boat["motion.Velocity"]["x"], 3) == 4
    assert farmer["farm.Farmer"] == {"name": "Farmer Ann", "harvests": ["wheat"] * 500}
    assert json.loads(game.read("dump.json"))["resources"]["farm.Barn"] == {"sheaves": 400}


def test_the_manuals_unit_test_passes_until_the_system_is_broken(built_game):
    game = built_game("python-manual", manual)
    assert "1 passed" in game.holm("test", "wind").output
    game.replace("plugins/wind/plugin.py", "* ctx.dt", "* ctx.dt * missing")
    assert "NameError" in game.holm("test", "wind", status=1).output
    assert not list(game.path.glob("plugins/**/__pycache__"))


def test_the_manual_and_its_bindings_are_typed(built_game):
    game = built_game("python-manual", manual)
    farm, wind = game.read("plugins/farm/plugin.py"), game.read("plugins/wind/plugin.py")
    game.write("check.py", f"{farm}\n{wind}\nVelocity(x='fast')\n")
    folders = f"{ROOT}/build/lib/python:{game.path}/build/work/wind/include"
    check = [sys.executable, "-m", "mypy", "--strict", "--config-file=", "check.py"]
    report = game.launch(*check, env={"PYTHONPATH": folders}, cwd=game.path).wait(1).output
    assert 'Argument "x" to "Velocity" has incompatible type "str"' in report
    assert "Found 1 error" in report


def test_the_laboratory(built_game):
    assert "7 passed" in built_game("tests/e2e/games/python").holm("test", "lab").output


def test_a_loop_keeps_its_state_across_a_save(built_game):
    game = built_game("tests/e2e/games/python")
    game.play(1, "--save", game.path / "one.save")
    played = game.holm("run", "--ticks", 1, "--load", game.path / "one.save")
    assert "[lab] ['born', 'day 0', 'day 1']" in played.output


FAULTY = """
import holm

def divide(by):
    return 1 / by

@holm.system
def share(ctx):
    if ctx.tick == 1:
        divide(0)
"""


def test_a_traceback_names_the_users_file_however_it_was_saved(make_game):
    game = make_game("é b=c")
    game.configure()
    game.add_package("faulty")
    source = game.path / "plugins/faulty/plugin.py"
    source.write_bytes(b"\xef\xbb\xbf" + FAULTY.lstrip().replace("\n", "\r\n").encode())
    errors = game.holm("run", "--ticks", 3, status=3).errors
    assert f'File "{source}", line 9, in share\n[faulty]     divide(0)' in errors
    assert "ZeroDivisionError: division by zero in divide, plugins/faulty/plugin.py:4" in errors
    assert "lib/python/holm" not in errors


def test_a_restart_runs_the_build_and_not_the_file(game):
    game.configure()
    game.add_package("word", {"plugin.py": "print('first', hash('holm'))"})
    running = game.start()
    running.wait_for_ticks()
    game.write("plugins/word/plugin.py", "print('second')")
    running.holm("restart", "word")
    first, second = running.stop().output.splitlines()
    assert first == second and "first" in first


def test_a_stepping_debugger_is_not_killed_for_the_deadline(game):
    game.configure(faults='[faults]\ndeadline = "3s"\nstartup = "300s"\n')
    plugin = """
        import io, pdb, time
        import holm

        @holm.system
        def ponder(ctx):
            if ctx.tick == 1:
                commands = io.StringIO("!time.sleep(4)\\ncontinue\\n")
                pdb.Pdb(stdin=commands, stdout=io.StringIO()).set_trace()
            if ctx.tick == 3:
                time.sleep(3600)
        """
    game.add_package("thinker", {"plugin.py": plugin})
    errors = game.holm("run", "--ticks", 5, status=3).errors
    assert "at tick 3" in errors and "at tick 1" not in errors


STOPPER = """
import holm

@holm.system
def stop(ctx):
    if ctx.tick == 1:
        secret = 6 * 7
        breakpoint()
        print("went on")
"""


def test_a_breakpoint_takes_the_games_terminal(game):
    game.configure()
    game.add_package("stopper", {"plugin.py": STOPPER})
    passed = game.holm("run", "--ticks", 3)
    assert "use `holm debug stopper`" in passed.errors and "went on" in passed.output

    screen, terminal = pty.openpty()
    shown = bytearray()

    def has_shown(text):
        while select.select([screen], [], [], 0)[0]:
            shown.extend(os.read(screen, 4096))
        return text in shown

    # The first terminal that the leader of a session opens becomes its own.
    script = f'exec "$@" <>{os.ttyname(terminal)} >&0 2>&0'
    holm = game.launch("sh", "-c", script, "sh", HOLM, "-C", game.path, "run")
    for seen, typed in [(b"(Pdb)", b"p -secret\n"), (b"-42", b"c\n"), (b"] went on", b"\x03")]:
        holm.wait_until(lambda: has_shown(seen), 120, shown.decode)  # noqa: B023
        os.write(screen, typed)
    holm.wait_until(lambda: has_shown(b"ended: tick"), 120, shown.decode)
    holm.wait(None)
    os.close(screen)
    os.close(terminal)


def test_the_wheel_works_alone(tmp_path):
    for folder in ("bridges/python", "proto"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.rmtree(tmp_path / "bridges/python/holm/v1", ignore_errors=True)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=tmp_path / "bridges/python", check=True)
    (wheel,) = tmp_path.glob("holm-*.whl")
    assert "holm/py.typed" in zipfile.ZipFile(wheel).namelist()
    use = "import holm.control, holm.testing, holm._process.runner; print(holm.__file__)"
    used = subprocess.check_output([sys.executable, "-c", use], env={"PYTHONPATH": wheel})
    assert used.decode().startswith(str(wheel))
