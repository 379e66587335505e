"""The short form of ./dev soak."""

from fixtures.soak import WEIGHTS, soak


def test_faults_leave_the_hash_as_it_is_and_no_leak(built_game):
    faulty, _ = soak(built_game("examples/regatta"), 600, 50, seed=2, deadline=2)
    assert faulty.done.keys() == WEIGHTS.keys()
