"""The names of manual systems, and their answers."""

from typing import Any, Generic, NamedTuple, TypeVar

from holm._data import registry
from holm._data.datatype import Type, TypeLike
from holm._data.heap import Heap
from holm.v1 import frame_pb2 as v1

A = TypeVar("A")
R = TypeVar("R")
F = TypeVar("F")

_MAX_CALLS = 1024


class Call(Generic[A, R]):
    """A manual system: "package.system", or "system" in this package. `call(argument)` is one step
    of a transaction."""

    def __init__(
        self, name: str, argument: TypeLike | None = None, answer: TypeLike | None = None
    ) -> None:
        self.name = registry.full_name(name)
        self.argument = argument
        self.answer = answer

    def __repr__(self) -> str:
        return f"<holm.Call {self.name}>"

    def __call__(self, argument: A | None = None) -> "Step":
        return Step(self, argument)

    def check(self, given: Type | None) -> None:
        wanted = registry.resolve(self.argument).name if self.argument else None
        if wanted and (given is None or given.name != wanted):
            got = given.name if given else "nothing"
            raise TypeError(f"{self.name} takes {wanted}, but is called with {got}")


class Step(NamedTuple):
    call: Call[Any, Any]
    argument: object


def transaction(steps: tuple[Step, ...], heap: Heap) -> v1.Transaction:
    from holm._data.packing import pack_one

    if len(steps) > _MAX_CALLS:
        raise ValueError(f"a transaction has at most {_MAX_CALLS} calls, not {len(steps)}")
    message = v1.Transaction()
    for step in steps:
        if not isinstance(step, Step):
            raise TypeError(f"a transaction takes calls such as pay(Bill(5)), not {step!r}")
        given, data = (None, b"") if step.argument is None else pack_one(step.argument, heap)
        step.call.check(given and given.require("message"))
        message.calls.add(system=step.call.name, argument=data)
    return message


class NoAnswer(LookupError):
    """The value of an answer was used, but there is none."""


class Answer(Generic[R]):
    """False if the system refused, keeps failing, or is absent or disabled; `reason` says which."""

    def __init__(self, value: R, reason: str | None = None) -> None:
        self._value = value
        self._is_given = reason is None
        self.reason = reason or ""

    def __bool__(self) -> bool:
        return self._is_given

    def __repr__(self) -> str:
        return f"Answer({self._value!r})" if self else f"Answer(reason={self.reason!r})"

    @property
    def value(self) -> R:
        if not self:
            raise NoAnswer(f"an answer was used, but there is none: {self.reason}")
        return self._value

    def value_or(self, fallback: F) -> R | F:
        return self._value if self else fallback
