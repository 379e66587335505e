"""The decorators that declare hooks, and the other functions that Holm calls."""

import inspect
import typing
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, overload

from holm._data import registry
from holm._data.datatype import TypeLike
from holm._system import saved_state
from holm._system.context import Context
from holm._system.function import Definition, add, check_function, system
from holm._system.options import Access, Options, check_options
from holm._system.timing import Timing
from holm.v1 import systems_pb2 as v1
from holm.v1 import types_pb2

if TYPE_CHECKING:
    from holm._process.backend import NextFrame
    from holm._process.catalogue import Plugin

F = TypeVar("F", bound=Callable[..., object])
C = TypeVar("C", bound=type)
Body = Callable[[Context], object]


class Hook:
    """A decorator, with or without a system's access as its options."""

    def __init__(self, trigger: v1.Trigger, adapt: Callable[[Any], Body] | None = None) -> None:
        self._trigger = trigger
        self._adapt = adapt

    @overload
    def __call__(self, function: F, /) -> F: ...
    @overload
    def __call__(self, /, **options: Unpack[Access]) -> Callable[[F], F]: ...
    def __call__(self, function: F | None = None, /, **options: Unpack[Access]) -> Any:
        check_options(options, Access)
        options.setdefault("commands", self._trigger == v1.TRIGGER_START)

        def decorate(function: F) -> F:
            check_function(function, "ctx", *["state"] * (self._trigger == v1.TRIGGER_LOAD))
            body = self._adapt(function) if self._adapt else function
            is_unnamed_start = self._trigger == v1.TRIGGER_START and "name" not in options
            state = _state_type(function) if self._trigger == v1.TRIGGER_LOAD else None
            add(
                Definition(
                    options.get("name", ""),
                    Timing(self._trigger),
                    typing.cast(Options, options),
                    body,
                    identity=_identity(function) if is_unnamed_start else "",
                    state=state if hasattr(state, "__holm__") else None,
                )
            )
            return function

        return decorate if function is None else decorate(function)


def _wrap_save(function: Body) -> Body:
    return lambda ctx: ctx._active().set_state(saved_state.encode(function(ctx)))


def _identity(function: object) -> str:
    name: str = getattr(function, "__name__", "")
    return name if name.isidentifier() else ""


def _state_type(function: Callable[..., object]) -> type:
    parameter = list(inspect.signature(function).parameters)[1]
    wanted: type = typing.get_type_hints(function).get(parameter, bytes)
    return wanted


def _wrap_load(function: Callable[[Context, Any], object]) -> Body:
    wanted = _state_type(function)
    return lambda ctx: function(ctx, saved_state.decode(ctx._active().state(), wanted))


#: Commits once per world, after the scene is spawned. It has commands.
start = Hook(v1.TRIGGER_START)
#: In every new process, before any other run.
create = Hook(v1.TRIGGER_CREATE)
#: When the game is saved. Returns private state: bytes, a str, or a @holm.struct.
save = Hook(v1.TRIGGER_SAVE, _wrap_save)
#: `function(ctx, state)` after `create`, if there is a saved state. The annotation says its type.
load = Hook(v1.TRIGGER_LOAD, _wrap_load)
#: When the world has gone back to the game's scene, before `start`.
reset = Hook(v1.TRIGGER_RESET)
#: When ctx.load has replaced the world, before `load`. With it, the plugin keeps its process.
unload = Hook(v1.TRIGGER_UNLOAD)
#: At a clean exit.
dispose = Hook(v1.TRIGGER_DISPOSE)


def migrate(target: TypeLike, /, old: TypeLike | None = None) -> Callable[[F], F]:
    """Declares `function(ctx, old, now)`, for stored values of `target` that have the fields of the
    message `old`; or `function(ctx, now)`, for any that cannot be carried over whole. Both are
    arrays. `now` has what could be carried over by name, and is to be changed in place. The
    target may also be the struct that is the plugin's saved state."""
    if isinstance(target, type) and (declared := registry.resolve(target)).role == "struct":
        # Only a type of the game can be a hook's answer.
        declared.description.role = types_pb2.ROLE_MESSAGE
        del declared.role
        registry.types.append(declared)

    def decorate(function: F) -> F:
        def convert(ctx: Context) -> object:
            run = ctx._active()
            now = run.migrated()
            result = function(ctx, now) if old is None else function(ctx, run.arguments(), now)
            return now if result is None else result

        check_function(function, *(("ctx", "now") if old is None else ("ctx", "old", "now")))
        add(Definition("", Timing(v1.TRIGGER_MIGRATE), {}, convert, old, target))
        return function

    return decorate


def setup(function: Callable[["Plugin"], None], /) -> Callable[["Plugin"], None]:
    """Calls `function(plugin)` once the options and the game's types are known. It may declare
    systems, and must declare the same in every process."""
    check_function(function, "plugin")
    if registry.catalogue is None:
        registry.entries.append(function)
    else:
        function(registry.catalogue)
    return function


def backend(function: Callable[["NextFrame"], None], /) -> Callable[["NextFrame"], None]:
    """Makes this plugin the game's source of frames: `function(frame)` is called for each."""
    check_function(function, "frame")
    if registry.backends or registry.is_declared:
        raise RuntimeError("declare @holm.backend just once, while the plugin starts")
    registry.backends.append(function)
    return function


def loop(**options: Unpack[Options]) -> Callable[[C], C]:
    """Makes one object of a class. Its method `update` is a system with these options, `init` is
    its start hook with the same access, and `create`, `save`, `load`, `reset` and `dispose` are
    those hooks. Without `reset`, a reset replaces the object by a new one."""
    check_options(options, Options)
    access: Any = {key: options.get(key, ()) for key in ("reads", "writes", "queries", "asks")}

    def decorate(cls: C) -> C:
        if not hasattr(cls, "update") or hasattr(cls, "save") != hasattr(cls, "load"):
            raise TypeError(f"{cls.__name__} needs `update`, and both `save` and `load` or neither")
        instance = [cls()]

        def bound(name: str) -> Any:
            def call(*arguments: object) -> object:
                return getattr(instance[0], name)(*arguments)

            # Not the method itself, which would keep the first object alive.
            parameters = list(inspect.signature(getattr(cls, name)).parameters.values())[1:]
            call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
            call.__annotations__ = typing.get_type_hints(getattr(cls, name))
            call.__name__ = name
            return call

        def renew(ctx: Context) -> None:
            instance[0] = cls()
            if hasattr(cls, "create"):
                instance[0].create(ctx)

        if hasattr(cls, "init"):
            start(**access)(bound("init"))
        system(**options)(bound("update"))
        for hook, name in (
            (create, "create"),
            (save, "save"),
            (load, "load"),
            (dispose, "dispose"),
        ):
            if hasattr(cls, name):
                hook(bound(name))
        reset(bound("reset") if hasattr(cls, "reset") else renew)
        return cls

    return decorate
