"""The decorators that declare types. Each makes a dataclass whose fields all have defaults."""

import copy
import dataclasses
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from functools import partial
from typing import Any, TypedDict, TypeVar, Unpack, dataclass_transform, overload

from holm._data import registry
from holm._data.codec import codec_of
from holm._data.datatype import Type
from holm._data.field import attribute_list, i32, names
from holm._data.heap import MessageHeap
from holm._data.shape import enum_shape, shape_of, struct_shape
from holm.v1 import types_pb2 as v1

T = TypeVar("T")
E = TypeVar("E", bound=IntEnum)


class TypeOptions(TypedDict, total=False):
    transient: bool  # Neither saved nor hashed.
    attributes: Mapping[str, str]  # Labels that only packages interpret.
    formerly: str | Sequence[str]  # Its names in earlier builds.


def set_default(cls: type, name: str, fallback: Callable[[], object]) -> None:
    """Unlike a plain dataclass, allows a mutable default, or none."""
    given: Any = vars(cls).get(name, dataclasses.MISSING)
    metadata = None
    if isinstance(given, dataclasses.Field):
        if given.default_factory is not dataclasses.MISSING:
            return
        metadata = given.metadata
        given = given.default
    value = fallback() if given is dataclasses.MISSING else given
    if isinstance(value, int | float | str):
        setattr(cls, name, dataclasses.field(default=value, metadata=metadata))
    else:
        factory = partial(copy.deepcopy, value)
        setattr(cls, name, dataclasses.field(default_factory=factory, metadata=metadata))


def _implicit_default(hint: Any) -> object:
    """Zero, but a struct has its own defaults, also in an array."""
    shape = shape_of(hint)
    while typing.get_origin(hint) is typing.Annotated:
        hint = typing.get_args(hint)[0]
    if shape.kind == v1.KIND_STRUCT:
        return hint()
    if shape.kind == v1.KIND_ARRAY:
        element = typing.get_args(hint)[0]
        return typing.get_origin(hint)(_implicit_default(element) for _ in range(shape.count))
    return [] if shape.kind == v1.KIND_LIST else codec_of(shape, hint).zero()


def _describe_fields(cls: type) -> list[v1.Field]:
    if "__dataclass_fields__" in vars(cls):
        raise TypeError(f"{cls.__name__} needs no @dataclass; Holm's decorator makes it one")
    annotated = inspect.get_annotations(cls)
    for name, value in vars(cls).items():
        is_data = isinstance(value, int | float | str | list | tuple | dataclasses.Field)
        if is_data and not name.startswith("_") and name not in annotated:
            raise TypeError(f"{cls.__name__}.{name} needs an annotation, as in `{name}: holm.f32`")
    hints = typing.get_type_hints(cls, include_extras=True)
    for name in annotated:
        try:
            if typing.get_origin(hints[name]) is not typing.ClassVar:
                shape_of(hints[name])
                set_default(cls, name, partial(_implicit_default, hints[name]))
        except TypeError as error:
            raise TypeError(f"{cls.__name__}.{name}: {error}") from None

    described = []
    for field in dataclasses.fields(dataclasses.dataclass(cls)):
        described.append(v1.Field(name=field.name, shape=shape_of(hints[field.name])))
        described[-1].MergeFrom(field.metadata.get("holm", v1.Field()))
    return described


def attach_type(cls: type, description: v1.Type) -> Type:
    declared = Type(description, cls)
    cls.__holm__ = declared  # type: ignore[attr-defined]
    if description.role and not description.name.startswith("holm."):
        registry.types.append(declared)
    return declared


def _declare(role: v1.Role, options: TypeOptions, cls: type[T] | None) -> Any:
    for name in options.keys() - TypeOptions.__annotations__.keys():
        raise TypeError(f"a type has no option `{name}`; use transient, attributes or formerly")
    if cls is None:
        return partial(_declare, role, options)
    package = registry.package_of(cls)
    if role and registry.catalogue and package == registry.package():
        raise TypeError(f"{cls.__name__} is declared too late; do it while plugin.py is imported")
    former = names(options.get("formerly", ()))
    description = v1.Type(
        name=f"{package}.{cls.__name__}",
        role=role,
        shape=struct_shape(_describe_fields(cls)),
        transient=options.get("transient", False),
        attributes=attribute_list(options.get("attributes")),
        former_names=[name if "." in name else f"{package}.{name}" for name in former],
    )
    declared = attach_type(cls, description)
    if description.shape.size > 0:
        heap = MessageHeap()
        description.default_value.data = declared.encode(cls(), heap)
        description.default_value.heap = heap.data
        del declared.codec  # It was made before the default was known.
    return cls


@overload
def component(cls: type[T], /) -> type[T]: ...
@overload
def component(**options: Unpack[TypeOptions]) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform()
def component(cls: type[T] | None = None, /, **options: Unpack[TypeOptions]) -> Any:
    """Data of which an entity has at most one; with no fields, a tag."""
    return _declare(v1.ROLE_COMPONENT, options, cls)


@overload
def resource(cls: type[T], /) -> type[T]: ...
@overload
def resource(**options: Unpack[TypeOptions]) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform()
def resource(cls: type[T] | None = None, /, **options: Unpack[TypeOptions]) -> Any:
    """Data of which the world has exactly one."""
    return _declare(v1.ROLE_RESOURCE, options, cls)


@overload
def event(cls: type[T], /) -> type[T]: ...
@overload
def event(**options: Unpack[TypeOptions]) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform()
def event(cls: type[T] | None = None, /, **options: Unpack[TypeOptions]) -> Any:
    """A notification that each reader sees once."""
    return _declare(v1.ROLE_EVENT, options, cls)


@overload
def message(cls: type[T], /) -> type[T]: ...
@overload
def message(**options: Unpack[TypeOptions]) -> Callable[[type[T]], type[T]]: ...
@dataclass_transform()
def message(cls: type[T] | None = None, /, **options: Unpack[TypeOptions]) -> Any:
    """The argument or the answer of a manual system."""
    return _declare(v1.ROLE_MESSAGE, options, cls)


@dataclass_transform()
def options(cls: type[T], /) -> type[T]:
    """What a game can set for the package."""
    _declare(v1.ROLE_OPTIONS, {}, cls)
    return cls


@dataclass_transform()
def struct(cls: type[T], /) -> type[T]:
    """A struct that is only a field of other types, or a plugin's saved state."""
    _declare(v1.ROLE_UNSPECIFIED, {}, cls)
    return cls


def enum(
    stored: Any = i32, /, *, formerly: Mapping[str, str | Sequence[str]] | None = None
) -> Callable[[type[E]], type[E]]:
    """Gives an IntEnum another integer than i32, or gives its members their former names."""
    if isinstance(stored, type) and stored is not int:
        raise TypeError(f"say how {stored.__name__} is stored, as in @holm.enum(holm.u8)")

    def decorate(cls: type[E]) -> type[E]:
        if not issubclass(cls, IntEnum):
            raise TypeError(f"{cls.__name__} must derive from enum.IntEnum")
        shape = enum_shape(cls, shape_of(stored), formerly or {})
        attach_type(cls, v1.Type(name=shape.name, shape=shape))
        return cls

    return decorate
