"""Between Python values and the bytes of a shape, one value at a time.

A struct is an instance of its class where one is known, and otherwise a dict. An enum is a member
of its class, or else an int. Arrays and lists are lists.
"""

import dataclasses
import operator
import struct
import typing
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from holm._data.field import Entity
from holm._data.heap import Heap, MessageHeap
from holm._process.suggestion import did_you_mean, report_unknown_name
from holm.v1 import types_pb2 as v1

Bytes = bytes | bytearray | memoryview

_FORMAT_CODES = dict(zip(range(v1.KIND_BOOL, v1.KIND_F64 + 1), "?bhiqBHIQfd", strict=True))
_FORMAT_CODES[v1.KIND_ENTITY] = "Q"


class InvalidValue(ValueError):
    """A value that its field cannot hold."""

    def __init__(self, cause: str, path: str = "") -> None:
        super().__init__(f"{path}: {cause}" if path else cause)
        self.cause = cause
        self.path = path

    def within(self, outer: str) -> "InvalidValue":
        return InvalidValue(self.cause, f"{outer}.{self.path}" if self.path else outer)


class Codec(ABC):
    has_handles = False
    format_code = ""  # Its format for the module `struct`, if it is one number.

    def __init__(self, shape: v1.Shape) -> None:
        self.shape = shape
        self.size = shape.size

    @abstractmethod
    def encode(self, value: Any, heap: Heap) -> bytes: ...

    @abstractmethod
    def decode(self, data: Bytes, offset: int, heap: Heap) -> Any: ...

    def zero(self) -> Any:
        return self.decode(bytes(self.size), 0, MessageHeap())

    def decode_all(self, data: Bytes, count: int, heap: Heap) -> list[Any]:
        return [self.decode(data, row * self.size, heap) for row in range(count)]


class Number(Codec):
    """Bools, entities and enums too."""

    def __init__(self, shape: v1.Shape, hint: Any) -> None:
        super().__init__(shape)
        self._stored = (shape.element if shape.kind == v1.KIND_ENUM else shape).kind
        self.format_code = _FORMAT_CODES[self._stored]
        self._format = struct.Struct("<" + self.format_code)
        self._members = {int(one): one for one in hint} if shape.enumerators and hint else {}
        self._is_entity = shape.kind == v1.KIND_ENTITY

    def encode(self, value: Any, heap: Heap) -> bytes:
        if isinstance(value, str) and self.shape.kind == v1.KIND_ENUM:
            value = self._enumerator(value)
        try:
            if self.format_code != "?" or value in (True, False):
                return self._format.pack(value)
        except (struct.error, OverflowError, TypeError):
            pass
        kind = v1.Kind.Name(self._stored).removeprefix("KIND_").lower()
        raise InvalidValue(f"{value!r} is no {kind}")

    def _enumerator(self, name: str) -> int:
        values = {one.name: one.value for one in self.shape.enumerators}
        if name not in values:
            raise InvalidValue(f'no enumerator "{name}"{did_you_mean(name, values)}')
        return values[name] % 2**64 if self.format_code == "Q" else values[name]

    def decode(self, data: Bytes, offset: int, heap: Heap) -> Any:
        (number,) = self._format.unpack_from(data, offset)
        return Entity(number) if self._is_entity else self._members.get(number, number)


class Text(Codec):
    has_handles = True

    def encode(self, value: Any, heap: Heap) -> bytes:
        if not isinstance(value, str):
            raise InvalidValue(f"{value!r} is no str")
        return heap.store(value.encode())

    def decode(self, data: Bytes, offset: int, heap: Heap) -> str:
        return heap.load(data, offset).decode(errors="replace")


class ByName:
    """For a list's elements: structs with a field `name` can be looked up by it."""

    _element: Codec

    def find(self: Any, name: str) -> Any:
        """None if there is no such element."""
        named = (one for one in self if (one["name"] if type(one) is dict else one.name) == name)
        return next(named, None)

    def find_id(self: Any, id: str) -> Any:
        """Likewise by a field `id`, which records have."""
        found = (one for one in self if (one["id"] if type(one) is dict else one.id) == id)
        return next(found, None)

    def __getitem__(self, key: Any) -> Any:
        """By name, the default if there is no such element, which is reported once."""
        if not isinstance(key, str):
            return super().__getitem__(key)  # type: ignore[misc]
        if not isinstance(self._element, Struct) or "name" not in self._element.members:
            raise TypeError("only a list of structs with a field `name` is indexed by name")
        found = self.find(key)
        if found is not None:
            return found
        elements: Any = self
        report_unknown_name(
            key, (one["name"] if type(one) is dict else one.name for one in elements)
        )
        return self._element.default()


