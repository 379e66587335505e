"""The kernel's own types."""

from enum import IntEnum

from holm._data.declared import component, enum, event
from holm._data.field import Entity, u32, u64


@component
class Parent:
    """Queries read it; `set_parent` and `clear_parent` change it."""

    entity: Entity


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
