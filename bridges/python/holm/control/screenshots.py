"""Waiting for the renderer, which writes a screenshot some time after the call for it."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from holm.control.channel import Channel, GameError
from holm.control.faults import plugins_of
from holm.v1 import control_pb2 as v1

SYSTEM = "renderer.screenshot"


def take_screenshot(channel: Channel, folder: Path, path: str, call: Callable[[], object]) -> None:
    """Makes the call, and returns once the file is whole. Waiting gives the game no frame."""
    if path.startswith("user:"):
        folder = _user_folder(plugins_of(channel)["renderer"].pid)
        path = os.path.normpath(f"{folder}/{path.removeprefix('user:')}")
    failure_prefix = f'the screenshot "{path}" is not written: '.encode()
    line = max((one.number for one in channel.call(v1.LogRequest(), v1.LogReply).lines), default=0)
    # A picture takes the place of the former file, so the two never have the same inode.
    former = _inode_of(folder / path)
    call()
    pid = plugins_of(channel)["renderer"].pid
    while _inode_of(folder / path) in (None, former):
        for one in channel.call(v1.LogRequest(after=line), v1.LogReply).lines:
            line = one.number
            if one.plugin == "renderer" and one.text.startswith(failure_prefix):
                raise GameError(one.text.decode(errors="replace"))
        if not pid or plugins_of(channel)["renderer"].pid != pid:
            raise GameError(
                f"{failure_prefix.decode()}the renderer's process ended first; ask again"
            )
        time.sleep(0.005)


def _user_folder(pid: int) -> Path:
    if not pid:
        raise GameError("the renderer has no process; ask again")
    variables = os.fsdecode(Path(f"/proc/{pid}/environ").read_bytes()).split("\0")
    return Path(dict(each.partition("=")[::2] for each in variables)["HOLM_USER_FOLDER"])


def _inode_of(file: Path) -> int | None:
    try:
        return file.stat().st_ino
    except (OSError, ValueError):
        return None