class NamedList(ByName, list[Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Elements(Codec):
    """An array or a list."""

    def __init__(self, shape: v1.Shape, hint: Any) -> None:
        super().__init__(shape)
        self.element = codec_of(shape.element, typing.get_args(hint)[0] if hint else None)
        self.is_list = shape.kind == v1.KIND_LIST
        self.has_handles = self.is_list or self.element.has_handles
        self._kind = tuple if typing.get_origin(hint) is tuple else list

    def encode(self, value: Any, heap: Heap) -> bytes:
        if isinstance(value, str | Mapping) or not hasattr(value, "__len__"):
            raise InvalidValue(f"{value!r} is no list")
        if not self.is_list and len(value) != self.shape.count:
            raise InvalidValue(f"it has {self.shape.count} elements, not {len(value)}")
        data = self._join(value, heap)
        return heap.store(data) if self.is_list else data

    def _join(self, values: Any, heap: Heap) -> bytes:
        if self.element.format_code not in ("", "?"):
            try:
                return struct.pack(f"<{len(values)}{self.element.format_code}", *values)
            except (struct.error, OverflowError, TypeError):
                pass  # The loop below finds the element.
        parts = []
        for index, value in enumerate(values):
            try:
                parts.append(self.element.encode(value, heap))
            except InvalidValue as error:
                raise error.within(str(index)) from None
        return b"".join(parts)

    def decode(self, data: Bytes, offset: int, heap: Heap) -> Any:
        part = heap.load(data, offset) if self.is_list else data[offset : offset + self.size]
        count = len(part) // self.element.size
        if self.element.shape.kind <= v1.KIND_F64:
            return self._kind(struct.unpack(f"<{count}{self.element.format_code}", part))
        values = self.element.decode_all(part, count, heap)
        if (
            self._kind is list
            and isinstance(self.element, Struct)
            and "name" in self.element.members
        ):
            values = NamedList(values)
            values._element = self.element
        return values if self._kind is list else tuple(values)


class Member(NamedTuple):
    offset: int
    codec: Codec
    attribute: str  # What the class calls it.


class Struct(Codec):
    def __init__(self, shape: v1.Shape, cls: type | None, default: v1.Values | None = None) -> None:
        super().__init__(shape)
        self.cls = cls
        self._default = default
        hints = typing.get_type_hints(cls) if cls else {}
        names = [field.name for field in (dataclasses.fields(cls) if cls else shape.fields)]
        self.members = {
            field.name: Member(field.offset, codec_of(field.shape, hints.get(name)), name)
            for field, name in zip(shape.fields, names, strict=True)
        }
        self.has_handles = any(member.codec.has_handles for member in self.members.values())
        self._flat = self._flat_format() if cls and len(names) > 1 else None
        self._attributes = operator.attrgetter(*names or ["__class__"])

    def _flat_format(self) -> struct.Struct | None:
        """Packs a struct of plain numbers in one call."""
        codes, end = "<", 0
        for offset, codec, _ in self.members.values():
            if codec.format_code in ("", "?"):
                return None
            codes += f"{offset - end}x{codec.format_code}"
            end = offset + codec.size
        return struct.Struct(f"{codes}{self.size - end}x")

    def default(self) -> Any:
        if self._default is None or not self._default.data:
            return self.zero()
        return self.decode(self._default.data, 0, MessageHeap(self._default.heap))

    def encode(self, value: Any, heap: Heap) -> bytes:
        if self._flat and type(value) is self.cls:
            try:
                return self._flat.pack(*self._attributes(value))
            except (struct.error, OverflowError, TypeError):
                pass  # The loop below finds the field.
        data = bytearray(self.size)
        for name, part in self._parts(value).items():
            offset, codec, _ = self.members[name]
            try:
                data[offset : offset + codec.size] = codec.encode(part, heap)
            except InvalidValue as error:
                raise error.within(name) from None
        return bytes(data)

    def _parts(self, value: Any, base: Any = None) -> dict[str, Any]:
        """The value of each field. What a mapping leaves out comes from `base`, or the default."""
        if not isinstance(value, Mapping):
            return self._all_parts(value)
        parts = self._all_parts(self.default() if base is None else base)
        for name, part in value.items():
            if name not in parts:
                raise InvalidValue(f'no field "{name}"{did_you_mean(str(name), parts)}')
            codec = self.members[name].codec
            try:
                parts[name] = codec._parts(part, parts[name]) if isinstance(codec, Struct) else part
            except InvalidValue as error:
                raise error.within(name) from None
        return parts

    def _all_parts(self, value: Any) -> dict[str, Any]:
        if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value)]
            if names == [member.attribute for member in self.members.values()]:
                return {name: getattr(value, one.attribute) for name, one in self.members.items()}
        elif isinstance(value, Mapping) or _field_names(value) == tuple(self.members):
            return {name: value[name] for name in self.members}
        raise InvalidValue(f"{value!r} does not have the fields {', '.join(self.members)}")

    def decode(self, data: Bytes, offset: int, heap: Heap) -> Any:
        parts = [codec.decode(data, offset + at, heap) for at, codec, _ in self.members.values()]
        return self.cls(*parts) if self.cls else dict(zip(self.members, parts, strict=True))


def _field_names(row: object) -> object:
    return getattr(getattr(row, "dtype", None), "names", None)


def codec_of(shape: v1.Shape, hint: Any = None) -> Codec:
    """`hint` is the annotation of the field that has the shape, if there is one."""
    match shape.kind:
        case v1.KIND_STRUCT:
            if hint:
                return typing.cast(Codec, hint.__holm__.codec)
            return Struct(shape, None, shape.default_value)
        case v1.KIND_ARRAY | v1.KIND_LIST:
            return Elements(shape, hint)
        case v1.KIND_STRING:
            return Text(shape)
        case _:
            return Number(shape, hint)


def type_codec(description: v1.Type, cls: type | None = None) -> Struct:
    """Knows the type's default."""
    return Struct(description.shape, cls, description.default_value)
