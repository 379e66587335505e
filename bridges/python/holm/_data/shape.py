"""From annotations to shapes, laid out as a C compiler would."""

import enum
import typing
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from holm._data.field import Entity, Length, Stored, names
from holm._data.registry import package_of
from holm.v1 import types_pb2 as v1

_PLAIN: dict[Any, Stored] = {
    bool: Stored(v1.KIND_BOOL, 1),
    int: Stored(v1.KIND_I64, 8),
    float: Stored(v1.KIND_F64, 8),
    str: Stored(v1.KIND_STRING, 8),
    Entity: Stored(v1.KIND_ENTITY, 8),
}


def shape_of(hint: Any) -> v1.Shape:
    metadata: list[object] = []
    if typing.get_origin(hint) is Annotated:
        hint, *metadata = typing.get_args(hint)
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    for annotation in metadata:
        if isinstance(annotation, Stored):
            return v1.Shape(kind=annotation.kind, size=annotation.size)
        if isinstance(annotation, Length) and origin is list and arguments:
            return _array(shape_of(arguments[0]), annotation.elements)
    if origin is list and arguments:
        return v1.Shape(kind=v1.KIND_LIST, size=8, element=shape_of(arguments[0]))
    if origin is tuple and len(set(arguments)) == 1:
        return _array(shape_of(arguments[0]), len(arguments))
    if isinstance(hint, type):
        if hint in _PLAIN:
            return v1.Shape(kind=_PLAIN[hint].kind, size=_PLAIN[hint].size)
        if declared := vars(hint).get("__holm__"):
            return _named(declared.description)
        if issubclass(hint, enum.IntEnum):
            return enum_shape(hint, v1.Shape(kind=v1.KIND_I32, size=4), {})
    raise TypeError(
        f"{getattr(hint, '__name__', hint) if origin is None else hint} cannot be a field; use "
        "bool, a number such as holm.f32, str, holm.Entity, an IntEnum, a class with @holm.struct, "
        "a list[...] of one of these, or a tuple[...] of several of one"
    )


def _named(description: v1.Type) -> v1.Shape:
    if description.shape.size == 0:
        raise TypeError(f"{description.name} has no fields, so it cannot be part of another type")
    shape = v1.Shape()
    shape.CopyFrom(description.shape)
    shape.name = description.name
    if any(description.default_value.data):
        shape.default_value.CopyFrom(description.default_value)
    return shape


def _array(element: v1.Shape, count: int) -> v1.Shape:
    if not 0 < count * element.size <= 64 << 10:
        raise TypeError(f"an array takes from one element to 64 KiB, not {count} elements")
    return v1.Shape(kind=v1.KIND_ARRAY, size=element.size * count, element=element, count=count)


def enum_shape(
    cls: type[enum.IntEnum], stored: v1.Shape, formerly: Mapping[str, str | Sequence[str]]
) -> v1.Shape:
    if not v1.KIND_I8 <= stored.kind <= v1.KIND_U64:
        raise TypeError(f"{cls.__name__} must be stored as an integer, such as holm.u8")
    for name in formerly.keys() - cls.__members__.keys():
        raise TypeError(f'`formerly` names "{name}", which is no member of {cls.__name__}')
    span = 256**stored.size
    minimum = -span // 2 if stored.kind <= v1.KIND_I64 else 0
    shape = v1.Shape(kind=v1.KIND_ENUM, size=stored.size, element=stored)
    shape.name = f"{package_of(cls)}.{cls.__name__}"
    for name, member in cls.__members__.items():
        if not minimum <= member < minimum + span:
            raise TypeError(f"{cls.__name__}.{name} does not fit; give @holm.enum a wider integer")
        value = member - 2**64 if member >= 2**63 else int(member)
        shape.enumerators.add(name=name, value=value, former_names=names(formerly.get(name, ())))
    return shape


def struct_shape(fields: Sequence[v1.Field]) -> v1.Shape:
    """Gives each field its offset."""
    end = 0
    for field in fields:
        field.offset = end + -end % _alignment(field.shape)
        end = field.offset + field.shape.size
    shape = v1.Shape(kind=v1.KIND_STRUCT, fields=fields)
    shape.size = end + -end % _alignment(shape)
    return shape


def _alignment(shape: v1.Shape) -> int:
    match shape.kind:
        case v1.KIND_STRING | v1.KIND_LIST:
            return 4
        case v1.KIND_ARRAY:
            return _alignment(shape.element)
        case v1.KIND_STRUCT:
            return max((_alignment(field.shape) for field in shape.fields), default=1)
        case _:
            return shape.size
