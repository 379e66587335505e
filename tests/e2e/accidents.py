"""Small games in Python, into which a test can bring an accident through the game's folder."""

import contextlib
import json
import os
import resource
import signal
import textwrap
from pathlib import Path

from probes import children_of, save

PRELUDE = '''
import os
import time
from pathlib import Path

import holm

def once(name):
    """True only the first time, over all processes."""
    try:
        Path(name).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True

def wait_for(name):
    print("waiting for", name, flush=True)
    while not Path(name).exists():
        time.sleep(0.01)

@holm.resource
class Tally:
    count: int = 0
'''


def faults(**settings):
    settings = {"deadline": "300s", "startup": "300s"} | settings
    return "[faults]\n" + "".join(f'{key} = "{value}"\n' for key, value in settings.items())


def write_plugin(game, source, name="lab", manifest=""):
    """The source follows PRELUDE."""
    if not (game.path / f"plugins/{name}").exists():
        game.add_package(name, manifest=manifest)
    save(game, f"plugins/{name}/plugin.py", PRELUDE + textwrap.dedent(source))


def lab(game, source, entities=None, **settings):
    """Makes `game` one of a single package, `lab`. The settings are those of [faults]."""
    write_plugin(game, source)
    game.configure(entities=entities, faults=faults(**settings))
    return game


class Played:
    """What `holm run --ticks` has left."""

    def __init__(self, game, ticks, *flags, status=0, **settings):
        report, dump = game.path / "report.json", game.path / "dump.json"
        command = ["run", "--ticks", ticks, "--report", report, "--dump", dump, *flags]
        result = game.holm(*command, status=status, **settings)
        self.output, self.errors = result.output, result.errors
        self.status = json.loads(report.read_text())
        self.hash = self.status["hash"]
        world = json.loads(dump.read_text())
        self.resources = world.get("resources", {})
        self.entities = [entity["components"] for entity in world["entities"]]

    @property
    def count(self):
        return self.resources["lab.Tally"]["count"]

    @property
    def plugin(self):
        return self.status["plugins"]["lab"]


def count(running):
    return running.holm("query", "--json", "Tally").json()["resources"]["lab.Tally"]["count"]


def kernel_of(running):
    """Its pid."""
    return children_of(running.process.pid)[0]


def peak_mib(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@contextlib.contextmanager
def full_disk(running):
    """Meanwhile the kernel can write no more than the first bytes of a file."""
    kernel = kernel_of(running)
    limits = resource.prlimit(kernel, resource.RLIMIT_FSIZE)
    resource.prlimit(kernel, resource.RLIMIT_FSIZE, (20, limits[1]))
    yield
    resource.prlimit(kernel, resource.RLIMIT_FSIZE, limits)


@contextlib.contextmanager
def suspended(running):
    """Meanwhile no process of the game runs, as under a closed lid."""
    kernel = kernel_of(running)
    os.kill(kernel, signal.SIGSTOP)
    others = [running.process.pid, *children_of(kernel)]
    for pid in others:
        os.kill(pid, signal.SIGSTOP)
    yield
    for pid in [*others, kernel]:
        os.kill(pid, signal.SIGCONT)
