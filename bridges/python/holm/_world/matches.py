"""The entities that a query matches in one run."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from holm._data.column import Array, column
from holm._data.datatype import Type
from holm._data.entity import as_entities, is_one, locate, locate_one
from holm._data.packing import pack_many
from holm._system.declaration import Join
from holm.v1 import plugin_pb2 as v1

if TYPE_CHECKING:
    from holm._process.run import Run


class MatchedChunk(NamedTuple):
    """One chunk."""

    id: int
    rows: int
    entities: int
    offsets: list[int]  # For each source; -1 where an optional component is absent.
    mask: Array | None


class Matches:
    """Yields, chunk by chunk, an array for each term that has values: alone if there is one such
    term, and otherwise in a tuple."""

    def __init__(self, run: "Run", join: Join) -> None:
        self._run = run
        self._sources = join.sources
        self._parts: list[MatchedChunk] = []
        required = [run.chunks(query) for query in join.required]
        excluded = [run.chunks(query) for query in join.excluded]
        shared = set(required[0]).intersection(*required[1:]).difference(*excluded)
        tables = [
            (run.chunks(source.query) if source.type else None, source.term)
            for source in join.sources
        ]
        filtered = [run.chunks(query) for query in join.required if run.is_filtered(query)]
        for number, chunk in required[0].items():
            if number not in shared:
                continue
            entities, offsets = chunk.entities, []
            for table, term in tables:
                if table is None:
                    offsets.append(entities)
                else:
                    offsets.append(table[number].columns[term] if number in table else -1)
            mask = self._mask([one[number] for one in filtered]) if filtered else None
            if mask is None or mask.any():
                self._parts.append(MatchedChunk(number, chunk.rows, entities, offsets, mask))

    def _mask(self, chunks: list[v1.Chunk]) -> Array | None:
        inbox, mask = self._run.views.segments[v1.SEGMENT_INBOX], None
        for chunk in chunks:
            if chunk.HasField("mask"):
                words = np.frombuffer(inbox, np.uint8, (chunk.rows + 7) // 8, chunk.mask)
                bits = np.unpackbits(words, count=chunk.rows, bitorder="little").view(bool)
                mask = bits if mask is None else mask & bits
        return mask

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
        writes = any(source.writable for source in self._sources)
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

    @cached_property
    def _part_indices(self) -> dict[int, int]:
        return {part.id: part_index for part_index, part in enumerate(self._parts)}

    def _find_one(self, entity: int) -> tuple[MatchedChunk, int] | None:
        slot = locate_one(*self._run.slots(), entity)
        if slot is None or slot[0] not in self._part_indices:
            return None
        part = self._parts[self._part_indices[slot[0]]]
        return (part, slot[1]) if part.mask is None or part.mask[slot[1]] else None

    def _find(self, entities: Array) -> tuple[Array, Array]:
        """For each, the index of its part, or -1, and its row."""
        alive, chunks, rows = locate(*self._run.slots(), entities)
        table = np.full(max(self._part_indices, default=0) + 2, -1)
        table[list(self._part_indices)] = np.arange(len(self._parts))
        part_indices = np.where(alive, table.take(chunks, mode="clip"), -1)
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
            return _one_or_tuple(
                [None if one is None else one[found[1]] for one in self._arrays(found[0])]
            )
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
                    cells, present, offsets = self._cells(nth, size, *self._find(ids))
                    cells[offsets] = np.frombuffer(data, cells.dtype)[present]
                return
        raise LookupError(f"this query does not write {packed.type.name}")


def _one_or_tuple(arrays: list[Any]) -> Any:
    return arrays[0] if len(arrays) == 1 else tuple(arrays)


def _read_only(array: Array) -> Array:
    """A write to a copy would be silently lost."""
    array.flags.writeable = False
    return array
