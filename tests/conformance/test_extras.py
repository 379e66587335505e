"""The protocol's optional extras change nothing. A plugin that takes none passes too."""

import os
import random
import re
import signal
import time
from pathlib import Path

import pytest

from fixtures.processes import children_of

from .playthrough import FLAGS, FROZEN, MOVER, SEED, TICKS, order
from .splitmix import Random
from .suite_game import SUITE

IN_A_ROW = ["first", "second", "third", "fourth"]
# With 256 bytes each, they take more than the 1 MiB from which the kernel wants written rows.
TILES = 4800
WAYS = 9


def count(suite_game, *flags, deadline="2m"):
    with suite_game.reduced(IN_A_ROW, [{"Counter": {}}], deadline):
        return suite_game.run(*FLAGS, "--ticks", TICKS, *flags)


def counted_value(first_tick):
    """That of a counter which `third` is the first to see, in that tick; or of the scene's."""
    value = 0
    for tick in range(first_tick, TICKS):
        drawn = (Random.of_run(SEED, "conform.first", tick).next() >> 32) * 100 >> 32
        is_other_alive = first_tick == 0 and tick >= 12
        pulses = {6: 60, 16: 150}.get(tick, 0)
        steps = [(3, drawn), (5, tick), (7, tick + 10 + is_other_alive), (11, pulses)]
        for factor, addend in steps[2 if 0 < first_tick == tick else 0 :]:
            value = (value * factor + addend) % 1000003
    return value


@pytest.fixture(scope="session")
def unbatched(game_with):
    """--verify sends each run whole, alone, and to a new process."""
    return count(game_with(SUITE / "cpp"), "--verify")


def blamed(final):
    return re.findall(r"conform\.(\w+) at tick (\d+) ", final.errors)


def test_consecutive_systems_see_all_that_the_earlier_ones_did(suite_game, unbatched):
    final = count(suite_game)
    old, new = (parts["Counter"] for parts in final.having("Counter").values())
    assert (old["value"], new["value"]) == (counted_value(0), counted_value(21))
    assert (old["made"], old["copied"], old["later"]) == ("second-9", "hello", "third-9third-18")
    assert final[old["other"]] == {"Frozen": {}}
    assert (final.plugin["restarts"], final.hash) == (0, unbatched.hash)


def test_a_crash_among_consecutive_systems_is_blamed_on_its_own(suite_game, unbatched):
    crashes = [("second", "5"), ("third", "9"), ("third", "14"), ("second", "21")]
    for system, tick in crashes:
        (suite_game.fuses / f"{system}-{tick}").touch()
    final = count(suite_game)
    assert blamed(final) == crashes
    assert (final.plugin["restarts"], final.hash) == (len(crashes), unbatched.hash)


def test_a_hang_among_consecutive_systems_is_blamed_on_its_own(suite_game, unbatched):
    (suite_game.fuses / "stall-11").touch()
    final = count(suite_game, deadline="500ms")
    assert blamed(final) == [("second", "11")]
    assert "deadline" in final.errors
    assert (final.plugin["restarts"], final.hash) == (1, unbatched.hash)


def test_no_write_to_a_large_column_is_lost_in_a_crash(suite_game):
    rng = random.Random(SEED)
    expected = [0] * TILES
    script = []
    # Each way has two ticks and then a crash, so that no other way's run can commit its writes.
    # The last pokes are too many to be worth reporting.
    rounds = [(way, 3) for way in range(WAYS)] + [(0, TILES // 16)]
    for nth, (way, pokes) in enumerate(rounds):
        for tick in (2 * nth, 2 * nth + 1):
            for _ in range(pokes):
                entity, other = rng.sample(range(TILES), 2)
                expected[entity] += 1
                expected[other] += 1
                fields = f'"way": {way}, "entity": "{entity}v1", "other": "{other}v1"'
                script.append(f"{tick} send Poke {{{fields}}}")
        (suite_game.fuses / f"third-{2 * nth + 1}").touch()
    tiles = [{"Tile": {}, "Frozen": {}} if nth % 3 else {"Tile": {}} for nth in range(TILES)]
    with suite_game.reduced(["poke", "overwrite", "untyped", "third"], tiles):
        final = suite_game.run(*FLAGS, "--ticks", 2 * len(rounds), script=script)
    assert [final[f"{nth}v1"]["Tile"]["value"] for nth in range(TILES)] == expected
    assert final.plugin["restarts"] == len(rounds)
    assert "undone" not in final.errors


def test_a_system_is_asked_in_turn_by_its_own_plugin_and_by_a_tool(suite_game):
    script = [order(tick, "ask", entity=MOVER, other=FROZEN) for tick in range(4)]
    with suite_game.live(script=script) as game:
        for ticks in (2, 4):
            game.holm("step", 2)
            assert game.call("weigh", entity=MOVER)["answer"]["x"] == 1000 + ticks
        final = game.stop()
    assert final.values("answered") == [(tick, [1000 + tick, 3000]) for tick in range(4)]


def waiting_spare(plugin_pid):
    """The process beside the plugin's that is its spare, if all its threads stay asleep."""
    parent = int(Path(f"/proc/{plugin_pid}/stat").read_text().rpartition(")")[2].split()[1])
    for pid in set(children_of(parent)) - {plugin_pid}:
        try:
            variables = Path(f"/proc/{pid}/environ").read_bytes().split(b"\0")
        except OSError:  # It has ended.
            continue
        if b"HOLM_PACKAGE=conform" in variables and b"HOLM_SPARE=1" in variables:
            before = activity(pid)
            time.sleep(0.1)
            return pid if "S (sleeping)" in before[0] and activity(pid) == before else None
    return None


def activity(pid):
    """Each thread's state, and how often it has been switched out."""
    statuses = (path.read_text() for path in sorted(Path(f"/proc/{pid}/task").glob("*/status")))
    return [" ".join(re.findall(r"(?:State|ctxt_switches):.*", text)) for text in statuses]


def test_a_spare_runs_nothing_of_the_package_until_it_is_needed(suite_game, package, tmp_path):
    starts = tmp_path / "starts"
    starts.touch()
    with suite_game.live(env={"CONFORM_STARTS": str(starts)}) as game:
        game.holm("step", 2)
        pids = [game.wait_for_plugin(state="running")["pid"]]
        if package.parent != SUITE:
            time.sleep(5)
            if not waiting_spare(pids[0]):
                pytest.skip("the plugin has no spare")
        for restarts in (1, 2):
            spare = game.running.wait_until(lambda: waiting_spare(pids[-1]), seconds=60)
            assert starts.read_text().splitlines() == list(map(str, pids))
            os.kill(pids[-1], signal.SIGKILL)
            pids.append(game.wait_for_plugin(restarts=restarts, state="running")["pid"])
            assert pids[-1] == spare
            game.holm("step", 1)
        final = game.stop()
    assert starts.read_text().splitlines() == list(map(str, pids))
    assert final[MOVER]["Position"]["x"] == 1004
