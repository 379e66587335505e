"""Run conditions: the values of a system's `when`."""

from typing import NamedTuple

from holm._data.datatype import TypeLike
from holm.v1 import systems_pb2 as v1


class Condition(NamedTuple):
    resource: TypeLike
    field: str
    values: tuple[int, ...]
    negated: bool = False
    kind: v1.Condition.Kind = v1.Condition.KIND_VALUE


def Is(resource: TypeLike, field: str, value: int, *more: int) -> Condition:
    """Holds if a bool, integer or enum field, such as "boss.awake", has one of the values."""
    return Condition(resource, field, (value, *more))


def IsNot(resource: TypeLike, field: str, value: int, *more: int) -> Condition:
    """Holds if the field has none of the values."""
    return Condition(resource, field, (value, *more), negated=True)


def InState(resource: TypeLike, field: str, value: int, *more: int) -> Condition:
    """Holds while the game is in one of the states. The system misses the events of other times."""
    return Condition(resource, field, (value, *more), kind=v1.Condition.KIND_IN_STATE)


def OnEnter(resource: TypeLike, field: str, value: int, *more: int) -> Condition:
    """The system runs once each time that the game enters one of the states from another."""
    return Condition(resource, field, (value, *more), kind=v1.Condition.KIND_ENTER)


def OnExit(resource: TypeLike, field: str, value: int, *more: int) -> Condition:
    """The system runs once each time that the game leaves the states."""
    return Condition(resource, field, (value, *more), kind=v1.Condition.KIND_EXIT)
