"""What the generated `deps` modules declare other packages' types with.

A crash capsule holds such modules as they were generated, so this path and these names are fixed.
"""

import dataclasses
import typing
from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar, dataclass_transform

from holm._data.codec import codec_of
from holm._data.declared import attach_type, set_default
from holm._data.heap import MessageHeap
from holm.v1 import types_pb2 as v1

T = TypeVar("T")
E = TypeVar("E", bound=IntEnum)

# Stands for the default that the type's description has.
DEFAULT: Any = dataclasses.MISSING


def imported_enum(description: bytes) -> Callable[[type[E]], type[E]]:
    """`description` is a serialised holm.v1.Type."""

    def decorate(cls: type[E]) -> type[E]:
        attach_type(cls, v1.Type.FromString(description))
        return cls

    return decorate


@dataclass_transform()
def imported(description: bytes) -> Callable[[type[T]], type[T]]:
    """The class has a field for each of the description's, in order."""

    def decorate(cls: type[T]) -> type[T]:
        parsed = v1.Type.FromString(description)
        data = parsed.default_value.data or bytes(parsed.shape.size)
        heap = MessageHeap(parsed.default_value.heap)
        hints = typing.get_type_hints(cls).items()
        for field, (name, hint) in zip(parsed.shape.fields, hints, strict=True):
            codec = codec_of(field.shape, hint)
            set_default(cls, name, partial(codec.decode, data, field.offset, heap))
        attach_type(dataclasses.dataclass(cls), parsed)
        return cls

    return decorate
