"""A game's folder, and the `holm` command at work on it."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import tempfile
import textwrap
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOLM = ROOT / "build/bin/holm"

# In seconds. It bounds only a test that fails, and covers a first build on a busy machine.
PATIENCE = int(os.environ.get("HOLM_TEST_PATIENCE", "900"))

# No test should fail because the machine is busy.
LENIENT_FAULTS = '[faults]\ndeadline = "300s"\nstartup = "300s"\n'


def wait_until(condition, seconds=PATIENCE, explain=lambda: ""):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    pause = 0.01
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting after {seconds} s\n{explain()}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.25)
    return value


@dataclass
class Result:
    status: int
    output: str
    errors: str

    def json(self):
        return json.loads(self.output)


class Background:
    """A process beside the test, in a session of its own."""

    def __init__(self, command, environment, cwd=None):
        self.command = [str(word) for word in command]
        self._streams = Path(tempfile.mkdtemp(prefix="holm-streams-"))
        with (self._streams / "out").open("ab") as out, (self._streams / "err").open("ab") as err:
            self.process = subprocess.Popen(
                ["env", "--default-signal", *self.command],
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=err,
                env=environment,
                cwd=cwd,
                start_new_session=True,
            )

    @property
    def output(self):
        return (self._streams / "out").read_text(errors="replace")

    @property
    def errors(self):
        return (self._streams / "err").read_text(errors="replace")

    def transcript(self):
        return f"$ {' '.join(self.command)}\n{self.output[-20000:]}{self.errors[-20000:]}"

    def type(self, text):
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()

    def wait_until(self, condition, seconds=PATIENCE):
        """As wait_until(), but fails at once if the process ends first."""

        def holds():
            ended = self.process.poll() is not None
            value = condition()
            assert value or not ended, f"it ended too soon\n{self.transcript()}"
            return value

        return wait_until(holds, seconds, self.transcript)

    def wait_for_text(self, text, count=1):
        """Until its two streams together have held `text` that many times."""
        self.wait_until(lambda: (self.output + self.errors).count(text) >= count)

    def wait(self, status=0):
        """Closes its input, and expects it to end with `status`, or with any if that is None."""
        self.process.stdin.close()
        wait_until(lambda: self.process.poll() is not None, explain=self.transcript)
        ended = self.process.returncode
        assert status in (None, ended), f"exit status {ended}, not {status}\n{self.transcript()}"
        return Result(ended, self.output, self.errors)

    def close(self):
        # Until the process has been waited for, no other can have its group's id.
        if self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.close()
        shutil.rmtree(self._streams)


class Running(Background):
    """A `holm run`."""

    def __init__(self, game, command, environment):
        super().__init__(command, environment)
        self.game = game

    def holm(self, command, *arguments, **settings):
        """A command for this very run."""
        return self.game.holm(command, "--pid", self.process.pid, *arguments, **settings)

    def status(self):
        return self.holm("status", "--json").json()

    def plugin(self, name):
        return self.status()["plugins"][name]

    def query(self, *types):
        """The `components` of each entity that has these."""
        scene = self.holm("query", "--json", *types).json()
        return [entity["components"] for entity in scene["entities"]]

    def wait_for_ticks(self, count=1):
        """Until that many more ticks have been completed."""
        goal = self.status()["tick"] + count
        self.wait_until(lambda: self.status()["tick"] >= goal)

    def stop(self, status=0):
        self.holm("stop")
        return self.wait(status)


class Game:
    """Its paths are relative to its folder. Each `env` adds to `environment` for one command."""

    def __init__(self, path, environment):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.environment = dict(environment)
        self._started = []

    def write(self, file, text):
        """Dedents `text`, and makes the folders above the file too."""
        path = self.path / file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def read(self, file):
        return (self.path / file).read_text()

    def replace(self, file, old, new):
        text = self.read(file)
        assert old in text
        (self.path / file).write_text(text.replace(old, new))

    def copy(self, source, to="."):
        """`source` is a folder, absolute or in the repository. Its builds are left out."""
        skip = shutil.ignore_patterns("build", "target", "__pycache__")
        shutil.copytree(ROOT / source, self.path / to, ignore=skip, dirs_exist_ok=True)

    def configure(self, settings="", entities=None, plugins=("plugins/*",), faults=LENIENT_FAULTS):
        """Writes game.toml and, given a list of entities, the scene that it starts from."""
        text = f'name = "test"\nplugins = {json.dumps(list(plugins))}\n'
        if entities is not None:
            self.write("scenes/start.json", json.dumps({"entities": entities}))
            text += 'world = "scenes/start.json"\n'
        self.write("game.toml", f"{text}{textwrap.dedent(settings)}\n{faults}")

    def add_package(self, name, files=None, manifest="", deps=()):
        """`files` maps paths in plugins/NAME to texts; `manifest` follows the name's line."""
        text = f'name = "{name}"\n{textwrap.dedent(manifest)}\n'
        if deps:
            text += "[deps]\n" + "".join(f'{dep} = "*"\n' for dep in deps)
        for file, content in {"manifest.toml": text, **(files or {})}.items():
            self.write(f"plugins/{name}/{file}", content)

    def launch(self, *command, env=None, cwd=None):
        """Starts any program. It is killed when the test ends."""
        self._started.append(Background(command, self.environment | (env or {}), cwd))
        return self._started[-1]

    def spawn(self, *arguments, **settings):
        """Starts `holm -C GAME ARGUMENTS...`."""
        return self.launch(HOLM, "-C", self.path, *arguments, **settings)

    def holm(self, *arguments, status=0, input="", **settings):
        """Runs `holm -C GAME ARGUMENTS...` to its end, and expects `status` unless it is None."""
        process = self.spawn(*arguments, **settings)
        process.type(input)
        result = process.wait(status)
        self._started.remove(process)
        process.close()
        return result

    def play(self, ticks, *flags, **settings):
        """Runs that many ticks, and returns the final status and each entity's `components`."""
        report, dump = self.path / "report.json", self.path / "dump.json"
        self.holm("run", "--ticks", ticks, "--report", report, "--dump", dump, *flags, **settings)
        entities = json.loads(dump.read_text())["entities"]
        return json.loads(report.read_text()), [entity["components"] for entity in entities]

    def start(self, *flags, env=None):
        """Starts `holm run FLAGS...`, and returns once other commands can find it."""
        command = [HOLM, "-C", self.path, "run", *flags]
        running = Running(self, command, self.environment | (env or {}))
        self._started.append(running)
        running.wait_until((self.path / f"build/running/{running.process.pid}").exists)
        return running

    def close(self, is_quiet=False):
        while self._started:
            process = self._started.pop()
            if not is_quiet:
                print(process.transcript())  # Shown if the test has failed.
            process.close()


@contextlib.contextmanager
def scratch_game(env=None):
    """An empty game outside pytest. After an exception, what its processes printed is shown."""
    with tempfile.TemporaryDirectory() as folder:
        game = Game(folder, os.environ | (env or {}))
        try:
            yield game
            game.close(is_quiet=True)
        finally:
            game.close()
