"""Starting `holm run`, and finding one. tools/cli/run_record.hpp describes its record."""

import fcntl
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from holm.control.channel import GameEnded, GameError
from holm.control.game import Game

Folder = str | os.PathLike[str]


class StartedGame(Game):
    """A game that ends with this object, or with this process."""

    def __init__(self, socket: str, process: subprocess.Popen[bytes], lifeline: IO[bytes]) -> None:
        super().__init__(socket)
        self.process = process
        self._lifeline = lifeline

    def close(self) -> None:
        """Ends the game, and waits until its files are written."""
        super().close()
        if self.process.poll() is None:
            self.process.terminate()
            self.process.wait()
        self._lifeline.close()


def start(
    folder: Folder,
    *,
    seed: int = 0,
    headless: bool = True,
    flags: Sequence[Folder] = (),
    output: IO[Any] | int | None = None,
    program: Folder | None = None,
) -> StartedGame:
    """Builds what is stale, and starts the game in `folder`, paused.

    `flags` go to `holm run`, and all that it prints to `output`, or else where this process prints.
    """
    command = [program or _find_holm(), "-C", folder, "run", "--paused", "--seed", str(seed)]
    command += ["--headless", *flags] if headless else flags
    process, lifeline = _start_tied(command, output)
    try:
        record = _records(folder) / str(process.pid)
        while (socket := _socket_in(record)) is None and process.poll() is None:
            time.sleep(0.005)
        if socket is None:
            raise GameEnded
        game = StartedGame(socket, process, lifeline)
        game.pause()  # The kernel answers once the world is ready.
        return game
    except GameEnded:
        status = process.wait()
        lifeline.close()
        raise GameError(
            f"the game in {folder} did not start (exit status {status}); its output says why"
        ) from None
    except BaseException:
        lifeline.close()
        process.wait()
        raise


def attach(folder: Folder = ".", *, pid: int | None = None) -> Game:
    """The running game of `folder`. `pid` is that of its `holm run`, if there are several."""
    records = _records(folder).glob("*")
    runs = {int(one.name): _socket_in(one) for one in records if one.name.isdigit()}
    live = {run: socket for run, socket in sorted(runs.items()) if socket is not None}
    if not live:
        raise GameError(f"the game in {folder} is not running; start it with `holm run`")
    if pid is None and len(live) == 1:
        (pid,) = live
    if pid is None or pid not in live:
        cause = f"no run has the pid {pid}" if pid else f"the game is running {len(live)} times"
        raise GameError(f"{cause}; choose with " + " or ".join(f"pid={run}" for run in live))
    return Game(live[pid])


def _records(folder: Folder) -> Path:
    return Path(folder, "build", "running")


def _socket_in(record: Path) -> str | None:
    """None unless its run is alive, and so keeps it locked."""
    try:
        with record.open("rb") as file:
            socket = os.fsdecode(file.read())
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return socket
    except FileNotFoundError:
        pass
    return None


def _find_holm() -> str:
    """The one of the build or checkout that this package is in, or else the one in PATH."""
    root = Path(__file__).resolve().parent.joinpath("../../../..")
    folders = [root / "bin", root / "build/bin", *os.get_exec_path()]
    if found := shutil.which("holm", path=os.pathsep.join(map(str, folders))):
        return found
    raise GameError("the command holm is not in PATH; add Holm's build/bin, or pass program=")


def _start_tied(
    command: list[Folder], output: IO[Any] | int | None
) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
    """The process gets SIGTERM when the returned file is closed, even by this process's death."""
    theirs, ours = os.pipe()
    with open(theirs, "rb") as end:
        lifeline = open(ours, "wb")  # noqa: SIM115
        process = subprocess.Popen(
            command, stdin=end, stdout=output, stderr=output, start_new_session=True
        )
        fcntl.fcntl(end, fcntl.F_SETOWN, process.pid)
        fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGTERM)
        fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)
    return process, lifeline
