"""Starting `holm run`, and finding one. tools/live/run_record.hpp describes its record."""

import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from holm.control.channel import GameEnded, GameError
from holm.control.faults import FaultMonitor
from holm.control.game import Game

Folder = str | os.PathLike[str]
Output = IO[Any] | int | Folder | None

# Of `holm run`: all is well, or a run was skipped.
_NORMAL_EXIT_STATUSES = (0, 3)


class StartedGame(Game):
    """A game that ends with this object, or with this process."""

    def __init__(
        self,
        socket: str,
        folder: Folder,
        process: subprocess.Popen[bytes],
        keepalive: IO[bytes],
        *,
        strict: bool,
    ) -> None:
        super().__init__(socket, folder, strict=strict)
        self._faults = FaultMonitor(self._channel, is_new_game=True)
        self.process = process
        self._keepalive = keepalive

    def __exit__(self, *exception: object) -> None:
        if exception[0] is None:
            self.close()
        else:
            self._end()

    def close(self) -> None:
        """Ends the game, and waits until its files are written. It raises if one is not."""
        if self._keepalive.closed:
            return
        is_reported = self._channel.has_reported_end
        try:
            with contextlib.suppress(GameEnded):
                if self.strict:
                    self._faults.check(quarantines=False)
        finally:
            self._end()
        if self.process.returncode not in _NORMAL_EXIT_STATUSES and not is_reported:
            raise GameError(
                f"the game ended with exit status {self.process.returncode}, and may not have "
                "written its files; its output says why"
            )

    def _end(self) -> None:
        super().close()
        if self.process.poll() is None:
            self.process.terminate()
            self.process.wait()
        self._keepalive.close()


def start(
    folder: Folder,
    *,
    seed: int = 0,
    headless: bool = True,
    flags: Sequence[Folder] = (),
    output: Output = None,
    program: Folder | None = None,
    strict: bool = True,
) -> StartedGame:
    """Builds what is stale, and starts the game in `folder`, paused.

    `flags` go to `holm run`. All that it prints goes to `output`, which is a path or an open file,
    or else where this process prints.
    """
    command = [program or _find_holm(), "-C", folder, "run", "--paused", "--seed", str(seed)]
    command += ["--headless", *flags] if headless else flags
    with _opened(output) as descriptor:
        process, keepalive = _start_with_keepalive(command, descriptor)
    try:
        record = _records(folder) / str(process.pid)
        while (socket := _socket_in(record)) is None and process.poll() is None:
            time.sleep(0.005)
        if socket is None:
            raise GameEnded
        game = StartedGame(socket, folder, process, keepalive, strict=strict)
        game.pause()  # The kernel answers once the world is ready.
        if strict:
            game._faults.check()
        return game
    except GameEnded:
        status = process.wait()
        keepalive.close()
        raise GameError(
            f"the game in {folder} did not start (exit status {status}); its output says why"
        ) from None
    except BaseException:
        keepalive.close()
        process.wait()
        raise


def attach(folder: Folder = ".", *, pid: int | None = None, strict: bool = True) -> Game:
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
    return Game(live[pid], folder, strict=strict)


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


@contextlib.contextmanager
def _opened(output: Output) -> Iterator[int | None]:
    if output is None or isinstance(output, int):
        yield output
    elif isinstance(output, str | os.PathLike):
        with open(output, "wb") as file:
            yield file.fileno()
    else:
        try:
            descriptor = output.fileno()
        except (AttributeError, OSError):
            raise TypeError(
                f"output is a path, or a file with a descriptor; not {output!r}"
            ) from None
        yield descriptor


def _start_with_keepalive(
    command: list[Folder], output: int | None
) -> tuple[subprocess.Popen[bytes], IO[bytes]]:
    """The process gets SIGTERM when the returned file is closed, even by this process's death."""
    read_descriptor, write_descriptor = os.pipe()
    with open(read_descriptor, "rb") as read_end:
        keepalive = open(write_descriptor, "wb")  # noqa: SIM115
        process = subprocess.Popen(
            command, stdin=read_end, stdout=output, stderr=output, start_new_session=True
        )
        fcntl.fcntl(read_end, fcntl.F_SETOWN, process.pid)
        fcntl.fcntl(read_end, fcntl.F_SETSIG, signal.SIGTERM)
        fcntl.fcntl(read_end, fcntl.F_SETFL, os.O_ASYNC)
    return process, keepalive
