"""The suite's game in a folder of its own, played through the `holm` command."""

import contextlib
import functools
import json
import os
import shutil
from pathlib import Path

from fixtures.games import Game

from .world import FinalState

SUITE = Path(__file__).resolve().parent
SETTINGS = (SUITE / "game.toml").read_text().replace("./cpp", "./conform")

# More than two words of a mask.
BODIES = 150
STEPS = [0.5, -3.0]


class SuiteGame(Game):
    """The game is in `workspace`/game, and the files of its runs are beside it."""

    def __init__(self, workspace):
        compiler = {
            "CXX": "ccache " + os.environ.get("CXX", "c++"),
            "CCACHE_BASEDIR": str(workspace),
            "CCACHE_NOHASHDIR": "1",
        }
        home = {"XDG_DATA_HOME": str(workspace / "data")}
        super().__init__(workspace / "game", os.environ | compiler | home)
        self.workspace = workspace
        self.fuses = workspace / "fuses"
        self.fuses.mkdir()

    @classmethod
    def with_earlier_build(cls, workspace):
        """With the earlier build, which has neither options nor the types of the scenes."""
        suite_game = cls(workspace)
        suite_game.copy(SUITE / "partner", "partner")
        suite_game.put_package(SUITE / "ancestor")
        suite_game.write("game.toml", SETTINGS.replace("\nworld =", "\n# world ="))
        suite_game.holm("build")
        return suite_game

    def clone(self, workspace):
        shutil.copytree(self.path, workspace / "game", symlinks=True)
        return SuiteGame(workspace)

    def put_package(self, package):
        self.copy(package, "../next")
        with contextlib.suppress(FileNotFoundError):
            (self.path / "conform").rename(self.workspace / "last")
        (self.workspace / "next").rename(self.path / "conform")

    def add_scenes_and_options(self):
        """Adds the scenes and the options."""
        for part in ("scenes", "prefabs"):
            self.copy(SUITE / part, part)
        options = {"bodies": BODIES, "steps": STEPS, "fuses": str(self.fuses)}
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in options.items()]
        self.write("game.toml", f"{SETTINGS}\n[options.conform]\n{''.join(lines)}")

    @contextlib.contextmanager
    def reduced(self, systems, entities, deadline="2m"):
        """For as long as the block lasts, a scene of these components, in which only these of the
        plugin's systems run."""
        whole = self.read("game.toml")
        scene = {"entities": [{"components": components} for components in entities]}
        self.write("reduced.json", json.dumps(scene))
        settings = whole.replace("scenes/start.json", "reduced.json")
        settings = settings.replace('deadline = "2m"', f'deadline = "{deadline}"')
        for name in self.timed_systems - {f"conform.{system}" for system in systems}:
            settings += f'[systems."{name}"]\nenabled = false\n'
        self.write("game.toml", settings)
        try:
            yield
        finally:
            self.write("game.toml", whole)

    @functools.cached_property
    def timed_systems(self):
        systems = self.holm("plan", "--json").json()["systems"]
        return {system["name"] for system in systems if system["trigger"] in ("fixed", "frame")}

    def files(self, script):
        flags = ["--dump", self.workspace / "dump", "--report", self.workspace / "report"]
        return [*flags, "--input", self.write("../script", "\n".join(script))] if script else flags

    def final_state(self, result):
        dump, report = (json.loads(self.read(f"../{name}")) for name in ("dump", "report"))
        return FinalState(dump, report, result)

    def run(self, *flags, script=(), status=0):
        return self.final_state(self.holm("run", *flags, *self.files(script), status=status))

    @contextlib.contextmanager
    def live(self, *flags, script=(), env=None):
        """A paused game, for as long as the block lasts."""
        try:
            running = self.start("--headless", "--paused", *flags, *self.files(script), env=env)
            yield LiveGame(self, running)
        finally:
            self.close()


class LiveGame:
    def __init__(self, suite_game, running):
        self.suite_game = suite_game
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
        return self.suite_game.final_state(self.running.wait())

    def stop(self):
        return self.suite_game.final_state(self.running.stop())
