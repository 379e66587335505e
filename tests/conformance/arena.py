"""The suite's game in a folder of its own, played through the `holm` command."""

import contextlib
import json
import os
import shutil
from pathlib import Path

from games import Game

from .world import Ending

SUITE = Path(__file__).resolve().parent
SETTINGS = (SUITE / "game.toml").read_text().replace("./cpp", "./conform")

# More than two words of a mask.
BODIES = 150
STEPS = [0.5, -3.0]


class Arena(Game):
    """The game is in `room`/game, and the files of its runs are beside it."""

    def __init__(self, room):
        compiler = {
            "CXX": "ccache " + os.environ.get("CXX", "c++"),
            "CCACHE_BASEDIR": str(room),
            "CCACHE_NOHASHDIR": "1",
        }
        super().__init__(room / "game", os.environ | compiler)
        self.room = room
        self.fuses = room / "fuses"
        self.fuses.mkdir()

    @classmethod
    def of_the_past(cls, room):
        """With the earlier build, which has neither options nor the types of the scenes."""
        arena = cls(room)
        arena.copy(SUITE / "partner", "partner")
        arena.put_package(SUITE / "ancestor")
        arena.write("game.toml", SETTINGS.replace("\nworld =", "\n# world ="))
        arena.holm("build")
        return arena

    def clone(self, room):
        shutil.copytree(self.path, room / "game", symlinks=True)
        return Arena(room)

    def put_package(self, package):
        self.copy(package, "../next")
        with contextlib.suppress(FileNotFoundError):
            (self.path / "conform").rename(self.room / "last")
        (self.room / "next").rename(self.path / "conform")

    def furnish(self):
        """Adds the scenes and the options."""
        for part in ("scenes", "prefabs"):
            self.copy(SUITE / part, part)
        options = {"bodies": BODIES, "steps": STEPS, "fuses": str(self.fuses)}
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in options.items()]
        self.write("game.toml", f"{SETTINGS}\n[options.conform]\n{''.join(lines)}")

    def files(self, script):
        flags = ["--dump", self.room / "dump", "--report", self.room / "report"]
        return [*flags, "--input", self.write("../script", "\n".join(script))] if script else flags

    def ending(self, result):
        dump, report = (json.loads(self.read(f"../{name}")) for name in ("dump", "report"))
        return Ending(dump, report, result)

    def run(self, *flags, script=(), status=0):
        return self.ending(self.holm("run", *flags, *self.files(script), status=status))

    @contextlib.contextmanager
    def live(self, *flags, script=()):
        """A paused game, for as long as the block lasts."""
        try:
            running = self.start("--headless", "--paused", *flags, *self.files(script))
            yield Live(self, running)
        finally:
            self.close()


class Live:
    def __init__(self, arena, running):
        self.arena = arena
        self.running = running
        self.holm = running.holm

    def wait_for(self, condition):
        """Returns the first status that meets the condition."""
        return self.running.wait_until(lambda: condition(now := self.running.status()) and now)

    def wait_for_plugin(self, **expected):
        status = self.wait_for(lambda now: expected.items() <= now["plugins"]["conform"].items())
        return status["plugins"]["conform"]

    def call(self, system, status=0, **fields):
        return self.holm("call", system, json.dumps(fields), "--json", status=status).json()

    def wait_for_end(self):
        return self.arena.ending(self.running.wait())

    def stop(self):
        return self.arena.ending(self.running.stop())
