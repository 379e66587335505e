"""What `holm watch` notices, and what it makes of it. Python plugins keep the builds short."""

import json
import os
import signal
import time
from pathlib import Path

import pytest

from fixtures.package_sources import register
from fixtures.probes import Field, Probe, Watch, marks, save
from fixtures.processes import children_of
from fixtures.waiting import wait_until

ECHO = """
    #include <cstdint>
    #include <deps/probe.hpp>
    #include <holm/holm.hpp>

    struct Options { std::int32_t factor = 1; };
    HOLM_OPTIONS(Options, factor);
    struct Echo { std::int32_t value = 0; };
    HOLM_RESOURCE(Echo, value);

    HOLM_PLUGIN(plugin) {
      using deps::probe::Stats;
      const int factor = plugin.options<Options>().factor;
      plugin.system("echo", [=](holm::Query<const Stats> all, holm::Resource<Echo> echo) {
        all.each([&](const Stats& stats) { echo->value = (stats.health + 1) * factor; });
      });
    }
"""


@pytest.fixture
def probe(game):
    return Probe(game, "python")


def echo_of(running):
    return running.holm("query", "--json", "Echo").json()["resources"]["echo.Echo"]["value"]


def edit(game, file, old, new):
    assert old in game.read(file)
    save(game, file, game.read(file).replace(old, new))


def test_run_watch_follows_every_way_of_saving(game, probe):
    running = game.start("--watch")
    running.wait_for_text("Watching for changes")
    path = game.path / probe.file

    def expect(edition, swaps):
        running.wait_for_text("swapped probe", swaps)
        running.wait_for_ticks(10)
        assert (marks(running)["ticked"], running.plugin("probe")["swaps"]) == (edition, swaps)

    # In place, at the same size and with the old time stamp.
    old = path.stat()
    game.write(probe.file, probe.source(2))
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    expect(2, 1)

    # As Vim does, beside what it and Emacs leave lying about.
    for litter in [".plugin.py.swp", "#plugin.py#"]:
        game.write(f"plugins/probe/{litter}", "")
    path.rename(path.with_name("plugin.py~"))
    game.write(probe.file, probe.source(3))
    expect(3, 2)

    # Slowly, so that a part is a whole plugin for a while.
    with path.open("w") as file:
        print(probe.source("EDITION"), "EDITION = 4", sep="\n", file=file, flush=True)
        time.sleep(0.3)
        print("EDITION = 5", file=file)
    expect(5, 3)

    # The whole folder, as a change of branch may.
    game.copy(path.parent, "next")
    game.write("next/plugin.py", probe.source(6))
    path.parent.rename(game.path / "last")
    (game.path / "next").rename(path.parent)
    expect(6, 4)

    for edition in range(7, 57):
        probe.save(edition)
        time.sleep(0.005)
    running.wait_until(lambda: marks(running)["ticked"] == 56)
    assert running.plugin("probe")["swaps"] < 30
    running.stop()


def test_a_package_comes_and_goes_and_takes_new_options(game, probe):
    running = game.start()
    watch = Watch(game)
    pid = running.plugin("probe")["pid"]

    game.write("echo/manifest.toml", "name = 'echo'\ndeps.probe = '*'")
    game.write("echo/echo.cpp", ECHO)
    edit(game, "game.toml", '"plugins/*"', '"plugins/*", "./echo"')
    assert watch.next("accepted")["added"] == ["echo"]
    assert echo_of(running) == 1

    edit(game, "game.toml", "[faults]", "[options.echo]\nfactor = 5\n[faults]")
    assert watch.next("accepted")["swapped"] == ["echo"]
    assert echo_of(running) == 5
    assert watch.process.errors.count("Building echo") == 1

    edit(game, "game.toml", "factor", "fact0r")
    assert 'did you mean "factor"?' in watch.next("failed")["message"]

    save(
        game,
        "game.toml",
        game.read("game.toml").replace(', "./echo"', "").replace("[options.echo]\nfact0r = 5", ""),
    )
    assert watch.next("accepted")["removed"] == ["echo"]
    assert {name: each["pid"] for name, each in running.status()["plugins"].items()} == {
        "probe": pid
    }
    running.stop()


def test_dependents_swap_in_the_same_step_or_nothing_does(game, probe):
    game.add_package("echo", {"echo.cpp": ECHO}, deps=["probe"])
    running = game.start()
    watch = Watch(game)

    probe.save(2)
    assert watch.next("accepted")["swapped"] == ["probe"]
    before = running.status()["plugins"]

    renamed = [Field("speed", "f32"), Field("life", "i32", formerly="health")]
    probe.save(3, renamed)
    assert "plugins/echo/echo.cpp:" in watch.next("failed")["message"]
    running.wait_for_ticks()
    assert (marks(running)["ticked"], running.status()["plugins"]) == (2, before)

    edit(game, "plugins/echo/echo.cpp", "stats.health + 1", "stats.life + 8")
    assert watch.next("accepted")["swapped"] == ["probe", "echo"]
    assert (marks(running)["ticked"], echo_of(running)) == (3, 8)


