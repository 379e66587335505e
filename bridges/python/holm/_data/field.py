"""The annotations and options of a type's fields."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from holm.v1 import types_pb2 as v1


class Stored(NamedTuple):
    kind: v1.Kind
    size: int


i8 = Annotated[int, Stored(v1.KIND_I8, 1)]
i16 = Annotated[int, Stored(v1.KIND_I16, 2)]
i32 = Annotated[int, Stored(v1.KIND_I32, 4)]
i64 = Annotated[int, Stored(v1.KIND_I64, 8)]
u8 = Annotated[int, Stored(v1.KIND_U8, 1)]
u16 = Annotated[int, Stored(v1.KIND_U16, 2)]
u32 = Annotated[int, Stored(v1.KIND_U32, 4)]
u64 = Annotated[int, Stored(v1.KIND_U64, 8)]
f32 = Annotated[float, Stored(v1.KIND_F32, 4)]
f64 = Annotated[float, Stored(v1.KIND_F64, 8)]


class Entity(int):
    """An entity's id. 0 is null. In an array it is a uint64."""

    __slots__ = ()


class Length(NamedTuple):
    """Makes a list a fixed array: `Annotated[list[holm.f32], holm.Length(16)]`."""

    elements: int


def names(given: str | Sequence[str]) -> list[str]:
    """One name stands for a list of it, and not of its letters."""
    return [given] if isinstance(given, str) else list(given)


def attribute_list(attributes: Mapping[str, str] | None) -> list[v1.Attribute]:
    return [v1.Attribute(name=name, value=value) for name, value in (attributes or {}).items()]


def field(
    default: Any = dataclasses.MISSING,
    *,
    default_factory: Callable[[], Any] | None = None,
    formerly: str | Sequence[str] = (),
    attributes: Mapping[str, str] | None = None,
) -> Any:
    """A field's default, the names that it had in earlier builds, and its labels."""
    details = {
        "holm": v1.Field(former_names=names(formerly), attributes=attribute_list(attributes))
    }
    if default_factory is not None:
        return dataclasses.field(default_factory=default_factory, metadata=details)
    return dataclasses.field(default=default, metadata=details)
