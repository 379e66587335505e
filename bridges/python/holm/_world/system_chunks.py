"""The chunks of a system's queries, which are kept for as long as the kernel says `unchanged`."""

from collections.abc import Sequence

from holm._process.segments import Segments
from holm._system.declaration import System
from holm._world.selection import Selection
from holm._world.term import Query, TermLike
from holm.v1 import plugin_pb2 as v1


class SystemChunks:
    """Its chunks never change, since a run that waits for an answer may outlast a later one."""

    def __init__(self, system: System, messages: list[v1.Matches]) -> None:
        self._system = system
        self._messages = messages
        self._by_id: dict[int, dict[int, v1.Chunk]] = {}
        self._rows: dict[int, int] = {}
        self._selections: dict[tuple[object, ...], Selection] = {}

    def updated(self, messages: Sequence[v1.Matches]) -> "SystemChunks":
        """For the system's next run."""
        changed = {query for query, message in enumerate(messages) if not message.unchanged}
        if not changed:
            return self
        merged = [
            message if query in changed else self._messages[query]
            for query, message in enumerate(messages)
        ]
        later = SystemChunks(self._system, merged)
        later._selections = {
            terms: one for terms, one in self._selections.items() if changed.isdisjoint(one.queries)
        }
        return later

    def rows(self, query: int) -> int:
        """In the chunks of a declared query."""
        if query not in self._rows:
            self._rows[query] = sum(chunk.rows for chunk in self._messages[query].chunks)
        return self._rows[query]

    def select(self, terms: tuple[TermLike | Query, ...], segments: Segments) -> Selection:
        selection = self._selections.get(terms)
        if selection is None:
            selection = Selection(self._system.join(terms), self._of, segments[v1.SEGMENT_INBOX])
            self._selections[terms] = selection
        return selection

    def _of(self, query: int) -> dict[int, v1.Chunk]:
        if query not in self._by_id:
            self._by_id[query] = {chunk.id: chunk for chunk in self._messages[query].chunks}
        return self._by_id[query]
