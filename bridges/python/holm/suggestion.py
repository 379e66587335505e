"""The end of a message about a misspelt name."""

from collections.abc import Iterable


def did_you_mean(name: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches  # Only a mistake pays for the import.

    closest = get_close_matches(name, list(known), n=1)
    return f'; did you mean "{closest[0]}"?' if closest else ""
