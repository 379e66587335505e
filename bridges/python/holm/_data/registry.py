"""What the decorators have declared. A process is one plugin, so it has one registry."""

import os
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from holm._data.datatype import Type, TypeLike

if TYPE_CHECKING:
    from holm._process.backend import NextFrame
    from holm._process.catalogue import Plugin
    from holm._process.connection import Connection
    from holm._system.function import Definition

types: list[Type] = []
# Systems, and the functions that declare more once the catalogue is known, in source order.
entries: list["Definition | Callable[[Plugin], None]"] = []
backends: list[Callable[["NextFrame"], None]] = []

# These two are set once the kernel has answered Hello.
catalogue: "Plugin | None" = None
connection: "Connection | None" = None
is_declared = False
# On the thread that runs the systems, `run` is the one in progress, or None.
thread = threading.local()


def package() -> str:
    return os.environ.get("HOLM_PACKAGE", "plugin")


def package_of(cls: type) -> str:
    """A class in a module that a dependency exports is that dependency's."""
    if cls.__module__ == "holm._data.builtin":
        return "holm"
    loader = getattr(sys.modules.get(cls.__module__), "__loader__", None)
    return getattr(loader, "package", None) or package()


def full_name(name: str) -> str:
    return name if "." in name else f"{package()}.{name}"


def plugin() -> "Plugin":
    """The running plugin, with its options and the game's types."""
    if catalogue is None:
        raise RuntimeError(
            "the game is not known while the plugin's modules are imported; do this in a function "
            "with @holm.setup, or in a system"
        )
    return catalogue


def resolve(given: TypeLike) -> Type:
    if isinstance(given, Type):
        return given
    if isinstance(given, str):
        return plugin().type_named(given)
    declared = vars(given).get("__holm__") if isinstance(given, type) else None
    if not isinstance(declared, Type):
        raise TypeError(
            f"{getattr(given, '__name__', repr(given))} is no type of the game; name a class with "
            "@holm.component, @holm.resource, @holm.event or @holm.message"
        )
    return declared
