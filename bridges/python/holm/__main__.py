"""Runs a build of a Python package.

    python -m holm BUILD SOURCE [PACKAGE=EXPORTS ...] [--pytest ARGUMENT ...]

BUILD is what `holm build` made of the folder SOURCE, and of each dependency's folder EXPORTS.
"""

import gc
import io
import os
import sys

from holm._process import sources


def _add_folders(build: str, source: str, exports: list[str]) -> None:
    for package, _, original in (pair.partition("=") for pair in exports):
        sources.add_folder(os.path.join(build, "exports", package), original, package)
    generated, copy = os.path.join(build, "generated"), os.path.join(build, "package")
    sources.add_folder(os.path.join(copy, "exports"), os.path.join(source, "exports"))
    sources.add_folder(copy, source)
    sources.add_folder(generated, generated)


def _test(arguments: list[str], pytest_arguments: list[str]) -> int:
    import pytest

    _add_folders(arguments[0], arguments[1], arguments[2:])
    sys.dont_write_bytecode = True
    return pytest.main(["-p", "no:cacheprovider", "-o", "testpaths=tests", *pytest_arguments])


def _run(build: str, source: str, *exports: str) -> int:
    def import_plugin() -> None:
        _add_folders(build, source, list(exports))
        if spare.is_spare():
            sources.compile_ahead()
            spare.wait_until_needed()
        breakpoints.install()
        __import__("plugin")

    # The kernel reads a pipe, where the default would hold lines back, and lose them in a crash.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    # A pool of threads slows the start, and makes sums depend on the number of processors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # Until the libraries are in.
    from holm._process import breakpoints, client, failure, spare

    def main() -> int:
        return client.serve(import_plugin)

    try:
        if "HOLM_DEBUGGER" in os.environ:
            from holm._process import debugger

            status = debugger.run(main, source)
        else:
            status = main()
    except BaseException:  # It has been reported.
        status = 1
    failure.exit_process(status)


def main(arguments: list[str]) -> int:
    if arguments == ["--standby"]:
        from holm._process import standby

        arguments = standby.wait_for_arguments()
    if "--pytest" in arguments[2:]:
        at = arguments.index("--pytest")
        return _test(arguments[:at], arguments[at + 1 :])
    if len(arguments) < 2 or not {"HOLM_SOCKET", "HOLM_TOKEN", "HOLM_PACKAGE"} <= os.environ.keys():
        print(
            "This starts a Holm plugin, which needs HOLM_SOCKET, HOLM_TOKEN and HOLM_PACKAGE from "
            "a running game. List its package in game.toml, and use `holm run`.",
            file=sys.stderr,
        )
        return 2
    return _run(*arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
