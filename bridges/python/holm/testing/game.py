"""A few entities in a real kernel."""

import os
import struct
from pathlib import Path
from typing import Any, Self, TypeVar

from holm._data import registry
from holm._data.datatype import Type
from holm._data.field import Entity
from holm._data.heap import MessageHeap
from holm._process.posts import Posts
from holm._process.suggestion import did_you_mean
from holm._world.call import Answer, Call
from holm.control.channel import GameError
from holm.testing.kernel import Kernel
from holm.v1 import control_pb2 as v1
from holm.v1 import snapshot_pb2, spec_pb2, types_pb2

T = TypeVar("T")
A = TypeVar("A")
R = TypeVar("R")


def _variable(name: str) -> str:
    if name not in os.environ:
        raise GameError(f"{name} is not set; run the tests with `holm test`")
    return os.environ[name]


def _spec(systems: tuple[str, ...], options: object) -> spec_pb2.GameSpec:
    spec = spec_pb2.GameSpec.FromString(Path(_variable("HOLM_TEST_GAME")).read_bytes())
    # It comes with every system disabled.
    known = [change.system for change in spec.overrides]
    enabled = [registry.full_name(system) for system in systems] or known
    for name in enabled:
        if name not in known:
            hint = did_you_mean(name, known)
            raise GameError(f'no system "{name}" runs by the tick or the frame{hint}')
    disabled = [change for change in spec.overrides if change.system not in enabled]
    spec.ClearField("overrides")
    spec.overrides.extend(disabled)

    if options is not None:
        declared, heap = registry.resolve(type(options)).require("options"), MessageHeap()
        values = types_pb2.Values(data=declared.encode(options, heap), heap=heap.data)
        for plugin in spec.plugins:
            if declared.name.startswith(plugin.name + "."):
                plugin.options.CopyFrom(values)
    return spec


def _entities_of(table: snapshot_pb2.Snapshot.Table) -> list[Entity]:
    return [Entity(one) for (one,) in struct.iter_unpack("<Q", table.entities)]


class TestGame:
    """A kernel with an empty world, which runs the package and its dependencies as processes.

    Of the systems that run by the tick or the frame, only `systems` do, or all if none is named.
    Time passes only in step(). Every other method has taken effect when it returns. Each raises
    GameError if the kernel refuses or a system fails, with what the kernel reported.
    """

    __test__ = False  # For pytest, which goes by the name.

    def __init__(self, *systems: str, options: object = None) -> None:
        self._kernel = Kernel(_variable("HOLM_KERNEL"), _spec(systems, options))
        # The first query for an event makes the kernel keep those that follow.
        types = map(Type, self._kernel.call(v1.DescribeRequest(), v1.Description).types)
        self._query(*(one for one in types if one.role == "event"))
        self._kernel.check_runs()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the game, as does dropping this object."""
        self._kernel.close()

    def step(self, ticks: int = 1) -> None:
        self._kernel.call(v1.StepRequest(ticks=ticks), v1.TimeReply)
        self._kernel.check_runs()

    def spawn(self, *components: object) -> Entity:
        # A posted spawn neither tells its id nor keeps references, so the components follow it.
        before = self._empty_entities()
        self._apply(Posts().spawn())
        for entity in self._empty_entities() - before:
            self.add(entity, *components)
            return entity
        raise GameError("a frame system took the new entity before it had its components")

    def despawn(self, entity: int) -> None:
        self._apply(Posts().despawn(entity))

    def add(self, entity: int, *components: object) -> None:
        """Replaces those that the entity has."""
        self._apply(Posts().add(entity, *components))

    def remove(self, entity: int, *components: type) -> None:
        self._apply(Posts().remove(entity, *components))

    def set(self, resource: object) -> None:
        self._apply(Posts().set(resource))

    def send(self, event: object) -> None:
        """Its readers see it in the next tick."""
        self._apply(Posts().send(event))

    def call(self, call: Call[A, R], argument: A | None = None) -> Answer[R]:
        """Runs a manual system as a transaction of its own. There is no answer if it refuses."""
        posts, value = Posts(), None
        posts.transact(call(argument))
        (result,) = self._post(posts)
        if result.kind == result.KIND_FAILED:
            raise GameError(result.reason)
        if result.kind == result.KIND_APPLIED and call.answer:
            given = result.answers[0]
            value = registry.resolve(call.answer).codec.decode(
                given.data, 0, MessageHeap(given.heap)
            )
        answer: Answer[Any]
        answer = Answer(value, result.reason if result.kind == result.KIND_REFUSED else None)
        return answer

    def entities(self, *components: type) -> list[Entity]:
        """Those that have all the components, in order of index."""
        world = self._query(*(registry.resolve(one).require("component") for one in components))
        found = [entity for table in world.tables for entity in _entities_of(table)]
        return sorted(found, key=lambda entity: entity & 0xFFFFFFFF)

    def alive(self, entity: int) -> bool:
        return self.has(entity)

    def has(self, entity: int, *components: type) -> bool:
        return entity in self.entities(*components)

    def get(self, entity: int, component: type[T]) -> T:
        declared = registry.resolve(component).require("component")
        world = self._query(declared)
        for table in world.tables:
            if entity in (entities := _entities_of(table)):
                offset = entities.index(Entity(entity)) * declared.codec.size
                value: T = declared.codec.decode(table.columns[0], offset, MessageHeap(world.heap))
                return value
        state = "has no" if self.alive(entity) else "is dead, so it has no"
        raise GameError(f"the entity {entity & 0xFFFFFFFF}v{entity >> 32} {state} {declared.name}")

    def resource(self, resource: type[T]) -> T:
        declared = registry.resolve(resource).require("resource")
        world = self._query(declared)
        value: T = declared.codec.decode(world.resources[0].value, 0, MessageHeap(world.heap))
        return value

    def events(self, event: type[T]) -> list[T]:
        """Those sent since the last call for this type, or else since the start hooks."""
        declared = registry.resolve(event).require("event")
        world = self._query(declared)
        return [
            value
            for log in world.backlogs
            for value in declared.codec.decode_all(log.values, log.count, MessageHeap(world.heap))
        ]

    def _query(self, *types: Type) -> snapshot_pb2.Snapshot:
        request = v1.QueryRequest(types=[one.name for one in types])
        return self._kernel.call(request, snapshot_pb2.Snapshot)

    def _empty_entities(self) -> frozenset[Entity]:
        tables = (table for table in self._query().tables if not table.types)
        return frozenset(entity for table in tables for entity in _entities_of(table))

    def _post(self, posts: Posts) -> list[v1.PostReply.Result]:
        reply = self._kernel.call(v1.PostRequest(posts=posts.messages, wait=True), v1.PostReply)
        self._kernel.check_runs()
        return list(reply.results)

    def _apply(self, posts: Posts) -> None:
        for result in self._post(posts):
            if result.kind != result.KIND_APPLIED:
                raise GameError(result.reason)
