"""The decorators that declare systems."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, Unpack, overload

from holm._data import registry
from holm._data.datatype import TypeLike
from holm._system.context import Context
from holm._system.options import Options, check_options
from holm._system.timing import Fixed, Timing

F = TypeVar("F", bound=Callable[..., object])


class Definition(NamedTuple):
    """A system as its decorator found it."""

    name: str
    timing: Timing
    options: Options
    body: Callable[[Context], object]
    argument: TypeLike | None = None
    answer: TypeLike | None = None
    identity: str = ""  # Of a start hook that has no name.
    state: type | None = None  # Of a load hook that takes a struct.


def check_function(function: Callable[..., object], *parameters: str) -> None:
    name = getattr(function, "__name__", repr(function))
    if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
        raise TypeError(f"{name} must be a plain function, without `async` or `yield`")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        raise TypeError(f"{name} must take ({', '.join(parameters)})") from None


def add(definition: Definition) -> None:
    if registry.is_declared:
        raise RuntimeError(
            f'the system "{definition.name}" is declared too late; do it while plugin.py is '
            "imported, or in a function with @holm.setup"
        )
    registry.entries.append(definition)


@overload
def system(function: F, /) -> F: ...
@overload
def system(**options: Unpack[Options]) -> Callable[[F], F]: ...
def system(function: F | None = None, /, **options: Unpack[Options]) -> Any:
    """Declares `function(ctx)` as a system. By default it runs in every tick."""
    check_options(options, Options)

    def decorate(function: F) -> F:
        check_function(function, "ctx")
        name = options.get("name") or function.__name__
        add(Definition(name, options.get("tick", Fixed()), options, function))
        return function

    if isinstance(function, str):
        raise TypeError(
            f'a system is named after its function; for another, write name="{function}"'
        )
    return decorate if function is None else decorate(function)


def on(event: TypeLike, /, **options: Unpack[Options]) -> Callable[[F], F]:
    """Declares a handler, which calls `function(ctx, event)` for each event that is waiting."""
    if inspect.isfunction(event):
        raise TypeError("a handler names its event, as in @holm.on(Event)")
    check_options(options, Options)
    options["reads"] = [event, *options.get("reads", ())]
    options["event_only"] = True

    def decorate(function: F) -> F:
        def handle(ctx: Context) -> None:
            for value in ctx.each_event(event):
                function(ctx, value)

        check_function(function, "ctx", "event")
        name = options.get("name") or function.__name__
        add(Definition(name, options.get("tick", Fixed()), options, handle))
        return function

    return decorate
