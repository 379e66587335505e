"""Loads the libraries before there is a build to declare; see tools/building/standby_pool.hpp."""

import gc
import importlib
import os
import signal
import sys

_TIMEOUT_SECONDS = 10


def wait_for_arguments() -> list[str]:
    """Returns those of `python -m holm`, once their variables are set."""
    os.environ["HOLM_DECLARE_ONLY"] = "1"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    for module in ["holm._process.client", "holm._process.runner"]:
        importlib.import_module(module)

    *words, _ = os.fsdecode(sys.stdin.buffer.read()).split("\0")
    if not words:
        sys.exit()
    # The copy stays open until this process ends, and its children do not inherit it.
    os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    signal.alarm(_TIMEOUT_SECONDS)

    gap = words.index("")
    for variable in words[:gap]:
        name, _, value = variable.partition("=")
        os.environ[name] = value
    return words[words.index("holm", gap) + 1 :]
