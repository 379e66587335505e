import re
import shutil

import pytest

from fixtures.fuse_game import SOURCES, fuse_game, place
from fixtures.games import HOLM

CAUSES = {"cpp": "SIGSEGV", "rust": "bang", "python": "RuntimeError: bang"}
# A busy machine must not turn the failure into another.
PATIENT = ["--deadline", 300]


@pytest.fixture
def crashed(built_game):
    """Gives a game whose run of tick 4 was skipped, what it printed, and its capsule."""

    def crash(language):
        game = fuse_game(built_game, language, length=5)
        errors = game.holm("run", "--ticks", 5, status=3).errors
        (capsule,) = (game.path / "build/capsules").iterdir()
        assert capsule.name in errors
        return game, errors, capsule

    return crash


def places_in(text):
    """Those in the package's source, however a language or a debugger spells them."""
    found = re.findall(r'(fuse\.cpp|main\.rs|plugin\.py)(?::|", line |\()(\d+)', text)
    return [f"{file}:{line}" for file, line in found]


@pytest.mark.parametrize("language", SOURCES)
def test_a_capsule_fails_at_the_same_line_with_no_game(crashed, make_game, language):
    game, errors, capsule = crashed(language)
    assert places_in(errors)[0] == place(language, "CRASH")
    elsewhere = make_game("là bas")
    moved = shutil.copy(capsule, elsewhere.path / "the crash")
    shutil.rmtree(game.path)

    again = elsewhere.holm("replay", moved, *PATIENT, status=3)
    assert "fuse.burn" in again.errors
    assert "at tick 4" in again.errors
    assert CAUSES[language] in again.errors
    assert places_in(again.errors.split("\n", 1)[1])[0] == place(language, "CRASH")
    assert again.output.count("mèche has burnt 5") == 1


@pytest.mark.parametrize("language", ["cpp", "rust"])
def test_gdb_stops_at_that_line_as_often_as_it_runs(crashed, language):
    game, _, capsule = crashed(language)
    gdb = game.spawn("replay", capsule, "--gdb", "--break", place(language, "BURN"))
    gdb.wait_for_text("// BURN")
    gdb.type("delete 1\ncontinue\nbacktrace\nkill\n")
    gdb.wait_for_text("`run` repeats")
    gdb.type("run\nbacktrace\n")
    output = gdb.wait(status=3).output
    stops = output.split("mèche has burnt 5")[1:]
    assert [places_in(stop)[0] for stop in stops] == [place(language, "CRASH")] * 2


def test_pdb_stops_where_the_exception_was_raised(crashed):
    game, _, capsule = crashed("python")
    script = "continue\np fuses['burnt'].tolist()\ncontinue\n"
    output = game.holm("replay", capsule, "--pdb", input=script, status=3).output
    assert place("python", "CRASH") in places_in(output)
    assert "[1005, 5]" in output


@pytest.mark.parametrize(("language", "debugger"), [("cpp", "--gdb"), ("python", "--pdb")])
def test_a_breakpoint_can_name_a_function(crashed, language, debugger):
    game, _, capsule = crashed(language)
    output = game.holm("replay", capsule, debugger, "--break", "burn", status=3).output
    assert ("// BURN" if language == "cpp" else "-> for fuses in") in output
    assert "has burnt" not in output


def test_a_sanitizer_finds_the_earlier_fault(crashed):
    game, _, capsule = crashed("cpp")
    # With no -C, the sources are those of the game that left the capsule.
    replay = game.launch(HOLM, "replay", capsule, "--sanitize", *PATIENT, cwd=game.path.parent)
    report = replay.wait(status=3).errors.split("heap-buffer-overflow", 1)[1]
    assert places_in(report)[0] == place("cpp", "OVERRUN")


def test_a_wrapper_starts_the_plugin(crashed):
    game, _, capsule = crashed("cpp")
    game.write("wrap it", '#!/bin/sh\necho "before $1"; shift; "$@"; echo "after $?"\n').chmod(
        0o755
    )
    output = game.holm("replay", "--", "./wrap it", "--gdb", status=3, cwd=game.path).output
    assert output == "before --gdb\nmèche has burnt 5\nafter 139\n"
    assert "cannot start nothing" in game.holm("replay", capsule, "--", "nothing", status=1).errors
    assert "false ended with" in game.holm("replay", capsule, "--", "false", status=1).errors


def test_a_fix_can_be_tried_on_the_capsule(crashed):
    game, _, capsule = crashed("python")
    game.replace("plugins/fuse/plugin.py", 'raise RuntimeError("bang")', "pass")
    game.holm("replay", capsule, *PATIENT, status=3)
    assert "mèche has burnt 5" in game.holm("replay", capsule, "--rebuild", *PATIENT).output


def test_what_is_no_capsule_is_named(crashed):
    game, _, capsule = crashed("cpp")
    whole = capsule.read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for content in (b"", b"name = 1\n", whole[:middle], flipped):
        (game.path / "bad").write_bytes(content)
        assert "bad" in game.holm("replay", "bad", status=1, cwd=game.path).errors
    assert "missing" in game.holm("replay", "missing", status=1, cwd=game.path).errors
    assert "not written in Python" in game.holm("replay", capsule, "--pdb", status=1).errors
    assert "add --gdb" in game.holm("replay", capsule, "--break", "burn", status=2).errors
    capsule.unlink()
    assert "there is no capsule" in game.holm("replay", status=1).errors
