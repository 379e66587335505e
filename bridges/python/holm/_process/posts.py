"""Posts: the only input from outside the world."""

import os
import struct
from typing import Any, Self

from holm._data import registry
from holm._data.codec import Codec, Elements, Struct
from holm._data.datatype import Type, TypeLike
from holm._data.heap import MessageHeap
from holm._world.call import Answer, Step, transaction
from holm.v1 import frame_pb2 as v1
from holm.v1 import snapshot_pb2, types_pb2


def _pack(value: object) -> tuple[Type, types_pb2.Values, int | None]:
    from holm._data.packing import pack_many

    heap = MessageHeap()
    declared, data, rows = pack_many(value, heap)
    return declared, types_pb2.Values(data=data, heap=heap.data), rows


def _pack_one(value: object, role: str) -> tuple[str, types_pb2.Values]:
    declared, values, rows = _pack(value)
    if rows not in (None, 1):
        raise ValueError(f"one {declared.name} is needed, not {rows}")
    return declared.require(role).name, values


def _refers_to_entity(codec: Codec, data: bytes, offset: int, heap: MessageHeap) -> bool:
    if isinstance(codec, Struct):
        members = codec.members.values()
        return any(_refers_to_entity(one.codec, data, offset + one.offset, heap) for one in members)
    if isinstance(codec, Elements) and codec.element.shape.kind >= types_pb2.KIND_ENTITY:
        part = heap.load(data, offset) if codec.is_list else data[offset : offset + codec.size]
        offsets = range(0, len(part), codec.element.size)
        return any(_refers_to_entity(codec.element, part, at, heap) for at in offsets)
    return codec.shape.kind == types_pb2.KIND_ENTITY and any(data[offset : offset + 8])


class Posts:
    """Entries that apply in order, in one frame. It copies what it is given."""

    def __init__(self) -> None:
        self.messages: list[v1.Post] = []

    def _append(self, **post: Any) -> Self:
        self.messages.append(v1.Post(**post))
        return self

    def send(self, events: object) -> Self:
        """One event, or a list or an array of them."""
        if isinstance(events, list | tuple) and not events:
            return self
        declared, values, rows = _pack(events)
        name, count = declared.require("event").name, 1 if rows is None else rows
        return self._append(send=v1.Post.Send(type=name, count=count, values=values))

    def spawn(self, *components: object) -> Self:
        """Its entity fields must be null."""
        from holm._data.packing import pack_one

        scene, heap = snapshot_pb2.Snapshot(), MessageHeap()
        table = scene.tables.add(entities=struct.pack("<II", 0, 1))
        for component in components:
            declared, data = pack_one(component, heap)
            # The kernel takes them for names within the scene, and would make them null.
            if _refers_to_entity(declared.require("component").codec, data, 0, heap):
                raise ValueError(
                    f"a posted spawn cannot name other entities, as its {declared.name} does; post "
                    "an event, and spawn in its handler"
                )
            table.types.append(len(scene.types))
            table.columns.append(data)
            scene.types.append(declared.description)
        scene.heap = heap.data
        return self._append(spawn=scene)

    def despawn(self, entity: int) -> Self:
        return self._append(despawn=int(entity))

    def add(self, entity: int, *components: object) -> Self:
        """Adds or replaces components."""
        for name, value in [_pack_one(component, "component") for component in components]:
            self._append(add=v1.Post.Add(entity=int(entity), type=name, value=value))
        return self

    def remove(self, entity: int, *components: TypeLike) -> Self:
        for declared in [registry.resolve(one).require("component") for one in components]:
            self._append(remove=v1.Post.Remove(entity=int(entity), type=declared.name))
        return self

    def set(self, resource: object) -> Self:
        """Replaces the value of a resource."""
        name, value = _pack_one(resource, "resource")
        return self._append(set=v1.Post.Set(type=name, value=value))

    def transact(self, *steps: Step) -> int:
        """Returns the id of its outcome."""
        heap = MessageHeap()
        message = transaction(steps, heap)
        message.heap = heap.data
        # A new process must not repeat the ids of the last, whose outcomes may be on their way.
        message.id = int.from_bytes(os.urandom(8))
        self._append(transact=message)
        return message.id


def post(posts: object) -> Answer[None]:
    """Posts an event, or a holm.Posts, from any thread, and does not wait for it to apply. The
    answer is false if the kernel does not take it. What a run posts is part of that run: it
    applies once, if the run commits."""
    registry.plugin()
    assert registry.connection is not None
    messages = (posts if isinstance(posts, Posts) else Posts().send(posts)).messages
    if (run := getattr(registry.thread, "run", None)) is not None:
        run.done.steering.posts.extend(messages)
        return Answer(None, None)
    return Answer(None, registry.connection.post(messages) if messages else None)
