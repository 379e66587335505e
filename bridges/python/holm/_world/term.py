"""The terms of queries."""

from typing import NamedTuple

from holm._data.datatype import TypeLike
from holm.v1 import systems_pb2 as v1


class Term(NamedTuple):
    type: TypeLike
    access: v1.Access = v1.ACCESS_READ
    optional: bool = False
    filter: v1.Filter = v1.FILTER_NONE
    others: tuple["Term", ...] = ()  # In an Or, the further alternatives.

    @property
    def alternatives(self) -> tuple["Term", ...]:
        return (self._replace(others=()), *self.others)

    @property
    def has_value(self) -> bool:
        return self.access in (v1.ACCESS_READ, v1.ACCESS_WRITE)


class Removed(NamedTuple):
    """In `reads`: ctx.removed gives the entities that lose a component."""

    type: TypeLike


TermLike = TypeLike | Term


def as_term(given: TermLike) -> Term:
    return given if isinstance(given, Term) else Term(given)


def Write(component: TermLike) -> Term:
    """In a holm.Query, where a bare type only reads."""
    return as_term(component)._replace(access=v1.ACCESS_WRITE)


def Optional(component: TermLike) -> Term:
    """Also matches entities without the component, and gives None for those."""
    return as_term(component)._replace(optional=True)


def With(component: TypeLike) -> Term:
    """Matches entities that have the component, and gives nothing."""
    return Term(component, v1.ACCESS_WITH)


def Without(component: TypeLike) -> Term:
    """Matches entities that lack the component."""
    return Term(component, v1.ACCESS_WITHOUT)


def Added(component: TypeLike) -> Term:
    """Matches entities that gained the component since the system's last run."""
    return Term(component, v1.ACCESS_WITH, filter=v1.FILTER_ADDED)


def Changed(component: TypeLike) -> Term:
    """Matches entities that gained the component, or have another value, since the last run."""
    return Term(component, v1.ACCESS_WITH, filter=v1.FILTER_CHANGED)


def Or(first: Term, *others: Term) -> Term:
    """Matches entities that pass at least one of these With, Without, Added and Changed terms."""
    terms = [each for given in (first, *others) for each in as_term(given).alternatives]
    if any(term.has_value for term in terms):
        raise TypeError(
            "holm.Or takes only holm.With, Without, Added and Changed; to read the components, "
            "add holm.Optional terms"
        )
    return terms[0]._replace(others=tuple(terms[1:]))


class Query:
    """A query that a system declares whole, in `queries`, so the kernel sends only its matches."""

    def __init__(self, *terms: TermLike) -> None:
        self.terms = tuple(as_term(term) for term in terms)
