"""Imports a build's modules under the names of the files that they were copied from.

A build never changes, so a restart runs the same code whatever has been saved since. Tracebacks and
breakpoints still name the files that the user edits.
"""

import linecache
import os
import sys
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
)
from importlib.util import decode_source
from types import CodeType


def add_folder(copy: str, original: str, package: str | None = None) -> None:
    """Puts `copy` first on the path. The types that its modules declare are those of `package`."""

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            name = os.path.join(original, os.path.relpath(self.path, copy))
            source = self.get_data(self.path)
            code = compile(source, name, "exec", dont_inherit=True)
            # An entry without a time is never checked against the file.
            lines = [line + "\n" for line in decode_source(source).split("\n")]
            linecache.cache[name] = (len(source), None, lines, name)
            return code

    def find(path: str) -> FileFinder:
        if path != copy and not path.startswith(copy + os.sep):
            raise ImportError(path)
        return FileFinder(path, (ExtensionFileLoader, EXTENSION_SUFFIXES), (Loader, [".py"]))

    Loader.package = package  # type: ignore[attr-defined]
    sys.path_hooks.insert(0, find)
    sys.path.insert(0, copy)
