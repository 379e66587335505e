"""The suite's game in a folder of its own, played through the `holm` command."""

import contextlib
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from .world import World

SUITE = Path(__file__).resolve().parent
HOLM = os.environ.get("HOLM", SUITE.parents[1] / "build/bin/holm")
SETTINGS = (SUITE / "game.toml").read_text().replace("./cpp", "./conform")
PATIENCE = 900

# More than two words of a mask.
BODIES = 150
STEPS = [0.5, -3.0]


def wait_until(condition, what):
    end = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < end, f"waited in vain until {what}"
        time.sleep(0.02)
    return result


class Ending(World):
    """All that a finished game leaves."""

    def __init__(self, scene, status, output, errors):
        super().__init__(scene)
        self.hash = status["hash"]
        self.tick = status["tick"]
        self.status = status
        self.plugin = status["plugins"]["conform"]
        self.output = output
        self.errors = errors

    def printed(self, package="conform"):
        prefix = f"[{package}] "
        lines = self.output.splitlines()
        return [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]


class Arena:
    def __init__(self, folder):
        self.folder = folder
        self.fuses = folder.parent / "fuses"
        self.fuses.mkdir()

    @classmethod
    def of_the_past(cls, folder):
        """With the earlier build, which has neither options nor the types of the scenes."""
        shutil.copytree(SUITE / "partner", folder / "partner")
        arena = cls(folder)
        arena.put_package(SUITE / "ancestor")
        (folder / "game.toml").write_text(SETTINGS.replace("\nworld =", "\n# world ="))
        arena.holm("build")
        return arena

    def copy(self, folder):
        shutil.copytree(self.folder, folder, symlinks=True)
        return Arena(folder)

    def put_package(self, package):
        place = self.folder / "conform"
        made = shutil.ignore_patterns("build", "target", "__pycache__")
        staged = shutil.copytree(package, self.folder.parent / "staged", ignore=made)
        if place.exists():
            place.rename(self.folder.parent / "replaced")
        staged.rename(place)

    def furnish(self):
        """Adds the scenes and the options."""
        for part in ("scenes", "prefabs"):
            shutil.copytree(SUITE / part, self.folder / part)
        options = {"bodies": BODIES, "steps": STEPS, "fuses": str(self.fuses)}
        lines = [f"{key} = {json.dumps(value)}\n" for key, value in options.items()]
        (self.folder / "game.toml").write_text(f"{SETTINGS}\n[options.conform]\n{''.join(lines)}")

    def command(self, *words):
        return [HOLM, "-C", self.folder, *map(str, words)]

    def holm(self, *words, status=0):
        result = subprocess.run(
            self.command(*words), capture_output=True, text=True, timeout=PATIENCE, check=False
        )
        assert status in (None, result.returncode), result.stderr
        return result

    def ask(self, *words, status=0):
        return json.loads(self.holm(*words, "--json", status=status).stdout)

    def run_words(self, flags, script):
        files = self.folder.parent
        (files / "script").write_text("\n".join(script))
        words = ["run", *flags, "--dump", files / "dump", "--report", files / "report"]
        return words + ["--input", files / "script"] if script else words

    def ending(self, output, errors):
        dump, report = (self.folder.parent / name for name in ("dump", "report"))
        return Ending(json.loads(dump.read_text()), json.loads(report.read_text()), output, errors)

    def play(self, *flags, script=(), status=0):
        result = self.holm(*self.run_words(flags, script), status=status)
        return self.ending(result.stdout, result.stderr)

    @contextlib.contextmanager
    def live(self, *flags, script=()):
        """A paused game, for as long as the block lasts."""
        game = Live(self, self.run_words(("--headless", "--paused", *flags), script))
        try:
            game.wait_until_ready()
            yield game
        finally:
            game.process.terminate()
            game.process.wait(PATIENCE)


class Live:
    def __init__(self, arena, words):
        self.arena = arena
        self.output, self.errors = (arena.folder.parent / name for name in ("output", "errors"))
        with self.output.open("w") as output, self.errors.open("w") as errors:
            self.process = subprocess.Popen(arena.command(*words), stdout=output, stderr=errors)

    def wait_for(self, condition, what):
        """Returns the first status that meets the condition."""

        def look():
            assert self.process.poll() is None, self.errors.read_text()
            result = self.arena.holm("status", "--json", status=None)
            status = result.returncode == 0 and json.loads(result.stdout)
            return status and condition(status) and status

        return wait_until(look, what)

    def wait_until_ready(self):
        def is_ready(status):
            return all(plugin["state"] == "running" for plugin in status["plugins"].values())

        return self.wait_for(is_ready, "the plugins run")

    def world(self):
        return World(self.arena.ask("query"))

    def call(self, system, status=0, **fields):
        return self.arena.ask("call", system, json.dumps(fields), status=status)

    def wait_for_end(self):
        assert self.process.wait(PATIENCE) == 0, self.errors.read_text()
        return self.arena.ending(self.output.read_text(), self.errors.read_text())

    def stop(self):
        self.arena.holm("stop")
        return self.wait_for_end()
