"""Starts a game, or finds a running one, and controls it. docs/control.md is the manual."""

from holm.control.channel import GameEnded, GameError
from holm.control.faults import Quarantined, RunSkipped
from holm.control.game import Game, Refused
from holm.control.launch import StartedGame, attach, start
from holm.control.rows import Rows
from holm.control.status import PluginStatus, Status
from holm.control.values import WrongValue

__all__ = [
    "Game",
    "GameEnded",
    "GameError",
    "PluginStatus",
    "Quarantined",
    "Refused",
    "Rows",
    "RunSkipped",
    "StartedGame",
    "Status",
    "WrongValue",
    "attach",
    "start",
]
