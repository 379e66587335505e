"""How a plugin reports an exception, and how it ends."""

import atexit
import os
import sys
import traceback
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from holm.v1 import plugin_pb2 as v1

if TYPE_CHECKING:
    from holm._process.connection import Connection

_INTERNAL_PREFIXES = (os.path.dirname(os.path.dirname(__file__)) + os.sep, "<frozen ")

# They see an exception before it is reported.
exception_hooks: list[Callable[[BaseException], None]] = []


def _trim(summary: traceback.TracebackException) -> None:
    """Leaves out Holm's frames, and Python's own for an import."""
    summary.stack[:] = [
        frame for frame in summary.stack if not frame.filename.startswith(_INTERNAL_PREFIXES)
    ]
    for other in (summary.__cause__, summary.__context__):
        if other is not None:
            _trim(other)


def _add_hints(error: BaseException) -> None:
    """Adds a hint to the errors of Python and NumPy that Holm's rules cause."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        is_dependency = error.name.startswith("deps.")
        where = "under [deps] in manifest.toml" if is_dependency else "in a requirements.txt"
        error.add_note(f"If it is a package, list it {where}, beside plugin.py.")
    elif isinstance(error, ValueError) and str(error).endswith("is read-only"):
        error.add_note(
            "To change a component or a resource, list it in the system's `writes`. What ctx.get "
            "gives for an array of entities is a copy; write with ctx.set."
        )


def report(error: BaseException, connection: "Connection | None") -> None:
    """Prints the traceback, and tells the kernel, if it has had Hello."""
    for hook in exception_hooks:
        hook(error)
    if "numpy" in sys.modules:
        from holm._process.column_errors import restate  # Only an error pays for the import.

        error = restate(error, _INTERNAL_PREFIXES)
    _add_hints(error)
    summary = traceback.TracebackException.from_exception(error)
    _trim(summary)
    sys.stdout.flush()
    print("".join(summary.format()), end="", file=sys.stderr, flush=True)
    if connection is None:
        return
    reason = f"{type(error).__name__}: {error}".removesuffix(": ")
    # The innermost place in the game's own code, rather than in a library.
    game = os.environ.get("HOLM_GAME", os.getcwd()) + os.sep
    frames = [frame for frame in summary.stack if "site-packages" not in frame.filename]
    if own := [frame for frame in frames if frame.filename.startswith(game)] or frames:
        reason += f" in {own[-1].name}, {own[-1].filename.removeprefix(game)}:{own[-1].lineno}"
    text = reason[:4096].encode(errors="backslashreplace").decode()
    connection.send(v1.FromPlugin(failed=v1.Failed(reason=text)))
    connection.finish()


def exit_process(status: int) -> NoReturn:
    """Does not wait for the plugin's threads, nor for gRPC's."""
    if status == 0:
        atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)
