"""The options that the decorators of systems and hooks take."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from holm._data.datatype import TypeLike
from holm._process.suggestion import did_you_mean
from holm._system.condition import Condition
from holm._system.timing import Fixed, Timing
from holm._world.call import Call
from holm._world.term import Query, Removed, Term, TermLike

_SINGLE = (str, Condition, Term, Removed)  # Sequences, but no lists.


class Access(TypedDict, total=False):
    """The options of any system or hook."""

    name: str  # By default, the function's.
    reads: Sequence[TermLike | Removed]  # Components, filters, resources and events.
    writes: Sequence[TypeLike]  # Components, resources and events.
    queries: Sequence[Query]
    commands: bool
    asks: Sequence[Call[Any, Any]]
    replaces: str
    attributes: Mapping[str, str]


class Options(Access, total=False):
    """The options of a system that has a place in the plan."""

    tick: Timing
    stage: str
    before: str | Sequence[str]
    after: str | Sequence[str]
    when: Sequence[Condition]
    per_player: bool
    event_only: bool


def check_options(options: Mapping[str, object], allowed: type) -> None:
    known = allowed.__annotations__
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"there is no option `{name}` here{did_you_mean(name, known)}")
        is_list = isinstance(value, Sequence) and not isinstance(value, _SINGLE)
        if name in ("reads", "writes", "queries", "asks", "when") and not is_list:
            raise TypeError(f"`{name}` takes a list; write {name}=[...]")
    if not isinstance(options.get("tick", Fixed()), Timing):
        raise TypeError("`tick` takes holm.Fixed(), holm.Every(seconds) or holm.Frame()")
