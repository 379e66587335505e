import os
import time
from collections.abc import Iterable
from pathlib import Path

import holm
from conform_types import Options

from deps.partner import Note


def note(ctx: holm.Context, what: str, text: str = "", values: Iterable[float] = ()) -> None:
    ctx.send(Note(ctx.tick, what, text, [float(value) for value in values]))


def take_fuse(name: str) -> bool:
    fuses = holm.plugin().options(Options).fuses
    if fuses and (fuse := Path(fuses, name)).exists():
        fuse.unlink()
        return True
    return False


def trip(name: str) -> None:
    if take_fuse(name):
        os.abort()


def stall(name: str) -> None:
    if take_fuse(name):
        time.sleep(3600)
