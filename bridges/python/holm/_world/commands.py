"""Structural changes, which apply in order once the run has succeeded."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from holm._data import layout, registry
from holm._data.builtin import Parent
from holm._data.column import Array
from holm._data.datatype import Type, TypeLike
from holm._data.entity import as_entities, is_one
from holm._data.field import Entity
from holm._data.packing import array, pack_many
from holm._data.random import Random
from holm._world.call import Step, transaction
from holm._world.spawned import SpawnedScene, SpawnIds
from holm.v1 import plugin_pb2 as v1

if TYPE_CHECKING:
    from holm._process.run import Run


class Commands:
    """A component is an instance, its class for the default, or an array with a row for each
    entity. Where one entity is taken, an array of them is too."""

    def __init__(self, run: "Run") -> None:
        self._run = run
        self._spawned = 0
        spawning = run.request.spawning
        free = run.views.segments[v1.SEGMENT_FREE][: spawning.free * 8]
        self._spawn_ids = SpawnIds(free, run.request.slots, spawning.lane, spawning.lanes)

    def spawn(self, *components: object) -> Entity:
        """Returns the final id, which may be used at once."""
        return Entity(self._spawn_ids.one(self._spawn(layout.OP_SPAWN, 1, 1, components)))

    def spawn_batch(self, count: int, *components: object) -> Array:
        """Returns the final ids."""
        if not is_one(count) or count < 0:
            raise TypeError("spawn_batch takes the number of entities first, and then components")
        count = int(count)
        return self._spawn_ids.many(self._spawn(layout.OP_SPAWN, count, count, components), count)

    def spawn_scene(self, name: str, *components: object) -> SpawnedScene:
        """The components are added to the copy's first entity, or replace its own."""
        scene, names = registry.plugin().scene(name)
        first = self._spawn(layout.OP_SPAWN_SCENE, 1, len(names), components, scene)
        return SpawnedScene(self._spawn_ids.many(first, len(names)).tolist(), names)

    def despawn(self, entities: Any) -> None:
        """Descendants go too."""
        self._change(layout.OP_DESPAWN, as_entities(entities), [], [])

    def add(self, entities: Any, *components: object) -> None:
        """Replaces an existing component only if the system writes that type."""
        ids = as_entities(entities)
        self._change(layout.OP_ADD, ids, *self._pack(components, len(ids)))

    def remove(self, entities: Any, *components: TypeLike) -> None:
        types = [registry.resolve(component) for component in components]
        self._change(layout.OP_REMOVE, as_entities(entities), types, [])

    def set_parent(self, children: Any, parents: Any) -> None:
        ids = as_entities(children)
        self.add(ids, array(Parent, len(ids), entity=as_entities(parents)))

    def clear_parent(self, children: Any) -> None:
        self.remove(children, Parent)

    def transact(self, *steps: Step) -> int:
        """Queues calls that commit together or not at all. Returns the id of their outcome."""
        message = transaction(steps, self._run.open_views().heap)
        queued = self._run.done.transactions
        # A fork takes no step, and this key is not one that an entity has.
        message.id = Random(self._run.request.random).fork(0xFFFFFFFF).fork(len(queued)).next()
        queued.append(message)
        return int(message.id)

    def _pack(self, components: Sequence[object], rows: int) -> tuple[list[Type], list[bytes]]:
        heap = self._run.open_views().heap
        packed = [pack_many(one, heap) for one in components if rows or not isinstance(one, list)]
        return [one.type for one in packed], [one.broadcast(rows) for one in packed]

    def _spawn(
        self, operation: int, rows: int, count: int, components: Sequence[object], scene: int = 0
    ) -> int:
        """Returns the number, within the run, of the first of `count` new entities."""
        if self._spawned + count > layout.MAX_ROWS_PER_RUN:
            raise ValueError(f"one run may spawn {layout.MAX_ROWS_PER_RUN} entities")
        types, columns = self._pack(components, rows)
        self._run.recorder.add((operation, _ids(types), scene), rows, columns)
        self._spawned += count
        return self._spawned - count

    def _change(self, operation: int, ids: Array, types: list[Type], values: list[bytes]) -> None:
        self._run.open_views()
        if types or operation == layout.OP_DESPAWN:
            self._run.recorder.add((operation, _ids(types), 0), len(ids), [ids.tobytes(), *values])


def _ids(types: list[Type]) -> tuple[int, ...]:
    plugin = registry.plugin()
    ids = tuple(plugin.id_of(one.require("component").name) for one in types)
    if len(set(ids)) < len(ids):
        raise ValueError(f"a command names a type twice: {', '.join(one.name for one in types)}")
    return ids
