"""Starts a game, or finds a running one, and steers it. docs/control.md is the manual."""

from holm.control.channel import GameEnded, GameError
from holm.control.game import Game, Refused
from holm.control.launch import StartedGame, attach, start
from holm.control.rows import Rows
from holm.control.status import PluginStatus, Status

__all__ = [
    "Game",
    "GameEnded",
    "GameError",
    "PluginStatus",
    "Refused",
    "Rows",
    "StartedGame",
    "Status",
    "attach",
    "start",
]
