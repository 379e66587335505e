"""Runs a plugin under pdb, for `holm debug` and `holm replay --pdb`.

The other half is tools/debug/debugger.cpp.
"""

import ast
import contextlib
import os
import pdb
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NoReturn

from holm._process import failure


def _first_line(function: str, folder: Path) -> str | None:
    """Where the body of a function in that folder begins, as "file:line"."""
    for file in [folder / "plugin.py", *sorted(folder.rglob("*.py"))]:
        with contextlib.suppress(OSError, SyntaxError):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.FunctionDef) and node.name == function:
                    body = node.body[1:] if ast.get_docstring(node) else node.body
                    return f"{file.relative_to(folder)}:{(body or node.body)[0].lineno}"
    return None


class _Debugger(pdb.Pdb):
    def __init__(self, source: str) -> None:
        super().__init__()
        self._source = source

    def defaultFile(self) -> str:
        """Where `break 12` looks."""
        shown = super().defaultFile()
        is_own = shown.startswith(self._source + os.sep)
        return shown if is_own else os.path.join(self._source, "plugin.py")

    def lookupmodule(self, filename: str) -> str | None:
        """The path leads to the build's copy of a file, whose code goes by the original's name."""
        for folder in (self._source, os.environ.get("HOLM_GAME", os.curdir)):
            if os.path.isfile(path := os.path.join(folder, filename)):
                return path
        return super().lookupmodule(filename)

    def do_break(self, arg: str, temporary: Literal[0, 1] | bool = False) -> bool | None:
        # By its name alone, pdb never stops in a decorated function, as every system is.
        name, comma, condition = arg.partition(",")
        location = _first_line(name.strip(), Path(self._source)) or name
        return super().do_break(location + comma + condition, temporary)

    do_break.__doc__ = pdb.Pdb.do_break.__doc__
    do_b = do_break

    def do_quit(self, arg: str) -> NoReturn:
        """Gives the plugin back to the game."""
        failure.exit_process(0)

    do_q = do_exit = do_EOF = do_quit

    def post_mortem(self, error: BaseException) -> None:
        """Runs before the kernel is told, so the columns are as the exception left them."""
        sys.settrace(None)
        self.message("".join(traceback.format_exception_only(error)).rstrip())
        self.message("The run has failed; `continue` tells the game.")
        self.reset()
        self.interaction(None, error.__traceback__)


def run(main: Callable[[], int], source: str) -> int:
    """`source` is the package's folder."""
    # A Python that the plugin starts is not to be debugged too.
    del os.environ["HOLM_DEBUGGER"]
    debugger = _Debugger(source)
    debugger.cmdqueue += os.environ.pop("HOLM_DEBUGGER_COMMANDS", "").splitlines()
    failure.exception_hooks.append(debugger.post_mortem)
    return debugger.runcall(main) or 0
