"""breakpoint() in a plugin that the kernel started, and that so has no standard input."""

import os
import signal
import sys
from types import FrameType
from typing import IO, Any

_warned = False


def install() -> None:
    """Leaves alone a debugger's own hook, PYTHONBREAKPOINT, and a process that can read already."""
    is_default = sys.breakpointhook is sys.__breakpointhook__
    has_no_input = os.path.samestat(os.fstat(0), os.stat(os.devnull))
    if is_default and has_no_input and not os.environ.get("PYTHONBREAKPOINT"):
        sys.breakpointhook = _stop


def _game_terminal() -> IO[str] | None:
    """None if there is none, or if the game is in the background, where it is the shell's."""
    try:
        terminal = open("/dev/tty")  # noqa: SIM115
    except OSError:
        return None
    process = os.getppid()
    for _ in ("holm-kernel", "holm"):
        if os.getpgid(process) == os.tcgetpgrp(terminal.fileno()):
            return terminal
        with open(f"/proc/{process}/stat", "rb") as stat:
            process = int(stat.read().rpartition(b")")[2].split()[1])
    terminal.close()
    return None


def _stop() -> None:
    import pdb

    global _warned
    terminal = _game_terminal()
    if terminal is None:
        if not _warned:
            hint = f"use `holm debug {os.environ['HOLM_PACKAGE']}`"
            print(f"breakpoint() is passed over: no terminal; {hint}", file=sys.stderr)
        _warned = True
        return
    descriptor = terminal.fileno()

    class TerminalPdb(pdb.Pdb):
        """Has the terminal only while it prompts, so that Ctrl-C still ends the game."""

        def interaction(self, frame: FrameType | None, traceback: Any) -> None:
            game = os.tcgetpgrp(descriptor)
            blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTOU])
            os.tcsetpgrp(descriptor, os.getpgrp())
            try:
                super().interaction(frame, traceback)
            finally:
                os.tcsetpgrp(descriptor, game)
                signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    screen = open("/dev/tty", "w", buffering=1)  # noqa: SIM115
    TerminalPdb(stdin=terminal, stdout=screen, nosigint=True).set_trace(sys._getframe(1))
