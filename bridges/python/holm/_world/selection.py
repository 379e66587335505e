"""The chunks that one ctx.query matches. It has no array of the world, so it can outlast a run."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from holm._data.column import Array
from holm._system.declaration import Join
from holm.v1 import plugin_pb2 as v1


class MatchedChunk(NamedTuple):
    """One chunk."""

    id: int
    rows: int
    entities: int
    offsets: list[int]  # For each source; -1 where an optional component is absent.
    mask: Array | None


class Selection:
    """`chunks` gives those of a declared query, by id."""

    def __init__(
        self, join: Join, chunks: Callable[[int], dict[int, v1.Chunk]], inbox: memoryview
    ) -> None:
        self.sources = join.sources
        self.written_queries = {source.query for source in join.sources if source.writable}
        self.queries = {*join.required, *join.excluded}
        self.queries.update(source.query for source in join.sources if source.type)
        self.queries.update(query for group in join.groups for query, _ in group)
        self.parts: list[MatchedChunk] = []
        required = [chunks(query) for query in join.required]
        excluded = [chunks(query) for query in join.excluded]
        groups = [[(chunks(query), lacks) for query, lacks in group] for group in join.groups]
        candidates = required[0] if required else _union(groups)
        shared = set(candidates).intersection(*required[1:]).difference(*excluded)
        tables = [
            (chunks(source.query) if source.type else None, source.term) for source in join.sources
        ]
        for number, chunk in candidates.items():
            if number not in shared:
                continue
            entities, offsets = chunk.entities, []
            for table, term in tables:
                if table is None:
                    offsets.append(entities)
                else:
                    offsets.append(table[number].columns[term] if number in table else -1)
            mask = _mask([one[number] for one in required], inbox)
            for group in groups:
                if (passed := _group_mask(group, chunk, inbox)) is not None:
                    mask = passed if mask is None else mask & passed
            if mask is None or mask.any():
                self.parts.append(MatchedChunk(number, chunk.rows, entities, offsets, mask))

    @cached_property
    def by_id(self) -> dict[int, MatchedChunk]:
        return {part.id: part for part in self.parts}

    @cached_property
    def ids(self) -> Array:
        return np.array([part.id for part in self.parts], np.uint32)

    @cached_property
    def indices(self) -> Array:
        """For each chunk's id, the index of its part, or -1. It ends with a -1."""
        table = np.full(max(self.by_id, default=0) + 2, -1)
        table[self.ids] = np.arange(len(self.parts))
        return table


# The chunks of each alternative of an Or, and whether it is for the entities that they lack.
_Group = list[tuple[dict[int, v1.Chunk], bool]]


def _union(groups: list[_Group]) -> dict[int, v1.Chunk]:
    """The chunks of the first Or that has no Without."""
    group = next(one for one in groups if not any(lacks for _, lacks in one))
    return {number: chunk for table, _ in group for number, chunk in table.items()}


def _group_mask(group: _Group, chunk: v1.Chunk, inbox: memoryview) -> Array | None:
    passed = np.zeros(chunk.rows, bool)
    for table, lacks in group:
        if (chunk.id in table) != lacks:
            mask = None if lacks else _mask([table[chunk.id]], inbox)
            if mask is None:
                return None
            passed |= mask
    return passed


def _mask(chunks: list[v1.Chunk], inbox: memoryview) -> Array | None:
    mask = None
    for chunk in chunks:
        if chunk.HasField("mask"):
            words = np.frombuffer(inbox, np.uint8, (chunk.rows + 7) // 8, chunk.mask)
            bits = np.unpackbits(words, count=chunk.rows, bitorder="little").view(bool)
            mask = bits if mask is None else mask & bits
    return mask
