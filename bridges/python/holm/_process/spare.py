"""The wait of a process that the kernel has started ahead of need."""

import os

from holm._process import failure

_VARIABLE = "HOLM_SPARE"


def is_spare() -> bool:
    return _VARIABLE in os.environ


def wait_until_needed() -> None:
    """Exits if it never is. Otherwise the process is from then on like one that was no spare."""
    if not os.read(0, 1):
        failure.exit_process(0)
    del os.environ[_VARIABLE]
    with open(os.devnull, "rb", buffering=0) as nothing:
        os.dup2(nothing.fileno(), 0)
