"""The soak: examples/regatta, with its three languages, under random misfortunes."""

import os
import random
import signal
from collections import Counter, defaultdict
from pathlib import Path

from holm import control

from probes import children_of

# Python takes ten times as long to start again.
VICTIMS = {"hull": 9, "course": 9, "wind": 2}
ALL = {"kill": 75, "save": 15, "swap": 6, "hang": 4}
KILLS = {"kill": 1}
SLACK = {"descriptors": 8, "mappings": 40, "threads": 3, "MiB": 8}


def usage(pid):
    proc = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (proc / "status").read_text().splitlines())
    return {
        "descriptors": len(list((proc / "fd").iterdir())),
        "mappings": len((proc / "maps").read_text().splitlines()),
        "threads": int(status["Threads"]),
        "MiB": int(status["VmRSS"].split()[0]) / 1024,
    }


class Soak:
    def __init__(self, game, deadline):
        self.folder, self.done = game, Counter()
        self.readings = defaultdict(list)  # By process and measure.
        self.settings = game.read("game.toml")
        faults = f'[faults]\ndeadline = "{deadline}"\nstartup = "300s"\n'
        game.write("game.toml", self.settings + faults)
        self.run = game.start("--paused", "--watch")
        self.game = control.attach(game.path)
        self.game.step()
        self.run.wait_for_text("Watching for changes")
        pid = self.run.process.pid
        kernel, watch = children_of(pid)
        self.pids = {"run": pid, "kernel": kernel, "watch": watch}

    def read_usage(self, *plugins):
        for process, pid in (self.pids | {name: self.plugin(name).pid for name in plugins}).items():
            for measure, value in usage(pid).items():
                self.readings[process, measure].append(value)

    def plugin(self, name):
        return self.game.status().plugins[name]

    def signal(self, name, number):
        """Returns once a new process has answered a run."""
        pid = self.run.wait_until(lambda: self.plugin(name).pid)
        os.kill(pid, number)
        self.run.wait_until(
            lambda: (now := self.plugin(name)).pid != pid and now.state == "running"
        )
        tick = self.game.status().tick
        self.run.wait_until(lambda: self.game.status().tick > tick + 1)

    def kill(self, name):
        self.signal(name, signal.SIGKILL)

    def hang(self, name):
        self.signal(name, signal.SIGSTOP)

    def save(self, _):
        self.game.save(self.folder.path / "soak.save")

    def swap(self, name):
        before = self.plugin(name).swaps
        source, mark = {
            "hull": ("hull.cpp", "//"),
            "course": ("src/main.rs", "//"),
            "wind": ("plugin.py", "#"),
        }[name]
        file = f"plugins/{name}/{source}"
        text = self.folder.read(file).split(f"{mark} Build ")[0]
        self.folder.write(file, f"{text}{mark} Build {before % 2}\n")
        self.run.wait_until(lambda: self.plugin(name).swaps > before)

    def play(self, ticks, misfortunes, weights, seed):
        """Each misfortune strikes while the game runs. It ends after at least `ticks`."""
        chance = random.Random(seed)
        self.game.resume(speed=4)
        for n in range(misfortunes):
            [kind] = chance.choices(list(weights), weights.values())
            [name] = chance.choices(list(VICTIMS), VICTIMS.values())
            getattr(self, kind)(name)
            self.done[kind] += 1
            if (n + 1) % (misfortunes // 10) == 0:
                self.read_usage()
        self.game.step(max(1, ticks - self.game.pause()))

    def play_in_peace(self, ticks):
        """Here the plugins live long enough to show a leak of their own."""
        for tenth in range(1, 11):
            self.game.step(ticks * tenth // 10 - self.game.status().tick)
            self.read_usage(*VICTIMS)

    def end_unharmed(self):
        """Only a hang has cost a run, and the second half has taken no more than the first."""
        self.status = self.game.status()
        plugins = self.status.plugins.values()
        assert {each.state for each in plugins} == {"running"}
        assert sum(each.skipped_runs for each in plugins) == self.done["hang"]
        assert sum(each.restarts for each in plugins) == self.done["hang"] + self.done["kill"]
        assert sum(each.swaps for each in plugins) == self.done["swap"]
        for (process, measure), values in self.readings.items():
            assert min(values[-2:]) <= max(values[:5]) + SLACK[measure], (process, measure, values)
        self.run.stop(3 if self.done["hang"] else 0)
        self.folder.write("game.toml", self.settings)


def soak_with_everything(game, ticks, misfortunes, seed, deadline):
    soak = Soak(game, deadline)
    soak.play(ticks, misfortunes, ALL, seed)
    soak.end_unharmed()
    game.holm("run", "--load", game.path / "soak.save", "--ticks", 1)
    return [soak]


def soak_with_kills(game, ticks, misfortunes, seed):
    """Gives the soak, and the same game in peace."""
    soak = Soak(game, "300s")
    soak.play(ticks, misfortunes, KILLS, seed)
    soak.end_unharmed()
    peace = Soak(game, "300s")
    peace.play_in_peace(soak.status.tick)
    peace.end_unharmed()
    assert soak.status.hash == peace.status.hash
    return [soak, peace]
