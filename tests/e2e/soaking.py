"""The soak: examples/regatta, with its three languages, under random misfortunes."""

import os
import random
import signal
from collections import Counter
from pathlib import Path

from holm import control

# Python takes ten times as long to start again.
VICTIMS = {"hull": 9, "course": 9, "wind": 2}
ALL = {"kill": 75, "save": 15, "swap": 6, "hang": 4}
KILLS = {"kill": 1}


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
        self.folder, self.deadline, self.done, self.usages = game, deadline, Counter(), []
        self.settings = game.read("game.toml")
        self.configure()
        self.run = game.start("--paused", "--watch")
        self.game = control.attach(game.path)
        self.game.step()
        pid = self.game.status().plugins["hull"].pid
        self.kernel = int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])

    def configure(self):
        faults = f'[faults]\ndeadline = "{self.deadline}"\nstartup = "300s"\n'
        self.folder.write("game.toml", self.settings + faults)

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
        """Each misfortune strikes while the game runs. Gives the status after at least `ticks`."""
        chance = random.Random(seed)
        self.game.resume(speed=4)
        for n in range(misfortunes):
            [kind] = chance.choices(list(weights), weights.values())
            [name] = chance.choices(list(VICTIMS), VICTIMS.values())
            getattr(self, kind)(name)
            self.done[kind] += 1
            if (n + 1) % (misfortunes // 10) == 0:
                self.usages.append(usage(self.kernel))
        self.game.step(max(1, ticks - self.game.pause()))
        return self.game.status()

    def assert_unharmed(self, status):
        """Only a hang costs a run, and the second half takes no more than the first."""
        plugins = status.plugins.values()
        assert {each.state for each in plugins} == {"running"}
        assert sum(each.skipped_runs for each in plugins) == self.done["hang"]
        assert sum(each.restarts for each in plugins) == self.done["hang"] + self.done["kill"]
        assert sum(each.swaps for each in plugins) == self.done["swap"]
        for measure, slack in {"descriptors": 8, "mappings": 40, "threads": 3, "MiB": 8}.items():
            early = max(each[measure] for each in self.usages[:5])
            late = min(each[measure] for each in self.usages[-2:])
            assert late <= early + slack, f"{measure}: {[each[measure] for each in self.usages]}"
        self.run.stop(3 if self.done["hang"] else 0)


def soak_with_everything(game, ticks, misfortunes, seed, deadline):
    soak = Soak(game, deadline)
    status = soak.play(ticks, misfortunes, ALL, seed)
    soak.assert_unharmed(status)
    game.write("game.toml", soak.settings)
    game.holm("run", "--load", game.path / "soak.save", "--ticks", 1)
    return soak, status


def soak_with_kills(game, ticks, misfortunes, seed):
    soak = Soak(game, "300s")
    status = soak.play(ticks, misfortunes, KILLS, seed)
    soak.assert_unharmed(status)
    undisturbed, _ = game.play(status.tick)
    assert status.hash == undisturbed["hash"]
    return soak, status
