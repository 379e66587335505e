"""Messages about a misspelt name."""

from collections.abc import Iterable

_MAX_REPORTED = 100
_reported: set[str] = set()


def did_you_mean(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # Only an error pays for the import.

    closest = get_close_matches(name, list(known), n=1)
    return f'; did you mean "{closest[0]}"?' if closest else ""


def report_unknown_name(name: str, known: Iterable[str]) -> None:
    """Once for each name. An empty list says nothing about how a name is spelt."""
    if name in _reported or len(_reported) == _MAX_REPORTED or not (names := list(known)):
        return
    _reported.add(name)
    hint = did_you_mean(name, names) or "; use find() for one that may be absent"
    print(f'the list has no "{name}", so it reads as the default{hint}')
