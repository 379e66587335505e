"""Answers the kernel, from Declare until the stream ends."""

from holm._data import registry
from holm._process import failure
from holm._process.backend import Backend
from holm._process.connection import Connection
from holm._process.debugger_monitor import DebuggerMonitor
from holm._process.run import Run
from holm._process.segments import Segments
from holm._system.declaration import System
from holm.v1 import plugin_pb2 as v1


class Runner:
    def __init__(
        self, connection: Connection, systems: list[System], debugger_monitor: DebuggerMonitor
    ) -> None:
        self.segments = Segments()
        self._connection = connection
        self._systems = systems
        self._debugger_monitor = debugger_monitor
        self._backend = Backend(registry.backends[0], connection) if registry.backends else None
        self._frame_request: v1.FrameRequest | None = None

    def serve(self) -> None:
        while (message := self._connection.receive()) is not None:
            self._handle(message, heap_start=0)
            request, self._frame_request = self._frame_request, None
            if request is not None and self._backend is not None:
                self._backend.answer(request)
                self._debugger_monitor.check()

    def ask(self, request: v1.Ask, heap_end: int) -> v1.Answer:
        """Serves the runs that come first, without touching the outbox below `heap_end`."""
        self._connection.send(v1.FromPlugin(ask=request))
        # The function that asks must not catch what ends the process.
        try:
            while (message := self._connection.receive()) is not None:
                if message.HasField("answer"):
                    self.segments.map(message.answer.segments)
                    return message.answer
                self._handle(message, heap_end)
        except BaseException as error:
            failure.report(error, self._connection)
            failure.exit_process(1)
        failure.exit_process(0)

    def _handle(self, message: v1.ToPlugin, heap_start: int) -> None:
        match message.WhichOneof("message"):
            case "run":
                self._answer(message.run, heap_start)
            case "frame_request" if self._backend is not None:
                self._frame_request = message.frame_request
            case _:
                raise RuntimeError("the kernel sent a message out of turn")

    def _answer(self, request: v1.Run, heap_start: int) -> None:
        self.segments.map(request.segments)
        run = Run(self, self._systems[request.system], request, heap_start)
        done = run.execute()
        # A debugger holds on to the variables that it has shown.
        if not self._debugger_monitor.was_ever_attached and (leaked := run.views.leaked_segments()):
            raise RuntimeError(
                f"{run.system.full_name} kept an array of {_content(leaked[0])} past its run, "
                "where it would show, or overwrite, whatever comes to lie there; keep a .copy() "
                "of it"
            )
        self._debugger_monitor.check()
        self._connection.send(v1.FromPlugin(done=done))


def _content(segment: int) -> str:
    if segment >= v1.SEGMENT_FIRST_TYPE:
        return registry.plugin()._welcome.catalogue[segment - v1.SEGMENT_FIRST_TYPE].name
    return "entities" if segment == v1.SEGMENT_ENTITIES else "events, removals or arguments"
