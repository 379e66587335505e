"""Run conditions: the values of a system's `when`."""

from typing import NamedTuple

from holm._data.datatype import TypeLike


class Condition(NamedTuple):
    resource: TypeLike
    field: str
    values: tuple[int, ...]
    negated: bool


def Is(resource: TypeLike, field: str, value: int, *more: int) -> Condition:
    """Holds if a bool, integer or enum field, such as "boss.awake", has one of the values."""
    return Condition(resource, field, (value, *more), negated=False)


def IsNot(resource: TypeLike, field: str, value: int, *more: int) -> Condition:
    """Holds if the field has none of the values."""
    return Condition(resource, field, (value, *more), negated=True)
