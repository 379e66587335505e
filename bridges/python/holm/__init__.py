"""Plugins and tools in Python for the Holm game engine.

A name's module is imported at its first use, so a process pays only for what it needs.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from holm.builtin import Parent, SaveOutcome, TransactionOutcome, TransactionResult
    from holm.calls import Answer, Call, NoAnswer, Step
    from holm.catalogue import Plugin
    from holm.column import Array
    from holm.commands import Commands, SpawnedScene
    from holm.context import Context
    from holm.datatype import Type
    from holm.declare import component, enum, event, message, options, resource, struct
    from holm.fields import Entity, Length, f32, f64, field, i8, i16, i32, i64, u8, u16, u32, u64
    from holm.frames import NextFrame
    from holm.hooks import backend, create, dispose, load, loop, migrate, reset, save, setup, start
    from holm.manual_systems import manual, manual_batch
    from holm.matches import Matches
    from holm.posts import Posts, post
    from holm.registry import plugin
    from holm.rng import Random
    from holm.systems import on, system
    from holm.terms import Added, Changed, Optional, Query, Removed, With, Without, Write
    from holm.timing import Every, Fixed, Frame, Is, IsNot
    from holm.values import array, unpack

_NAMES = {
    "builtin": "Parent SaveOutcome TransactionOutcome TransactionResult",
    "calls": "Answer Call NoAnswer Step",
    "catalogue": "Plugin",
    "column": "Array",
    "commands": "Commands SpawnedScene",
    "context": "Context",
    "datatype": "Type",
    "declare": "component enum event message options resource struct",
    "fields": "Entity Length f32 f64 field i8 i16 i32 i64 u8 u16 u32 u64",
    "frames": "NextFrame",
    "hooks": "backend create dispose load loop migrate reset save setup start",
    "manual_systems": "manual manual_batch",
    "matches": "Matches",
    "posts": "Posts post",
    "registry": "plugin",
    "rng": "Random",
    "systems": "on system",
    "terms": "Added Changed Optional Query Removed With Without Write",
    "timing": "Every Fixed Frame Is IsNot",
    "values": "array unpack",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}

__all__ = [
    "Added",
    "Answer",
    "Array",
    "Call",
    "Changed",
    "Commands",
    "Context",
    "Entity",
    "Every",
    "Fixed",
    "Frame",
    "Is",
    "IsNot",
    "Length",
    "Matches",
    "NextFrame",
    "NoAnswer",
    "Optional",
    "Parent",
    "Plugin",
    "Posts",
    "Query",
    "Random",
    "Removed",
    "SpawnedScene",
    "Step",
    "SaveOutcome",
    "TransactionOutcome",
    "TransactionResult",
    "Type",
    "With",
    "Without",
    "Write",
    "array",
    "backend",
    "component",
    "create",
    "dispose",
    "enum",
    "event",
    "f32",
    "f64",
    "field",
    "i8",
    "i16",
    "i32",
    "i64",
    "load",
    "loop",
    "manual",
    "manual_batch",
    "message",
    "migrate",
    "on",
    "options",
    "plugin",
    "post",
    "reset",
    "resource",
    "save",
    "setup",
    "start",
    "struct",
    "system",
    "u8",
    "u16",
    "u32",
    "u64",
    "unpack",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'holm' has no attribute '{name}'")
        value = globals()[name] = getattr(importlib.import_module(f"holm.{_MODULES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return __all__
