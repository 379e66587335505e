"""A swap is on trial until its systems have run, and the game's folder may change under it."""

import shutil

from fixtures.fault_injection import Played, count, lab, write_plugin
from fixtures.probes import Watch

EDITION = """
    @holm.resource
    class Slow:
        count: int = 0

    @holm.system(writes=[Tally])
    def add(ctx):
        ctx.resource(Tally)["count"] += {step}

    @holm.system(tick=holm.Every(1), writes=[Slow])
    def doze(ctx):
        ctx.resource(Slow)["count"] += {slow_step}
"""


def edition(step="1", slow_step="1"):
    return EDITION.format(step=step, slow_step=slow_step)


def swap(game, watch, **steps):
    write_plugin(game, edition(**steps))
    assert watch.next("accepted")["swapped"] == ["lab"]


def test_two_bad_swaps_while_paused_go_back_to_the_build_that_worked(game):
    running = lab(game, edition()).start("--paused")
    watch = Watch(game)
    running.holm("step", 2)
    swap(game, watch, step="1 // 0")
    swap(game, watch, step="2 // 0")
    running.holm("step", 3)
    assert count(running) == 5
    assert running.plugin("lab")["skipped_runs"] == 0
    running.stop()


def test_a_slow_system_that_fails_brings_the_old_build_back_on_the_present_world(game):
    running = lab(game, edition()).start("--paused")
    watch = Watch(game)
    running.holm("step", 70)
    swap(game, watch, step="100", slow_step="1 // 0")
    running.holm("step", 10)
    assert count(running) == 1070
    running.holm("step", 100)
    assert "the old build is back for lab" in running.errors
    before = count(running)
    assert before > 1070 + 100
    running.holm("step", 1)
    assert count(running) == before + 1

    slow = running.holm("query", "--json", "Slow").json()["resources"]["lab.Slow"]
    running.stop()
    write_plugin(game, edition())
    assert slow == Played(game, 181).resources["lab.Slow"]


def test_a_build_whose_systems_have_all_run_stays(game):
    running = lab(game, edition()).start("--paused")
    swap(game, Watch(game), step="100 // (ctx.tick != 130)")
    running.holm("step", 132)
    assert count(running) == 100 * 131
    running.stop(3)


def test_a_recording_names_the_tick_of_a_swap(game):
    recording = game.path / "bug.rec"
    running = lab(game, edition()).start("--paused", "--record", recording)
    watch = Watch(game)
    running.holm("step", 7)
    swap(game, watch, step="2")
    running.holm("step", 2)
    running.stop()
    assert "swapped lab at tick 7" in game.holm("run", "--input", recording).errors


def test_a_recording_of_the_same_builds_plays_without_a_word(game):
    recording = game.path / "bug.rec"
    Played(lab(game, edition()), 5, "--record", recording)
    assert "differently" not in game.holm("run", "--input", recording).errors


def test_a_game_goes_on_in_its_renamed_folder(game):
    files = ["--save", game.path / "slot", "--report", game.path / "status.json"]
    running = lab(game, edition()).start("--paused", "--watch", *files)
    running.wait_for_text("Watching for changes")
    game.path = game.path.rename(game.path.with_name("renamed"))
    running.holm("restart", "lab")
    running.holm("step", 2)
    write_plugin(game, edition(step="10"))
    running.wait_until(
        lambda: running.holm("step", 1) and count(running) > running.status()["tick"]
    )
    last = count(running)
    running.stop()
    assert (game.path / "status.json").exists()
    assert Played(game, 1, "--load", game.path / "slot").count == last + 10
    assert not game.path.with_name("game").exists()


def test_deleting_the_build_folder_stops_neither_swaps_nor_restarts(game):
    running = lab(game, edition()).start("--paused", "--watch")
    running.wait_for_text("Watching for changes")
    shutil.rmtree(game.path / "build")
    running.wait_until((game.path / f"build/running/{running.process.pid}").exists)
    running.wait_until(lambda: list(game.path.glob("build/packages/lab/*/inputs")))
    running.holm("restart", "lab")
    write_plugin(game, edition(step="10"))
    running.wait_for_text("swapped lab")
    running.holm("step", 1)
    assert count(running) == 10
    running.stop()
