"""`holm test` runs the files in this folder."""

from holm.testing import TestGame
from plugin import Walker


def test_a_walker_goes_further_at_a_higher_speed():
    with TestGame("walk") as game:
        slow = game.spawn(Walker(speed=1))
        fast = game.spawn(Walker(speed=2))
        game.step(10)
        assert game.get(fast, Walker).distance > game.get(slow, Walker).distance
