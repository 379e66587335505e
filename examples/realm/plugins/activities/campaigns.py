"""Gives each campaign a file of its own: realm.save, realm-2.save and so on.

The index has a line for each file that was ever given out. So a save that is moved away and loaded
again still goes to its own file, and one from another machine gets a new one.
"""

import fcntl
import itertools
from pathlib import Path

INDEX = Path("realm.campaigns")


def file_of(campaign: str) -> str:
    """Raises OSError if the game's folder cannot be written."""
    with INDEX.open("a+") as index:
        fcntl.flock(index, fcntl.LOCK_EX)
        index.seek(0)
        files = dict(line.strip().partition(" ")[::2] for line in index)
        if file := files.get(campaign):
            return file
        names = ("realm.save" if n == 1 else f"realm-{n}.save" for n in itertools.count(1))
        file = next(
            name for name in names if name not in files.values() and not Path(name).exists()
        )
        index.write(f"{campaign} {file}\n")
        return file
