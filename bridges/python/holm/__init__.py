"""Plugins and tools in Python for the Holm game engine.

A name's module is imported at its first use, so a process pays only for what it needs.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from holm._data.builtin import (
        Children,
        LoadOutcome,
        Parent,
        SaveInfo,
        SaveList,
        SaveOutcome,
        SceneChanging,
        SceneOutcome,
        TransactionOutcome,
        TransactionResult,
    )
    from holm._data.column import Array
    from holm._data.datatype import Type
    from holm._data.declared import component, enum, event, message, options, resource, struct
    from holm._data.field import (
        Entity,
        Length,
        f32,
        f64,
        field,
        i8,
        i16,
        i32,
        i64,
        u8,
        u16,
        u32,
        u64,
    )
    from holm._data.packing import array, unpack
    from holm._data.random import Random
    from holm._data.registry import plugin
    from holm._process.backend import NextFrame
    from holm._process.catalogue import Plugin
    from holm._process.posts import Posts, post
    from holm._system.condition import InState, Is, IsNot, OnEnter, OnExit
    from holm._system.context import Context
    from holm._system.function import on, system
    from holm._system.hooks import (
        backend,
        create,
        dispose,
        load,
        loop,
        migrate,
        reset,
        save,
        setup,
        start,
        unload,
    )
    from holm._system.manual import manual, manual_batch
    from holm._system.timing import Every, Fixed, Frame
    from holm._world.call import Answer, Call, NoAnswer, Step
    from holm._world.commands import Commands
    from holm._world.matches import Matches
    from holm._world.spawned import SpawnedScene
    from holm._world.term import Added, Changed, Optional, Or, Query, Removed, With, Without, Write

_NAMES = {
    "_data.builtin": "Children LoadOutcome Parent SaveInfo SaveList SaveOutcome SceneChanging "
    "SceneOutcome TransactionOutcome TransactionResult",
    "_data.column": "Array",
    "_data.datatype": "Type",
    "_data.declared": "component enum event message options resource struct",
    "_data.field": "Entity Length f32 f64 field i8 i16 i32 i64 u8 u16 u32 u64",
    "_data.packing": "array unpack",
    "_data.random": "Random",
    "_data.registry": "plugin",
    "_process.backend": "NextFrame",
    "_process.catalogue": "Plugin",
    "_process.posts": "Posts post",
    "_system.condition": "InState Is IsNot OnEnter OnExit",
    "_system.context": "Context",
    "_system.function": "on system",
    "_system.hooks": "backend create dispose load loop migrate reset save setup start unload",
    "_system.manual": "manual manual_batch",
    "_system.timing": "Every Fixed Frame",
    "_world.call": "Answer Call NoAnswer Step",
    "_world.commands": "Commands",
    "_world.matches": "Matches",
    "_world.spawned": "SpawnedScene",
    "_world.term": "Added Changed Optional Or Query Removed With Without Write",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}

__all__ = [
    "Added",
    "Answer",
    "Array",
    "Call",
    "Changed",
    "Children",
    "Commands",
    "Context",
    "Entity",
    "Every",
    "Fixed",
    "Frame",
    "InState",
    "Is",
    "IsNot",
    "Length",
    "LoadOutcome",
    "Matches",
    "NextFrame",
    "NoAnswer",
    "OnEnter",
    "OnExit",
    "Optional",
    "Or",
    "Parent",
    "Plugin",
    "Posts",
    "Query",
    "Random",
    "Removed",
    "SaveInfo",
    "SaveList",
    "SaveOutcome",
    "SceneChanging",
    "SceneOutcome",
    "SpawnedScene",
    "Step",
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
    "unload",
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
