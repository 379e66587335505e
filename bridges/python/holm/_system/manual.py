"""The decorators that declare manual systems."""

import inspect
import typing
from collections.abc import Callable
from typing import Any, TypeVar, Unpack, overload

from holm._data.datatype import TypeLike
from holm._system.context import Context
from holm._system.function import Definition, add, check_function
from holm._system.options import Access, Options, check_options
from holm._system.timing import Timing
from holm._world.call import Call
from holm.v1 import systems_pb2 as v1

A = TypeVar("A")
R = TypeVar("R")


def _declare(
    name: str,
    options: Access,
    body: Callable[[Context], object],
    argument: TypeLike | None,
    answer: TypeLike | None,
) -> Call[Any, Any]:
    name = options.get("name") or name
    add(
        Definition(
            name, Timing(v1.TRIGGER_MANUAL), typing.cast(Options, options), body, argument, answer
        )
    )
    return Call(name, argument, answer)


def _messages(function: Callable[..., object]) -> tuple[TypeLike | None, TypeLike | None]:
    """The annotations of the second parameter and of the result."""
    hints = typing.get_type_hints(function)
    parameters = list(inspect.signature(function).parameters)[1:2]
    check_function(function, "ctx", *parameters)
    if parameters and parameters[0] not in hints:
        raise TypeError(f"annotate `{parameters[0]}` of {function.__name__} with its @holm.message")
    answer = hints.get("return")
    return hints[parameters[0]] if parameters else None, None if answer is type(None) else answer


@overload
def manual(function: Callable[[Context, A], R], /) -> Call[A, R]: ...
@overload
def manual(function: Callable[[Context], R], /) -> Call[None, R]: ...
@overload
def manual(**options: Unpack[Access]) -> Callable[[Callable[..., R]], Call[Any, R]]: ...
def manual(function: Callable[..., object] | None = None, /, **options: Unpack[Access]) -> Any:
    """Declares `function(ctx, argument: A) -> R`, which is called for each argument, and gives its
    name as a holm.Call. It may lack either message."""
    check_options(options, Access)

    def decorate(function: Callable[..., object]) -> Call[Any, Any]:
        argument, answer = _messages(function)

        def call_for_each(ctx: Context) -> object:
            answers = [function(ctx, *given) for given in ctx._active().each_argument()]
            if answer is None and any(one is not None for one in answers):
                raise TypeError(f"{function.__name__} answers; annotate its result with its type")
            return answers

        return _declare(function.__name__, options, call_for_each, argument, answer)

    return decorate if function is None else decorate(function)


def manual_batch(
    argument: TypeLike, answer: TypeLike | None = None, /, **options: Unpack[Access]
) -> Callable[[Callable[..., object]], Call[Any, Any]]:
    """Declares `function(ctx, arguments)`, which takes all of a run's arguments as one array, and
    returns an array of as many answers."""
    check_options(options, Access)

    def decorate(function: Callable[..., object]) -> Call[Any, Any]:
        def call(ctx: Context) -> object:
            return function(ctx, ctx._active().arguments())

        check_function(function, "ctx", "arguments")
        return _declare(function.__name__, options, call, argument, answer)

    return decorate
