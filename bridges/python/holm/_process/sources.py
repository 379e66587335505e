"""Imports a build's modules under the names of the files that they were copied from.

A build never changes, so a restart runs the same code whatever has been saved since. Tracebacks and
breakpoints still name the files that the user edits.
"""

import linecache
import os
import sys
import warnings
from contextlib import suppress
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
# Each folder's copy and original.
_folders: list[tuple[str, str]] = []
# By the path of the copy, until it is imported.
_compiled: dict[str, CodeType] = {}

# The most bytes of source that are compiled ahead, which bounds the memory that it takes.
_MAX_COMPILED_AHEAD = 1 << 20


def _compile(path: str, copy: str, original: str) -> CodeType:
    name = os.path.join(original, os.path.relpath(path, copy))
    with open(path, "rb") as file:
        source = file.read()
    code = compile(source, name, "exec", dont_inherit=True)
    # An entry without a time is never checked against the file.
    lines = [line + "\n" for line in decode_source(source).split("\n")]
    linecache.cache[name] = (len(source), None, lines, name)
    return code


def compile_ahead() -> None:
    """Saves the imports that time, and runs nothing. An error waits for the import, if any."""
    # The path hook that was added last has the first claim on a file.
    owners = {
        os.path.join(folder, file): (copy, original)
        for copy, original in _folders
        for folder, _, files in os.walk(copy)
        for file in files
        if file.endswith(".py")
    }
    room = _MAX_COMPILED_AHEAD
    with warnings.catch_warnings(action="ignore"):
        for path in sorted(owners, key=lambda path: path.count(os.sep)):
            with suppress(OSError, SyntaxError, ValueError, RecursionError, MemoryError):
                if (size := os.path.getsize(path)) <= room:
                    room -= size
                    _compiled[path] = _compile(path, *owners[path])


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
            return _compiled.pop(self.path, None) or _compile(self.path, copy, original)

    def find(path: str) -> FileFinder:
        if path != copy and not path.startswith(copy + os.sep):
            raise ImportError(path)
        return FileFinder(path, (ExtensionFileLoader, EXTENSION_SUFFIXES), (Loader, [".py"]))

    if os.path.isdir(copy):
        _register_modules(copy, original)
        _folders.append((copy, original))
        Loader.package = package  # type: ignore[attr-defined]
        sys.path_hooks.insert(0, find)
        sys.path.insert(0, copy)
