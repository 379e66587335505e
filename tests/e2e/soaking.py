"""The soak: examples/regatta, with its three languages, under random misfortunes."""

import contextlib
import os
import random
import signal
import time
from collections import Counter, defaultdict
from pathlib import Path

import pytest
from accidents import faults, full_disk, suspended, write_plugin
from holm import control

from probes import children_of

# Python takes ten times as long to start again.
VICTIMS = {"hull": 9, "course": 9, "wind": 2}
WEIGHTS = {
    "kill": 60,
    "save": 10,
    "swap": 5,
    "hang": 4,
    "suspend": 4,
    "swap_while_paused": 2,
    "save_slowly": 3,
    "fail_to_save": 3,
    "fill_the_disk": 3,
    "poison": 3,
    "leak": 3,
}

# It leaves the world alone, and has whatever accident a file of that name asks for.
HAZARD = """
    def strikes(name):
        try:
            Path(name).unlink()
        except FileNotFoundError:
            return False
        return True

    @holm.event
    class Letter:
        is_poisoned: bool = False

    @holm.system(tick=holm.Every(0.2), writes=[Letter])
    def lurk(ctx):
        if strikes("poison"):
            ctx.send([Letter(), Letter(True), Letter()])
        if strikes("leak"):
            kept = b"x" * (300 << 20)
            time.sleep(999)

    @holm.on(Letter)
    def read(ctx, letter):
        assert not letter.is_poisoned

    @holm.save
    def save(ctx):
        assert not strikes("fail")
        if strikes("dawdle"):
            time.sleep(float(os.environ["LONGER_THAN_A_RUN"]))
        return b"state"
"""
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
        """The deadline is in seconds."""
        self.folder, self.done, self.delay = game, Counter(), 1.2 * deadline
        self.readings = defaultdict(list)  # By process and measure.
        self.settings = game.read("game.toml")
        write_plugin(game, HAZARD, name="hazard")
        game.write("game.toml", self.settings + faults(deadline=f"{deadline}s", memory="256MiB"))
        self.run = game.start("--paused", "--watch", env={"LONGER_THAN_A_RUN": str(self.delay)})
        self.game = control.attach(game.path, strict=False)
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

    def save_slowly(self, name):
        self.folder.write("dawdle", "")
        self.save(name)

    def save_in_vain(self, accident):
        """`accident` gives a context in which saves fail."""
        slot = self.folder.path / "vain/slot"
        self.game.save(slot)
        good = slot.read_bytes()
        with accident(), pytest.raises(control.GameError):
            self.game.save(slot)
        assert (list(slot.parent.iterdir()), slot.read_bytes()) == ([slot], good)

    def fail_to_save(self, _):
        self.save_in_vain(lambda: contextlib.nullcontext(self.folder.write("fail", "")))

    def fill_the_disk(self, _):
        self.save_in_vain(lambda: full_disk(self.run))

    def suspend(self, _):
        with suspended(self.run):
            time.sleep(self.delay)

    def poison(self, _):
        before = self.plugin("hazard").skipped_runs
        self.folder.write("poison", "")
        self.run.wait_until(lambda: self.plugin("hazard").skipped_runs > before)

    def leak(self, _):
        before = self.run.errors.count("256 MiB")
        self.folder.write("leak", "")
        self.run.wait_for_text("256 MiB", before + 1)

    def swap_while_paused(self, name):
        self.game.pause()
        self.swap(name)
        self.swap(name)
        self.game.resume()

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

    def play(self, ticks, misfortunes, seed):
        """Each kind of misfortune strikes at least once. It ends after at least `ticks`."""
        chance = random.Random(seed)
        self.game.resume(speed=4)
        kinds = [*WEIGHTS, *chance.choices(list(WEIGHTS), WEIGHTS.values(), k=misfortunes)]
        for n, kind in enumerate(chance.sample(kinds[:misfortunes], misfortunes)):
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
        """Only poison has cost anything, and the second half has taken no more than the first."""
        self.status = self.game.status()
        plugins = self.status.plugins.values()
        assert {each.state for each in plugins} == {"running"}
        done, victims = self.done, [self.status.plugins[name] for name in VICTIMS]
        assert sum(each.skipped_runs for each in plugins) == done["poison"] + done["fail_to_save"]
        assert sum(each.restarts for each in victims) == done["hang"] + done["kill"]
        assert sum(each.swaps for each in plugins) == done["swap"] + 2 * done["swap_while_paused"]
        for (process, measure), values in self.readings.items():
            assert min(values[-2:]) <= max(values[:5]) + SLACK[measure], (process, measure, values)
        self.run.stop(3 if done["poison"] else 0)
        self.folder.write("game.toml", self.settings)


def soak(game, ticks, misfortunes, seed, deadline):
    """Gives the soak, and the same game in peace."""
    troubled = Soak(game, deadline)
    troubled.play(ticks, misfortunes, seed)
    troubled.end_unharmed()
    game.holm("run", "--load", game.path / "soak.save", "--ticks", 1)
    peace = Soak(game, 300)
    peace.play_in_peace(troubled.status.tick)
    peace.end_unharmed()
    assert troubled.status.hash == peace.status.hash
    return [troubled, peace]
