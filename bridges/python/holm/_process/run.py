"""One call of one system."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from holm._data import registry
from holm._data.column import Array
from holm._data.datatype import Type, TypeLike
from holm._data.entity import as_entities, is_one, locate, locate_one
from holm._data.field import Entity
from holm._data.layout import ARRAY_ALIGNMENT, COMMANDS_OFFSET, OUTBOX_SIZE
from holm._data.packing import pack_many
from holm._data.random import Random
from holm._process.segments import RunHeap
from holm._system.context import Context
from holm._system.declaration import PLAYER, System
from holm._world.commands import Commands
from holm._world.matches import Matches
from holm._world.recorder import Recorder
from holm._world.system_chunks import SystemChunks
from holm._world.term import Query, TermLike
from holm._world.views import Views
from holm._world.write_log import WriteLog
from holm.v1 import plugin_pb2 as v1
from holm.v1 import systems_pb2

if TYPE_CHECKING:
    from holm._process.runner import Runner


class Refusal(BaseException):
    """Not an Exception, so that `except Exception` lets it pass."""


class Run:
    """`logged` are the queries with `wants_written`."""

    def __init__(
        self,
        runner: "Runner",
        system: System,
        request: v1.Run,
        chunks: SystemChunks,
        logged: list[int],
        heap_start: int,
    ) -> None:
        self.runner = runner
        self.system = system
        self.request = request
        self.views = Views(runner.segments, RunHeap(runner.segments, heap_start))
        self.write_logs = {one: WriteLog(chunks.rows(one)) for one in logged} if logged else {}
        self.player: Entity | None = None
        self._chunks = chunks
        self._has_ended = False
        self._refusal: str | None = None
        # Most runs need none of these.
        self._done: v1.Done | None = None
        self._recorder: Recorder | None = None
        self._commands: Commands | None = None

    def execute(self) -> v1.Done | None:
        """The answer, without its id; None if there is nothing in it or in the outbox."""
        thread, heap = registry.thread, self.views.heap
        outer, thread.run = getattr(thread, "run", None), self
        try:  # noqa: SIM105 (quicker)
            self._call()
        except Refusal:
            pass
        thread.run = outer
        self._has_ended = True
        self._commands = None
        if self.write_logs:
            self._report_written()
        heap.expire()
        if self._refusal is not None:
            return v1.Done(refusal=self._refusal)
        if self._recorder is not None and (size := self._recorder.finish()):
            self.done.commands_offset, self.done.commands_size = COMMANDS_OFFSET, size
        return self.done if heap.end else self._done

    def _report_written(self) -> None:
        for query, log in self.write_logs.items():
            if (finished := log.finish()) is not None:
                # Where the outbox has no room for them, the kernel compares all rows.
                with suppress(ValueError):
                    offset = self.views.heap.append(finished[0], ARRAY_ALIGNMENT)
                    self.done.written.add(query=query, offset=offset, rows=finished[1])

    def _call(self) -> None:
        body, ctx = self.system.definition.body, Context(self)
        if self.system.per_player:
            for self.player in self._players():  # noqa: B020
                body(ctx)
            return
        answers = body(ctx)
        wanted = self.system.answer
        if (
            wanted is None
            or (rows := self.request.arguments.rows) == 0
            or self._refusal is not None
        ):
            return
        if answers is None or (isinstance(answers, list) and any(one is None for one in answers)):
            raise TypeError(f"{self.system.full_name} must answer with {wanted.name}, not None")
        packed = pack_many(answers, self.views.heap)
        if packed.type.name != wanted.name:
            raise TypeError(
                f"{self.system.full_name} answers {wanted.name}, not {packed.type.name}"
            )
        self.done.answers_offset = self.views.heap.append(packed.broadcast(rows), ARRAY_ALIGNMENT)

    def _players(self) -> list[Entity]:
        players: list[tuple[int, int]] = []
        for ids, values in self.query((Entity, PLAYER)):
            players += zip(values["number"].tolist(), ids.tolist(), strict=True)
        return [Entity(player) for _, player in sorted(players)]

    def open_views(self) -> Views:
        if self._has_ended:
            raise RuntimeError(f"this comes from a run of {self.system.full_name} that has ended")
        return self.views

    def query(self, terms: tuple[TermLike | Query, ...]) -> Matches:
        return Matches(self, self._chunks.select(terms, self.views.segments))

    def slots(self) -> tuple[memoryview, int]:
        return self.open_views().segments[v1.SEGMENT_SLOTS], self.request.slots

    def alive(self, entities: Any) -> Any:
        if is_one(entities):
            return locate_one(*self.slots(), entities) is not None
        return locate(*self.slots(), as_entities(entities))[0]

    def resource(self, resource: TypeLike) -> Any:
        declared = registry.resolve(resource).require("resource")
        for index, access in enumerate(self.system.message.resources):
            if access.type == declared.name:
                writable = access.access == systems_pb2.ACCESS_WRITE
                return self.views.values(declared, self.request.resources[index], writable)[0]
        raise self.system.undeclared(resource, "reads")

    def events(self, event: TypeLike) -> Array:
        declared, receives = registry.resolve(event).require("event"), self.system.message.receives
        if declared.name not in receives:
            raise self.system.undeclared(event, "reads")
        return self.views.values(
            declared, self.request.receives[list(receives).index(declared.name)]
        )

    def each(self, declared: Type, values: Array) -> Iterator[Any]:
        data, codec, heap = values.tobytes(), declared.codec, self.views.heap
        return (codec.decode(data, row * codec.size, heap) for row in range(len(values)))

    def removed(self, component: TypeLike) -> Array:
        name, removals = registry.resolve(component).name, list(self.system.message.removals)
        if name not in removals:
            raise self.system.undeclared(component, "reads", "holm.Removed({})")
        view = self.request.removals[removals.index(name)]
        return self.views.entities(view.segment, view.offset, view.rows)

    def send(self, events: object) -> None:
        if isinstance(events, list | tuple) and not events:
            return
        declared, data, rows = pack_many(events, self.views.heap)
        if declared.require("event").name not in self.system.message.sends:
            raise self.system.undeclared(declared, "writes")
        self.recorder.send(
            registry.plugin().id_of(declared.name), 1 if rows is None else rows, data
        )

    @property
    def done(self) -> v1.Done:
        if self._done is None:
            self._done = v1.Done()
        return self._done

    @property
    def recorder(self) -> Recorder:
        if self._recorder is None:
            outbox = self.views.segments[v1.SEGMENT_OUTBOX]
            self._recorder = Recorder(outbox[COMMANDS_OFFSET:OUTBOX_SIZE])
        return self._recorder

    @property
    def commands(self) -> Commands:
        if self._commands is None:
            if not self.system.message.commands:
                raise LookupError(f"{self.system.full_name} needs the option commands=True")
            self._commands = Commands(self)
        return self._commands

    @cached_property
    def rng(self) -> Random:
        return Random(self.request.random)

    def arguments(self) -> Array:
        assert self.system.argument is not None
        return self.views.values(self.system.argument, self.request.arguments)

    def each_argument(self) -> Iterator[tuple[object, ...]]:
        if self.system.argument is None:
            return iter([()] * self.request.arguments.rows)
        return zip(self.each(self.system.argument, self.arguments()), strict=True)

    def migrated(self) -> Array:
        assert self.system.answer is not None
        return self.views.values(self.system.answer, self.request.migrated).copy()

    def refuse(self, reason: str) -> NoReturn:
        if self.system.trigger != systems_pb2.TRIGGER_MANUAL:
            raise RuntimeError(f"only a manual system can refuse, and this one tried to: {reason}")
        if self._refusal is None:
            self._refusal = str(reason)
        raise Refusal

    def state(self) -> bytes:
        view = self.request.state
        return bytes(self.views.segments[view.segment][view.offset : view.offset + view.rows])

    def set_state(self, state: bytes) -> None:
        self.done.state_offset = self.views.heap.append(state)
        self.done.state_size = len(state)