def test_a_header_outside_the_package_counts(game):
    game.write("../rules/edition.hpp", "constexpr int kEdition = 1;")
    probe = Probe(game, "cpp")
    save(game, probe.file, '#include "../../../rules/edition.hpp"' + probe.source("kEdition"))
    running = game.start()
    watch = Watch(game)
    for text, result in [("= ;", "failed"), ("= 2;", "accepted")]:
        save(game, "../rules/edition.hpp", f"constexpr int kEdition {text}")
        watch.next(result)
    assert marks(running)["ticked"] == 2


def test_add_and_update_reach_the_running_game(game, probe):
    source = probe.source
    (game.path / "plugins").rename(game.path / "unused")
    game.configure(plugins=[])
    running = game.start()
    watch = Watch(game)
    edit(game, "game.toml", "[]", '["probe"]')
    assert 'no package "probe"' in watch.next("failed")["message"]
    register(game, "probe", "1.0.0", {"plugin.py": source(1)})
    assert watch.next("accepted")["added"] == ["probe"]
    register(game, "probe", "1.1.0", {"plugin.py": source(2)})
    game.holm("update")
    assert watch.next("accepted")["swapped"] == ["probe"]
    assert marks(running)["ticked"] == 2


def test_scenes_follow_for_the_next_reset_and_never_hold_up_a_swap(game, probe):
    game.configure(entities=[{"components": {"Stats": {"health": 5}}}])
    running = game.start()
    watch = Watch(game)

    def lives_after_reset():
        running.holm("reset")
        return [entity["probe.Stats"]["life"] for entity in running.query("Stats")]

    probe.save(2, [Field("life", "i16", formerly="health"), Field("speed", "f32")])
    watch.next("accepted")
    assert 'scenes/start.json:1: probe.Stats has no field "health"' in watch.process.errors
    assert lives_after_reset() == [5, 0]

    save(
        game,
        "scenes/start.json",
        json.dumps({"entities": [{"components": {"Stats": {"life": 6}}}]}),
    )
    running.wait_until(lambda: lives_after_reset() == [6, 0])


def test_watch_builds_without_a_game_and_serves_every_run_that_comes(game, probe):
    game.write("game.toml", "name = ")
    watch = Watch(game)
    assert "game.toml:1: " in watch.process.errors
    game.configure()
    watch.process.wait_for_text('"result": "built"')

    runs = [game.start(), game.start()]
    probe.save(2)
    assert {watch.next("accepted")["pid"] for _ in runs} == {run.process.pid for run in runs}

    of_one = Watch(game, "--pid", runs[0].process.pid)
    runs[0].stop()
    of_one.process.wait()


def test_a_standby_hears_the_declarations_and_may_die_meanwhile(game, probe):
    running = game.start()
    watch = Watch(game)

    def standby():
        return watch.process.wait_until(lambda: children_of(watch.process.process.pid))[0]

    def importers_of(edition):
        note = f"print(os.getpid(), file=open('{edition}.pids', 'a'), flush=True)"
        save(game, probe.file, probe.source(edition) + note)
        watch.next("accepted")
        return [int(pid) for pid in game.read(f"{edition}.pids").split()]

    waiting = standby()
    assert importers_of(2) == [waiting, running.plugin("probe")["pid"]]
    os.kill(standby(), signal.SIGKILL)
    assert len(importers_of(3)) == 2
    assert marks(running)["ticked"] == 3


def test_a_watch_that_starts_late_catches_up(game, probe):
    running = game.start()
    probe.save(2)
    Watch(game)
    assert marks(running)["ticked"] == 2


def test_the_end_of_a_run_ends_the_build_that_it_began(game, probe):
    running = game.start("--watch")
    running.wait_for_text("Watching for changes")
    note = game.path / "pid"
    build = ["sh", "-c", 'echo $$ > "$0~"; mv "$0~" "$0"; exec sleep 900', str(note)]
    game.add_package("slow", manifest=f"build = {json.dumps(build)}\nrun = ['true']")
    running.wait_until(note.exists)
    running.process.send_signal(signal.SIGINT)
    running.wait()

    def has_ended():
        try:
            return " Z " in Path(f"/proc/{int(note.read_text())}/stat").read_text()
        except (FileNotFoundError, ProcessLookupError):
            return True

    wait_until(has_ended, 60)
