"""The game in inn/, steered tick by tick."""

import contextlib
import os
import signal
from types import SimpleNamespace

from holm import control

from games import wait_until


def effect(kind, **fields):
    return {
        "kind": kind,
        "fields": [
            {"name": name, "text" if isinstance(value, str) else "number": value}
            for name, value in fields.items()
        ],
    }


def dotted(value):
    """Dicts become objects, also those in a list, which keeps its kind."""
    if isinstance(value, list):
        value[:] = map(dotted, value)
    if isinstance(value, dict):
        return SimpleNamespace(**{key: dotted(each) for key, each in value.items()})
    return value


class Inn:
    """`ann` has 60 coins. `bob` has 3 and a rope."""

    def __init__(self, game, client):
        self.game = game
        self.client = client
        self.ann, self.bob = client.query("Purse").entities.tolist()
        self.outcomes()

    @property
    def log(self):
        return self.game.read("log.txt")

    def wait_for_log(self, text, count=1):
        wait_until(lambda: self.log.count(text) >= count, explain=lambda: self.log)

    def owned(self, player):
        rows = self.client.query("Purse", "Bag")
        row = rows.entities.tolist().index(player)
        return int(rows["Purse"]["coins"][row]), list(rows["Bag"]["items"][row])

    def records(self, resource="content.Items"):
        return list(self.client.resource(resource)["records"])

    def prices(self):
        return {record["id"]: record["price"] for record in self.records()}

    def outcomes(self):
        """The Applied and the Refused since the last call."""
        return tuple(dotted(self.client.events(name).tolist()) for name in ("Applied", "Refused"))

    def apply(self, player, *effects, ticks=1):
        self.client.send("Apply", {"player": player, "effects": effects, "tag": 7})
        self.client.step(ticks)
        return self.outcomes()

    def test(self, player, condition):
        return self.client.call("content.test", {"player": player, "condition": condition})

    def kill(self, plugin="content"):
        """Returns once a new process has taken its place."""
        old = self.client.status().plugins[plugin].pid
        os.kill(old, signal.SIGKILL)

        def is_back():
            now = self.client.status().plugins[plugin]
            return now.pid not in (0, old) and now.state == "running"

        wait_until(is_back)


@contextlib.contextmanager
def open_inn(game, *flags):
    with (
        (game.path / "log.txt").open("w") as log,
        control.start(game.path, flags=[str(flag) for flag in flags], output=log) as client,
    ):
        yield Inn(game, client)
