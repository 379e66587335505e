"""Answers the kernel, from Declare until the stream ends."""

import operator
from time import perf_counter_ns

from holm._data import registry
from holm._data.layout import PROGRESS_OFFSET
from holm._process import failure
from holm._process.backend import Backend
from holm._process.connection import Connection
from holm._process.debugger_monitor import DebuggerMonitor
from holm._process.run import Run
from holm._process.segments import Segments
from holm._system.declaration import System
from holm._world.system_chunks import SystemChunks
from holm.v1 import plugin_pb2 as v1


class Runner:
    def __init__(
        self, connection: Connection, systems: list[System], debugger_monitor: DebuggerMonitor
    ) -> None:
        self.segments = Segments()
        self._connection = connection
        self._systems = systems
        self._chunks = [SystemChunks(system, []) for system in systems]
        # Each system's last run with `keep`, and the queries that log their writes in it.
        self._repeated: dict[int, tuple[v1.Run, list[int]]] = {}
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
            case "batch":
                self._answer_batch(message.batch)
            case "frame_request" if self._backend is not None:
                self._frame_request = message.frame_request
            case _:
                raise RuntimeError("the kernel sent a message out of turn")

    def _answer(self, request: v1.Run, heap_start: int) -> None:
        self.segments.map(request.segments)
        done = self._execute(request.system, request, self._prepare(request), heap_start)
        self._send(done or v1.Done(), request.id)

    def _answer_batch(self, batch: v1.Batch) -> None:
        self.segments.map(batch.segments)
        progress = self.segments[v1.SEGMENT_OUTBOX][PROGRESS_OFFSET:][:8].cast("Q")
        whole = {request.system: request for request in batch.runs}
        tick, slots, times = batch.tick, batch.slots, [perf_counter_ns()]
        runs = zip(batch.systems[:], batch.randoms[:], strict=True)
        for run_id, (system, random) in enumerate(runs, batch.id):
            progress[0] = run_id
            if system in whole:
                # What is kept of a copy does not keep the whole batch in memory.
                request = v1.Run()
                request.CopyFrom(whole[system])
                logged = self._prepare(request)
                if request.keep:
                    self._repeated[system] = request, logged
            else:
                request, logged = self._repeated[system]
                request.tick, request.slots, request.random = tick, slots, random
            done = self._execute(system, request, logged, 0)
            times.append(perf_counter_ns())
            if done is not None:
                break
        done = done or v1.Done()
        done.earlier_nanoseconds.extend(map(operator.sub, times[1:-1], times))
        self._send(done, run_id)

    def _prepare(self, request: v1.Run) -> list[int]:
        """Takes in the run's chunks, and gives the queries that are to log their writes."""
        queries = request.queries[:]
        self._chunks[request.system] = self._chunks[request.system].updated(queries)
        return [query for query, matches in enumerate(queries) if matches.wants_written]

    def _execute(
        self, system: int, request: v1.Run, logged: list[int], heap_start: int
    ) -> v1.Done | None:
        run = Run(self, self._systems[system], request, self._chunks[system], logged, heap_start)
        done = run.execute()
        # A debugger holds on to the variables that it has shown.
        if not self._debugger_monitor.was_ever_attached and (leaked := run.views.leaked_segments()):
            raise RuntimeError(
                f"{run.system.full_name} kept an array of {_content(leaked[0])} past its run, "
                "where it would show, or overwrite, whatever comes to lie there; keep a .copy() "
                "of it"
            )
        return done

    def _send(self, done: v1.Done, run_id: int) -> None:
        done.id = run_id
        self._debugger_monitor.check()
        self._connection.send(v1.FromPlugin(done=done))


def _content(segment: int) -> str:
    if segment >= v1.SEGMENT_FIRST_TYPE:
        return registry.plugin()._welcome.catalogue[segment - v1.SEGMENT_FIRST_TYPE].name
    return "entities" if segment == v1.SEGMENT_ENTITIES else "events, removals or arguments"
