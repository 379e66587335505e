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

# For each top-level module of the folders, the user's files or folders of that name.
_module_sources: dict[str, list[str]] = {}


def _register_modules(copy: str, original: str) -> None:
    for entry in sorted(os.listdir(copy)):
        if entry.endswith(".py") or os.path.isfile(os.path.join(copy, entry, "__init__.py")):
            name, path = entry.removesuffix(".py"), os.path.join(original, entry)
            if name in sys.modules and not name.startswith("__"):
                raise ImportError(f'{path}: Python has its own module "{name}"; rename this one')
            _module_sources.setdefault(name, []).append(path)


def add_folder(copy: str, original: str, package: str | None = None) -> None:
    """Puts `copy` first on the path. The types that its modules declare are those of `package`."""

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            if len(sources := _module_sources.get(fullname, ())) > 1:
                raise ImportError(f'"{fullname}" is both {" and ".join(sources)}; rename one')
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

    if os.path.isdir(copy):
        _register_modules(copy, original)
        Loader.package = package  # type: ignore[attr-defined]
        sys.path_hooks.insert(0, find)
        sys.path.insert(0, copy)
