"""The parts of docs/cpp.md that need the `holm` command."""

from fixtures.games import ROOT
from fixtures.snippets import snippets

SAMPLES = ROOT / "tests/plugin-sdk/samples"


def test_the_manuals_unit_test_passes_until_the_system_is_broken(game):
    game.copy("tests/tools/bouncing")
    game.configure()
    game.write("plugins/bounce/tests/bounce_test.cpp", (SAMPLES / "bounce_test.cpp").read_text())
    assert "[  PASSED  ] 1 test" in game.holm("test", "bounce").output

    game.replace("plugins/bounce/bounce.cpp", "p.y < 0", "p.y > 0")
    assert "[  FAILED  ] Floor.ReportsWhatIsBelowIt" in game.holm("test", status=1).output


def test_every_part_of_the_harness(game):
    game.copy("tests/conformance")
    assert "[  PASSED  ] 7 tests" in game.holm("test", "conform").output


def test_the_manuals_migration(game):
    game.configure()
    game.copy("tests/conformance/ancestor", "plugins/conform")
    game.play(1, "--save", game.path / "old.save")
    game.write("plugins/conform/ancestor.cpp", (SAMPLES / "armoury.cpp").read_text())
    _, entities = game.play(1, "--load", game.path / "old.save")
    assert entities[0] == {
        "conform.Armour": {"grade": "fine", "strength": -300},
        "conform.Health": {"percent": 25, "name": "Zoë"},
    }


def test_the_manuals_command_builds_a_plugin_by_hand(game):
    [command] = snippets("cpp-by-hand")
    for path in (ROOT / "build", ROOT / "plugin-sdk", ROOT / "proto", SAMPLES / "motion.cpp"):
        (game.path / path.name).symlink_to(path)
    game.launch("sh", "-c", command, cwd=game.path).wait()
    assert (game.path / "a.out").exists()
