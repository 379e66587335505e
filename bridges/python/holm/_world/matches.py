"""The entities that a query matches in one run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from holm._data.column import Array, column
from holm._data.datatype import Type
from holm._data.entity import as_entities, is_one, locate, locate_one
from holm._data.packing import pack_many
from holm._world.selection import MatchedChunk, Selection
from holm.v1 import plugin_pb2 as v1

if TYPE_CHECKING:
    from holm._process.run import Run


class Matches:
    """Yields, chunk by chunk, an array for each term that has values: alone if there is one such
    term, and otherwise in a tuple."""

    def __init__(self, run: "Run", selection: Selection) -> None:
        self._run = run
        self._selection = selection
        self._sources = selection.sources
        self._parts = selection.parts

    def _arrays(self, part: MatchedChunk) -> list[Array | None]:
        views = self._run.open_views()
        arrays: list[Array | None] = []
        for (declared, _, _, segment, writable), offset in zip(
            self._sources, part.offsets, strict=True
        ):
            if offset < 0:
                arrays.append(None)
            elif declared is None:
                arrays.append(views.entities(v1.SEGMENT_ENTITIES, offset, part.rows))
            else:
                arrays.append(views.array(declared, segment, offset, part.rows, writable))
        return arrays

    def __iter__(self) -> Iterator[Any]:
        writes = self._selection.written_queries
        for query, log in self._run.write_logs.items():
            if query in writes:
                log.stop()
        # All at once, since the work on each chunk pushes this code out of the processor's cache.
        for part, arrays in [(part, self._arrays(part)) for part in self._parts]:
            if part.mask is None:
                yield _one_or_tuple(arrays)
            elif writes:
                # Only a contiguous range of rows can be a view.
                edges = np.flatnonzero(np.diff(part.mask, prepend=False, append=False)).tolist()
                for begin, end in zip(edges[::2], edges[1::2], strict=True):
                    yield _one_or_tuple([None if one is None else one[begin:end] for one in arrays])
            else:
                yield _one_or_tuple(
                    [None if one is None else _read_only(one[part.mask]) for one in arrays]
                )

    def count(self) -> int:
        return sum(part.rows if part.mask is None else int(part.mask.sum()) for part in self._parts)

    def __bool__(self) -> bool:
        return bool(self._parts)

    def entities(self) -> Array:
        """A new array of them all, in the order of the chunks."""
        views, parts = self._run.open_views(), [np.empty(0, np.uint64)]
        for part in self._parts:
            ids = views.entities(v1.SEGMENT_ENTITIES, part.entities, part.rows)
            parts.append(ids if part.mask is None else ids[part.mask])
        return np.concatenate(parts)

    def _find_one(self, entity: int) -> tuple[MatchedChunk, int] | None:
        slot = locate_one(*self._run.slots(), entity)
        if slot is None or (part := self._selection.by_id.get(slot[0])) is None:
            return None
        return (part, slot[1]) if part.mask is None or part.mask[slot[1]] else None

    def _find(self, entities: Array) -> tuple[Array, Array]:
        """For each, the index of its part, or -1, and its row."""
        alive, chunks, rows = locate(*self._run.slots(), entities)
        part_indices = np.where(alive, self._selection.indices.take(chunks, mode="clip"), -1)
        for part_index, part in enumerate(self._parts):
            if part.mask is not None:
                here = np.flatnonzero(part_indices == part_index)
                part_indices[here[~part.mask[rows[here]]]] = -1
        return part_indices, rows

    def contains(self, entities: Any) -> Any:
        """Whether an entity matches; or, for an array of them, an array of bools."""
        if is_one(entities):
            return self._find_one(entities) is not None
        return self._find(as_entities(entities))[0] >= 0

    def get(self, entities: Any) -> Any:
        """For one entity, its rows, which are views, or None if it does not match. For an array of
        them, read-only copies, which have the type's default where there is no value."""
        if is_one(entities):
            found = self._find_one(entities)
            if found is None:
                return None
            part, row = found
            if logs := self._run.write_logs:
                sources = zip(self._sources, part.offsets, strict=True)
                for query in {one.query for one, offset in sources if one.writable and offset >= 0}:
                    if query in logs:
                        logs[query].add(part.id, row)
            return _one_or_tuple([None if one is None else one[row] for one in self._arrays(part)])
        ids = as_entities(entities)
        part_indices, rows = self._find(ids)
        return _one_or_tuple(
            [
                _read_only(
                    self._gather(nth, source.type, part_indices, rows)
                    if source.type
                    else np.where(part_indices >= 0, ids, np.uint64(0))
                )
                for nth, source in enumerate(self._sources)
            ]
        )

    def _cells(
        self, nth: int, size: int, part_indices: Array, rows: Array
    ) -> tuple[Array, Array, Array]:
        """An array with a value at every byte of a source's segment, which of the entities have a
        value, and where in that array theirs are."""
        source = self._sources[nth]
        starts = np.array([part.offsets[nth] for part in self._parts] + [-1])[part_indices]
        present = starts >= 0
        root = self._run.open_views().root(source.segment, source.writable)
        cells: Array = np.ndarray(max(len(root) - size + 1, 0), f"V{size}", root, strides=(1,))
        return cells, present, (starts + rows.astype(np.intp) * size)[present]

    def _gather(self, nth: int, declared: Type, part_indices: Array, rows: Array) -> Array:
        heap, size = self._run.open_views().heap, declared.codec.size
        values = np.empty(len(part_indices), declared.dtype)
        if size > 0:
            cells, present, offsets = self._cells(nth, size, part_indices, rows)
            raw = values.view(cells.dtype)
            raw[present] = cells[offsets]
            if len(offsets) < len(part_indices):
                raw[~present] = np.void(declared.encode(declared.codec.default(), heap))
        return column(values, declared.codec, heap)

    def set(self, entities: Any, values: object) -> None:
        """Writes one value, or an array of them, to those of the entities that have a value."""
        ids = as_entities(entities)
        packed = pack_many(values, self._run.open_views().heap)
        size, data = packed.type.codec.size, packed.broadcast(len(ids))
        for nth, source in enumerate(self._sources):
            if source.writable and source.type and source.type.name == packed.type.name:
                if size > 0:
                    part_indices, rows = self._find(ids)
                    cells, present, offsets = self._cells(nth, size, part_indices, rows)
                    if log := self._run.write_logs.get(source.query):
                        log.add_many(self._selection.ids[part_indices[present]], rows[present])
                    cells[offsets] = np.frombuffer(data, cells.dtype)[present]
                return
        raise LookupError(f"this query does not write {packed.type.name}")


def _one_or_tuple(arrays: list[Any]) -> Any:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def _read_only(array: Array) -> Array:
    """A write to a copy would be silently lost."""
    array.flags.writeable = False
    return array
