"""Names from which the package may be left out."""

from collections.abc import Callable, Collection
from pathlib import Path

from holm._process.suggestion import did_you_mean
from holm.control.channel import GameError


def own_packages(folder: Path) -> list[str]:
    """Those of the game's packages that are not shipped with Holm."""
    try:
        return (folder / "build/own-packages").read_text().split()
    except FileNotFoundError:
        return []


def full_name(
    name: str, known: Collection[str], kind: str, own: Callable[[], Collection[str]] = list
) -> str:
    """The one of `known` that `name` means. The packages that `own` gives come before others."""
    if name in known:
        return name
    meanings = [full for full in known if full.partition(".")[2] == name]
    if len(meanings) > 1:
        packages = own()
        meanings = [full for full in meanings if full.partition(".")[0] in packages] or meanings
    if len(meanings) > 1:
        raise GameError(f'"{name}" is ambiguous; write one of {", ".join(meanings)}')
    if not meanings:
        spellings = [*known, *(full.partition(".")[2] for full in known)]
        raise GameError(f'no {kind} "{name}"{did_you_mean(name, spellings)}')
    return meanings[0]
