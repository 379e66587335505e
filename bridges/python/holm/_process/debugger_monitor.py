"""Tells the kernel of Python's debuggers, which the operating system knows nothing of."""

import sys
from typing import TYPE_CHECKING

from holm.v1 import plugin_pb2 as v1

if TYPE_CHECKING:
    from holm._process.connection import Connection

# Every way to stop at a line raises one of these audit events first.
_ATTACH_EVENTS = frozenset(
    ("sys.settrace", "sys.monitoring.register_callback", "builtins.breakpoint", "pdb.Pdb")
)


def _is_debugger_present() -> bool:
    monitoring = getattr(sys, "monitoring", None)
    return (
        sys.gettrace() is not None
        or "pydevd" in sys.modules  # The IDEs' debugger need not trace to stop.
        or (monitoring is not None and monitoring.get_tool(monitoring.DEBUGGER_ID) is not None)
    )


def allow_ptrace() -> None:
    """Under Yama, only a parent could attach a debugger otherwise."""
    import ctypes

    pr_set_ptracer, any_process = 0x59616D61, ctypes.c_ulong(-1)
    ctypes.CDLL(None).prctl(pr_set_ptracer, any_process)


class DebuggerMonitor:
    """A debugger counts as attached from the moment that it comes, even in the middle of a run,
    until a run ends without it."""

    def __init__(self, connection: "Connection") -> None:
        self._connection = connection
        self._is_attached = False
        self.was_ever_attached = False
        report = self._report

        def audit_hook(event: str, arguments: tuple[object, ...]) -> None:
            if event in _ATTACH_EVENTS or (event == "import" and arguments[0] == "pydevd"):
                report(True)

        sys.addaudithook(audit_hook)
        self.check()

    def check(self) -> None:
        self._report(_is_debugger_present())

    def _report(self, is_attached: bool) -> None:
        if is_attached != self._is_attached:
            self._is_attached = is_attached
            self.was_ever_attached = True
            self._connection.send(v1.FromPlugin(debugging=v1.Debugging(attached=is_attached)))
