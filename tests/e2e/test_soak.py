"""The short form of ./dev soak."""

from soaking import WEIGHTS, soak


def test_accidents_leave_the_hash_as_it_is_and_no_leak(built_game):
    troubled, _ = soak(built_game("examples/regatta"), 600, 50, seed=2, deadline=2)
    assert troubled.done.keys() == WEIGHTS.keys()
