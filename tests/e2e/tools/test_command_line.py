import pytest

from fixtures.games import ROOT


def commands(game):
    listing = game.holm("--help").output.split("Commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines() if not line.startswith("   ")]


def test_every_command_has_help_and_is_in_the_manual(game):
    manual = (ROOT / "docs/command.md").read_text()
    assert "run" in commands(game)
    for command in commands(game):
        assert f"Usage: holm {command}" in game.holm(command, "--help").output
        assert f"`{command}" in manual


@pytest.mark.parametrize("command", ["run", "build", "status"])
def test_a_folder_without_a_game_is_named(game, command):
    assert f"no game.toml in {game.path}" in game.holm(command, status=1).errors


def test_a_copy_of_a_built_game_runs_without_a_build(built_game):
    game = built_game("tests/tools/bouncing")
    running = game.start("--paused")
    running.holm("step", 3)
    assert running.status()["tick"] == 3
    assert running.query("Position")
    assert "Building" not in running.stop().errors
