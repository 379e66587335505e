"""Tells the kernel of Python's debuggers, which the operating system knows nothing of."""

import sys
from typing import TYPE_CHECKING

from holm.v1 import plugin_pb2 as v1

if TYPE_CHECKING:
    from holm._process.connection import Link

# Every way to stop at a line raises one of these audit events first.
_ARRIVALS = frozenset(
    ("sys.settrace", "sys.monitoring.register_callback", "builtins.breakpoint", "pdb.Pdb")
)


def _is_there() -> bool:
    monitoring = getattr(sys, "monitoring", None)
    return (
        sys.gettrace() is not None
        or "pydevd" in sys.modules  # The IDEs' debugger need not trace to stop.
        or (monitoring is not None and monitoring.get_tool(monitoring.DEBUGGER_ID) is not None)
    )


def admit_debuggers() -> None:
    """Under Yama, only a parent could attach a debugger otherwise."""
    import ctypes

    pr_set_ptracer, anyone = 0x59616D61, ctypes.c_ulong(-1)
    ctypes.CDLL(None).prctl(pr_set_ptracer, anyone)


class DebuggerWatch:
    """A debugger counts as attached from the moment that it comes, even in the middle of a run,
    until a run ends without it."""

    def __init__(self, link: "Link") -> None:
        self._link = link
        self._is_attached = False
        self.has_seen_one = False
        tell = self._tell

        def hear(event: str, arguments: tuple[object, ...]) -> None:
            if event in _ARRIVALS or (event == "import" and arguments[0] == "pydevd"):
                tell(True)

        sys.addaudithook(hear)
        self.check()

    def check(self) -> None:
        self._tell(_is_there())

    def _tell(self, is_attached: bool) -> None:
        if is_attached != self._is_attached:
            self._is_attached = is_attached
            self.has_seen_one = True
            self._link.send(v1.FromPlugin(debugging=v1.Debugging(attached=is_attached)))
