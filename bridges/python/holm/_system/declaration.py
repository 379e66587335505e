"""A system's declaration, and where in a Run each thing that it declared is.

Each component in `reads` and `writes` is a query of one term. ctx.query joins those by chunk, so a
system need not say beforehand how it combines them.
"""

from typing import NamedTuple

from holm._data import registry
from holm._data.datatype import Type, TypeLike
from holm._data.field import Entity, attribute_list, names
from holm._system import saved_state
from holm._system.function import Definition
from holm._world.term import Query, Removed, Term, TermLike, as_term
from holm.v1 import plugin_pb2
from holm.v1 import systems_pb2 as v1

PLAYER = "player.Player"


class ColumnSource(NamedTuple):
    """Where one of the arrays that a query yields comes from."""

    type: Type | None  # None for the entities.
    query: int = 0
    term: int = 0
    segment: int = 0
    writable: bool = False


class Join(NamedTuple):
    required: list[int]  # Queries that must all have a chunk.
    excluded: list[int]
    sources: list[ColumnSource]
    # For each Or, its queries, and whether each passes the rows that it does not match.
    groups: list[list[tuple[int, bool]]]


def _label(given: TypeLike) -> str:
    return repr(given) if isinstance(given, str) else registry.resolve(given).name.split(".")[1]


class System:
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.full_name = registry.full_name(definition.name)
        self.trigger = definition.timing.trigger
        self.per_player = definition.options.get("per_player", False)
        self.message = self._begin_message()
        self.argument = registry.resolve(definition.argument) if definition.argument else None
        self.answer = registry.resolve(definition.answer) if definition.answer else None
        self.message.argument = self.argument.name if self.argument else ""
        self.message.answer = self.answer.name if self.answer else ""
        self._singles: dict[tuple[str, int], int] = {}  # Queries, by type and filter.
        self._joins: dict[tuple[object, ...], Join] = {}
        self._add_access()

    def _begin_message(self) -> v1.System:
        options, period = self.definition.options, self.definition.timing.period
        message = v1.System(
            name=self.definition.name,
            trigger=self.trigger,
            stage=options.get("stage", ""),
            before=names(options.get("before", ())),
            after=names(options.get("after", ())),
            commands=options.get("commands", False),
            attributes=attribute_list(options.get("attributes")),
            period=v1.Period(numerator=period[0], denominator=period[1]) if period else None,
            event_only=options.get("event_only", False),
            asks=dict.fromkeys(call.name for call in options.get("asks", ())),
            replaces=options.get("replaces", ""),
            identity=self.definition.identity,
            state=saved_state.describe(self.definition.state) if self.definition.state else None,
        )
        for resource, field, values, negated, kind in options.get("when", ()):
            message.conditions.add(
                resource=registry.resolve(resource).require("resource").name,
                field=field,
                values=[value - 2**64 if value >= 2**63 else int(value) for value in values],
                negated=negated,
                kind=kind,
            )
        return message

    def _add_access(self) -> None:
        options = self.definition.options
        for query in options.get("queries", ()):
            self._add_query(query)
        # The strongest access to a type comes first, and stands for the others.
        for written in options.get("writes", ()):
            self._add(Term(written, v1.ACCESS_WRITE))
        terms: list[Term] = []
        for read in options.get("reads", ()):
            if isinstance(read, Removed):
                self.message.removals.append(registry.resolve(read.type).require("component").name)
            else:
                terms.extend(as_term(read).alternatives)
        if self.per_player:
            if PLAYER not in {one.name for one in registry.plugin()._welcome.catalogue}:
                raise LookupError(
                    'per_player needs the package `player`; add `player = "*"` to [deps] in this '
                    "package's manifest.toml"
                )
            terms.append(Term(PLAYER))
        for term in sorted(terms, key=lambda term: not term.has_value):
            self._add(term)

    def _add(self, term: Term) -> None:
        declared, message = registry.resolve(term.type), self.message
        if declared.role == "event" and term.has_value:
            events = message.sends if term.access == v1.ACCESS_WRITE else message.receives
            if declared.name not in events:
                events.append(declared.name)
        elif declared.role == "resource" and term.has_value:
            if all(one.type != declared.name for one in message.resources):
                message.resources.add(type=declared.name, access=term.access)
        elif (declared.require("component").name, term.filter) not in self._singles:
            self._singles[declared.name, term.filter] = len(message.queries)
            access = term.access if term.has_value else v1.ACCESS_WITH
            message.queries.add().terms.add(type=declared.name, access=access, filter=term.filter)

    def _add_query(self, query: Query) -> None:
        index = len(self.message.queries)
        terms, sources = self.message.queries.add().terms, []
        for position, term in enumerate(query.terms):
            if term.type is Entity:
                sources.append(ColumnSource(None))
                continue
            for each in term.alternatives:
                declared = registry.resolve(each.type).require("component")
                terms.add(
                    type=declared.name,
                    access=each.access,
                    optional=each.optional,
                    filter=each.filter,
                    group=position + 1 if term.others else 0,
                )
            if term.has_value:
                sources.append(self._source(declared, index, len(terms) - 1))
        self._joins[query,] = Join([index], [], sources, [])

    def _source(self, declared: Type, query: int, term: int) -> ColumnSource:
        segment = plugin_pb2.SEGMENT_FIRST_TYPE + registry.plugin().id_of(declared.name)
        writable = self.message.queries[query].terms[term].access == v1.ACCESS_WRITE
        return ColumnSource(declared, query, term, segment, writable)

    def join(self, terms: tuple[TermLike | Query, ...]) -> Join:
        if terms not in self._joins:
            join = Join([], [], [], [])
            for term in terms:
                if isinstance(term, Query):
                    raise LookupError(
                        f"give ctx.query a holm.Query alone, and list it in the `queries` of "
                        f"{self.full_name}"
                    )
                self._extend(join, as_term(term))
            if not join.required and all(any(out for _, out in one) for one in join.groups):
                raise TypeError(
                    "this query requires no component; to visit every entity, list a holm.Query "
                    "with these terms in the system's `queries`"
                )
            self._joins[terms] = join
        return self._joins[terms]

    def _query_for(self, term: Term) -> int:
        declared = registry.resolve(term.type).require("component")
        index = self._singles.get((declared.name, term.filter))
        access = None if index is None else self.message.queries[index].terms[0].access
        if index is None or (term.has_value and access == v1.ACCESS_WITH):
            wrapper = {v1.FILTER_ADDED: "holm.Added({})", v1.FILTER_CHANGED: "holm.Changed({})"}
            raise self.undeclared(term.type, "reads", wrapper.get(term.filter, "{}"))
        if term.access == v1.ACCESS_WRITE and access != v1.ACCESS_WRITE:
            raise self.undeclared(term.type, "writes")
        return index

    def _extend(self, join: Join, term: Term) -> None:
        if term.type is Entity:
            join.sources.append(ColumnSource(None))
            return
        if term.others:
            group = term.alternatives
            join.groups.append(
                [(self._query_for(each), each.access == v1.ACCESS_WITHOUT) for each in group]
            )
            return
        index = self._query_for(term)
        if term.access == v1.ACCESS_WITHOUT:
            join.excluded.append(index)
        elif not term.optional:
            join.required.append(index)
        if term.has_value:
            join.sources.append(self._source(registry.resolve(term.type), index, 0))

    def undeclared(self, given: TypeLike, option: str, spelling: str = "{}") -> LookupError:
        return LookupError(
            f"{self.full_name} needs {spelling.format(_label(given))} in its `{option}`"
        )
