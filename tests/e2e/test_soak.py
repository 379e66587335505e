"""The short form of ./dev soak."""

from soaking import ALL, soak_with_everything, soak_with_kills


def test_kills_hangs_swaps_and_saves_leave_no_fault_and_no_leak(built_game):
    [soak] = soak_with_everything(built_game("examples/regatta"), 600, 50, seed=2, deadline="4s")
    assert soak.done.keys() == ALL.keys()


def test_kills_alone_leave_the_hash_as_it_is(built_game):
    soak, _ = soak_with_kills(built_game("examples/regatta"), 600, 50, seed=2)
    assert soak.done["kill"] == 50
