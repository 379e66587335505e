"""For a package's unit tests, which `holm test` runs with pytest."""

from holm.control import GameError
from holm.testing.game import TestGame

__all__ = ["GameError", "TestGame"]
