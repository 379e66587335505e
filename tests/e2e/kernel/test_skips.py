"""A run that fails loses no more than it must, and does nothing twice: docs/faults.md."""

import random

import pytest

from fixtures.fault_injection import Played, lab

POISONED = """
    @holm.event
    class Letter:
        number: int = 0

    @holm.resource
    class Read:
        numbers: list[int] = ()

    @holm.system(writes=[Letter], stage="input")
    def send(ctx):
        if ctx.tick < 2:
            ctx.send([Letter(100 * ctx.tick + n) for n in range(100)])

    @holm.on(Letter, writes=[Read])
    def read(ctx, letter):
        ctx.resource(Read)["numbers"] += (letter.number,)
        assert letter.number not in {poison}
"""


@pytest.mark.parametrize("poison", [[0], [99, 100], random.Random(1).sample(range(200), 3)])
def test_only_the_events_that_fail_are_lost_and_each_is_named(game, poison):
    played = Played(lab(game, POISONED.format(poison=poison)), 4, status=3)
    assert played.resources["lab.Read"]["numbers"] == [n for n in range(200) if n not in poison]
    assert played.plugin["state"] != "quarantined"
    for number in poison:
        assert f"lab.Letter {{number: {number}}}" in played.errors


def test_events_wait_when_the_system_fails_without_them_too(game):
    source = """
        @holm.event
        class Letter:
            pass

        @holm.system(writes=[Letter], stage="input")
        def send(ctx):
            ctx.send(Letter())

        @holm.system(reads=[Letter], writes=[Tally])
        def read(ctx):
            assert ctx.tick != 1
            ctx.resource(Tally)["count"] += len(ctx.events(Letter))
    """
    assert Played(lab(game, source), 4, status=3).count == 4


def test_marks_wait_for_the_run_after_a_skipped_one(game):
    source = """
        @holm.component
        class Mark:
            value: int = 0

        @holm.system(writes=[Mark], commands=True, stage="input")
        def stir(ctx):
            if ctx.tick == 0:
                ctx.commands.spawn_batch(2, Mark)
            if ctx.tick == 2:
                first, second = ctx.query(Mark).entities()
                ctx.get(Mark, first)["value"] = 1
                ctx.commands.remove(second, Mark)
                ctx.commands.spawn(Mark())

        @holm.system(reads=[holm.Added(Mark), holm.Changed(Mark), holm.Removed(Mark)],
                     stage="cleanup")
        def watch(ctx):
            assert ctx.tick != 2
            added, changed = (ctx.query(term(Mark)).count() for term in (holm.Added, holm.Changed))
            print("seen", ctx.tick, added, changed, len(ctx.removed(Mark)), flush=True)
    """
    output = Played(lab(game, source), 5, status=3).output
    assert "seen 3 1 2 1" in output
    assert "seen 4 0 0 0" in output


@pytest.mark.parametrize("failure, status, expected", [('once("failed")', 0, 1), ("True", 3, 0)])
def test_a_runs_posts_land_only_if_it_succeeds(game, failure, status, expected):
    source = f"""
        @holm.event
        class Letter:
            pass

        @holm.system()
        def send(ctx):
            if ctx.tick == 1:
                holm.post(Letter())
                assert not {failure}

        @holm.on(Letter, writes=[Tally])
        def read(ctx, letter):
            ctx.resource(Tally)["count"] += 1
    """
    assert Played(lab(game, source), 20, status=status).count == expected


def test_a_stray_write_to_a_siblings_column_is_undone_with_or_without_a_crash(game):
    source = """
        import ctypes

        @holm.component
        class Gold:
            coins: int = 7

        address = None

        @holm.start
        def begin(ctx):
            ctx.commands.spawn(Gold())

        @holm.system(tick=holm.Fixed(), writes=[Gold], when=[holm.Is(Tally, "count", 0)],
                     stage="input")
        def own(ctx):
            global address
            for gold in ctx.query(Gold):
                address = gold.ctypes.data

        @holm.system(writes=[Tally])
        def stray(ctx):
            ctx.resource(Tally)["count"] += 1
            if ctx.tick == 2:
                ctypes.c_int64.from_address(address).value = 1000
            if ctx.tick == 4 and "CRASH" in os.environ and once("crashed"):
                os._exit(1)
    """
    calm = Played(lab(game, source), 6, status=None)
    crashed = Played(game, 6, status=None, env={"CRASH": "1"})
    assert (calm.plugin["restarts"], crashed.plugin["restarts"]) == (0, 1)
    assert calm.entities == [{"lab.Gold": {"coins": 7}}]
    assert calm.hash == crashed.hash
    assert "lab.stray at tick 2 writes to lab.Gold" in calm.errors


@pytest.mark.parametrize("writes, coins", [("", 7), ("Gold", 1000)])
def test_removing_and_adding_replaces_a_value_only_with_write_access(game, writes, coins):
    source = f"""
        @holm.component
        class Gold:
            coins: int = 7

        @holm.system(reads=[Gold], writes=[{writes}], commands=True)
        def forge(ctx):
            for entity in ctx.query(Gold).entities():
                ctx.commands.remove(entity, Gold)
                ctx.commands.add(entity, Gold(1000))
    """
    played = Played(lab(game, source, [{"components": {"lab.Gold": {}}}]), 1, status=None)
    assert played.entities == [{"lab.Gold": {"coins": coins}}]
