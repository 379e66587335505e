"""Names from which the package may be left out."""

from collections.abc import Collection

from holm.control.channel import GameError
from holm.suggestion import did_you_mean


def full_name(name: str, known: Collection[str], kind: str) -> str:
    """The one of `known` that `name` means."""
    if name in known:
        return name
    meanings = [full for full in known if full.partition(".")[2] == name]
    if len(meanings) > 1:
        raise GameError(f'"{name}" is ambiguous; write one of {", ".join(meanings)}')
    if not meanings:
        spellings = [*known, *(full.partition(".")[2] for full in known)]
        raise GameError(f'no {kind} "{name}"{did_you_mean(name, spellings)}')
    return meanings[0]
