"""Hooks, saves and migration."""

import shutil

from .playthrough import FLAGS, SCRIPT, TICKS
from .suite_game import BODIES

IN_THE_SCENE = 6


def test_the_hooks_of_a_new_game(playthrough):
    assert playthrough.printed() == [f"create {IN_THE_SCENE}", "start", "dispose"]


def test_a_game_goes_on_from_a_save_with_its_private_state(suite_game, playthrough, tmp_path):
    save = tmp_path / "game.save"
    first = suite_game.run(*FLAGS, "--ticks", 17, "--save", save, script=SCRIPT)
    assert first.printed()[-2:] == ["save", "dispose"]
    second = suite_game.run("--headless", "--load", save, "--ticks", TICKS - 17)
    assert second.printed() == [f"create {len(first.having('Position'))}", "load 00ff11", "dispose"]
    assert second.hash == playthrough.hash
    assert first.having("Scratch")
    assert not second.having("Scratch")


def test_a_restart_loads_the_last_state_and_a_reset_starts_again(suite_game, tmp_path):
    with suite_game.live() as game:
        game.holm("step", 2)
        game.holm("save", tmp_path / "game.save")
        game.holm("restart", "conform")
        game.holm("step", 1)
        game.holm("reset")
        final = game.stop()
    assert final.printed()[2:] == [
        "save",
        f"create {IN_THE_SCENE + BODIES}",
        "load 00ff02",
        "reset",
        "start",
        "dispose",
    ]
    assert (final.tick, final.plugin["restarts"]) == (0, 1)


def test_the_game_hears_of_a_save_that_failed(suite_game, tmp_path):
    (tmp_path / "file").touch()
    with suite_game.live() as game:
        game.holm("save", tmp_path / "good.save")
        game.holm("save", tmp_path / "file/bad.save", status=1)
        game.holm("step", 2)
        [note] = game.stop().notes("unsaved")
    assert note["text"].startswith(f"{tmp_path}/file/bad.save: cannot write")


def assert_migrated(world):
    assert [parts["Armour"] for parts in world.having("Armour").values()] == [
        {"grade": "fine", "strength": -300, "polish": 1.5},
        {"grade": "plain", "strength": 7, "polish": 1.5},
    ]
    assert [parts["Health"] for parts in world.having("Health").values()] == [
        {"percent": 25, "name": "Zoë"},
        {"percent": 50, "name": "Bo"},
        {"percent": 100, "name": ""},
    ]
    assert world.resources["conform.Score"] == {"points": 1042}
    assert not world.having("Shield")


def test_an_old_save_migrates(suite_game, old_save):
    final = suite_game.run("--headless", "--load", old_save, "--ticks", 1)
    assert_migrated(final)
    assert final.printed() == ["create 0", "dispose"]


def test_a_death_in_the_migrate_hook_changes_nothing(suite_game, old_save):
    (suite_game.fuses / "migrate").touch()
    assert_migrated(suite_game.run("--headless", "--load", old_save, "--ticks", 1))
    assert not (suite_game.fuses / "migrate").exists()


def test_a_swap_migrates_the_running_game(earlier_game, suite_game, package, tmp_path):
    old = earlier_game.clone(tmp_path)
    with old.live("--watch") as game:
        game.holm("step", 2)
        # This spares it the build. Each arrives whole, since the game removes those that it finds.
        builds = "build/packages/conform"
        for build in shutil.copytree(suite_game.path / builds, tmp_path / "builds", True).iterdir():
            if not (old.path / builds / build.name).exists():
                build.rename(old.path / builds / build.name)
        old.put_package(package)
        game.holm("resume")
        game.wait_for_plugin(swaps=1)
        final = game.stop()
    assert_migrated(final)
    assert "start" not in final.printed()
    assert final.notes("dice")
