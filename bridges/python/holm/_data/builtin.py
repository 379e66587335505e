"""The kernel's own types."""

from enum import IntEnum

from holm._data.declared import component, enum, event, struct
from holm._data.field import Entity, f32, i64, u32, u64


@component
class Parent:
    """Queries read it; `set_parent` and `clear_parent` change it."""

    entity: Entity


@component
class Children:
    """On each parent, while any system asks for it: its children, in the order in which they were
    linked. Systems only read it."""

    entities: list[Entity]


@enum(u32)
class TransactionResult(IntEnum):
    committed = 0
    refused = 1
    failed = 2


@event
class TransactionOutcome:
    """The end of one transaction, whoever queued it."""

    id: u64
    result: TransactionResult
    caller: str
    system: str
    reason: str

    @property
    def committed(self) -> bool:
        return self.result == TransactionResult.committed


@event
class SaveOutcome:
    """The end of one save of the game, whoever asked for it. After a failure, `reason` says why,
    and the file is as it was. A game that is loaded from that save gets it too."""

    path: str
    reason: str
    saved: bool


@event
class LoadOutcome:
    """The end of one ctx.load, in the world that goes on. After a refusal, `reason` says why."""

    path: str
    reason: str
    loaded: bool


@struct
class SaveInfo:
    """`time` is in seconds since 1970. `reason` says why the file cannot be read, if it cannot."""

    path: str
    label: str
    picture: str
    reason: str
    time: i64
    tick: u64


@event
class SaveList:
    """What ctx.list_saves has found, the newest first."""

    folder: str
    saves: list[SaveInfo]


@event
class SceneChanging:
    """The beginning of the fade of a ctx.change_scene."""

    scene: str
    seconds: f32


@event
class SceneOutcome:
    """The end of one ctx.change_scene. After a refusal, `reason` says why."""

    scene: str
    reason: str
    changed: bool
