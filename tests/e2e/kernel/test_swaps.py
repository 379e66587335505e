"""What a swap promises, in every language, through `holm watch`."""

import os
import shutil
from pathlib import Path

import pytest

from fixtures.probes import LANGUAGES, Field, Probe, Watch, marks
from fixtures.processes import children_of


@pytest.fixture(params=LANGUAGES)
def probe(request, game):
    return Probe(game, request.param)


def test_fields_migrate_by_name_or_the_old_build_goes_on(game, probe):
    running = game.start()
    watch = Watch(game)
    (entity,) = running.holm("query", "--json").json()["entities"]
    running.holm("set", entity["id"], "Stats.health", 300)
    running.holm("set", entity["id"], "Stats.speed", 2.5)
    running.holm("save", game.path / "old.save")

    def stats():
        return running.query("Stats")[0]["probe.Stats"]

    # Added, reordered, widened and renamed, all at once.
    armour, life = Field("armour", "i16", 7), Field("life", "i32", formerly="health")
    probe.save(2, [Field("speed", "f32"), armour, life])
    assert watch.next("accepted")["migrated"] == ["probe.Stats"]
    assert stats() == {"speed": 2.5, "armour": 7, "life": 300}

    retyped = [Field("speed", "i32"), armour, life]  # Of the same size.
    probe.save(3, retyped)
    assert "speed" in watch.next("refused")["message"]
    running.wait_for_ticks()
    assert (marks(running)["ticked"], stats()["speed"]) == (2, 2.5)

    probe.save(4, retyped, migrates=True)
    watch.next("accepted")
    assert stats() == {"speed": 77, "armour": 7, "life": 300}
    assert (marks(running)["ticked"], running.plugin("probe")["swaps"]) == (4, 2)
    running.stop()

    _, (loaded,) = game.play(0, "--load", game.path / "old.save")
    assert loaded["probe.Stats"] == {"speed": 77, "armour": 7, "life": 300}


def test_the_old_build_keeps_ticking_until_a_good_one_comes(game, probe):
    running = game.start()
    watch = Watch(game)

    def assert_old_build_ticks():
        running.wait_for_ticks(2)
        assert marks(running)["ticked"] == 1
        assert running.query("Stats") == [{"probe.Stats": {"health": 0, "speed": 0}}]

    before = running.plugin("probe")
    probe.save("2 +* 2")
    assert os.path.basename(probe.file) in watch.next("failed")["message"]
    assert os.path.basename(probe.file) in watch.process.errors
    assert_old_build_ticks()

    probe.save(2, dies="opening")
    assert "does not start" in watch.next("failed")["message"]
    assert_old_build_ticks()
    assert running.plugin("probe") == before

    probe.save(2, [Field("speed", "f64"), Field("health", "i32")], dies="ticking")
    watch.next("refused")
    assert_old_build_ticks()

    probe.save(2)
    assert watch.next("accepted")["swapped"] == ["probe"]
    assert (marks(running)["ticked"], running.plugin("probe")["swaps"]) == (2, 1)
    running.stop()


def test_a_half_written_program_and_then_the_whole_one_swap_once(game, probe):
    if probe.file.endswith(".py"):
        target = game.path / probe.file
        whole = probe.source(2).encode()
        part = whole.index(b"Every(") + 6
    else:
        programs = []
        for edition in [1, 2]:
            probe.save(edition)
            game.holm("install")
            programs.append((game.path / "build/installed/probe/probe").read_bytes())
        shutil.rmtree(game.path / "plugins")
        game.add_package("probe", manifest="run = ['./program']")
        target = game.path / "plugins/probe/program"
        target.write_bytes(programs[0])
        target.chmod(0o755)
        whole, part = programs[1], 5000
    running = game.start()
    watch = Watch(game)

    target.write_bytes(whole[:part])
    watch.next("failed")
    with target.open("ab") as file:
        file.write(whole[part:])
    watch.next("accepted")
    running.wait_for_ticks(30)
    assert (marks(running)["ticked"], running.plugin("probe")["swaps"]) == (2, 1)


def test_dormant_systems_wake_with_the_new_code(game, probe):
    running = game.start("--paused")
    watch = Watch(game)
    running.holm("step", 90)
    running.holm("call", "probe.poke")
    assert marks(running) == {"ticked": 1, "dozed": 1, "poked": 1}

    probe.save(2)
    watch.next("accepted")
    running.holm("step", 1)
    assert marks(running) == {"ticked": 2, "dozed": 1, "poked": 1}
    running.holm("step", 40)
    running.holm("call", "probe.poke")
    assert marks(running) == {"ticked": 2, "dozed": 2, "poked": 2}


def holdings_of(pid):
    mappings = Path(f"/proc/{pid}/maps").read_text().count("memfd:")
    return len(os.listdir(f"/proc/{pid}/fd")), mappings, len(children_of(pid))


def test_a_hundred_swaps_and_restarts_leak_nothing(game, probe):
    # A spare comes and goes on its own time. The soak has them.
    game.write("game.toml", game.read("game.toml").replace("[faults]", "[faults]\nspares = false"))
    running = game.start()
    watch = Watch(game)
    (kernel,) = children_of(running.process.pid)
    holders = [kernel, watch.process.process.pid]
    plugins = set()

    def swap(count):
        for number in range(count):
            probe.save(2 - number % 2)
            assert watch.next("accepted")["swapped"] == ["probe"]
            if number % 5 == 0:
                plugins.add(running.holm("restart", "probe", "--json").json()["pid"])

    swap(2)
    early = [holdings_of(pid) for pid in holders]
    early[1] = [count + 3 for count in early[1]]  # It may not have started its standby yet.
    swap(98)

    def holds_no_more():
        now = [holdings_of(pid) for pid in holders]
        return all(a <= b for i in [0, 1] for a, b in zip(now[i], early[i], strict=True))

    running.wait_until(
        holds_no_more, 60, lambda: f"{early} became {list(map(holdings_of, holders))}"
    )
    assert not any(Path(f"/proc/{pid}").exists() for pid in plugins)
    status = running.status()
    assert status["entities"] == 1, "start ran once"
    assert [status["plugins"]["probe"][key] for key in ["swaps", "restarts"]] == [100, 21]
    assert watch.process.errors.count("Building") == 1
