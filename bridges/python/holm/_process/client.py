"""A plugin's main function: the handshake of holm/v1/plugin.proto, and then the Runner."""

import gc
import importlib
import os
import sys
from collections import Counter
from collections.abc import Callable

import holm
from holm._data import registry
from holm._process import failure
from holm._process.catalogue import Plugin
from holm._process.connection import Connection
from holm._process.debugger_monitor import DebuggerMonitor, allow_ptrace
from holm._system.declaration import System
from holm._system.function import Definition
from holm.v1 import plugin_pb2 as v1
from holm.v1 import systems_pb2

_PROTOCOL_VERSION = 1


def _hello(token: str) -> v1.Hello:
    hello = v1.Hello(versions=[_PROTOCOL_VERSION], token=token, pid=os.getpid(), language="Python")
    hello.takes_shortcut = hello.keeps_matches = hello.takes_batches = hello.can_be_spare = True
    imports = {}
    for declared in sorted(registry.types, key=lambda declared: declared.name):
        if declared.name.startswith(registry.package() + "."):
            hello.types.append(declared.description)
        else:
            imports[declared.name] = declared.description
    hello.imports.extend(imports.values())
    return hello


def _definitions(plugin: Plugin) -> list[Definition]:
    """What a setup function declares stands in its place."""
    definitions = []
    entries, registry.entries = registry.entries, []
    for entry in entries:
        if isinstance(entry, Definition):
            registry.entries.append(entry)
        else:
            entry(plugin)
    hooks: Counter[str] = Counter()
    for entry in registry.entries:
        assert isinstance(entry, Definition)
        name = entry.name
        if not name:  # "start", "start-2", ...
            name = systems_pb2.Trigger.Name(entry.timing.trigger).removeprefix("TRIGGER_").lower()
            hooks[name] += 1
            name += f"-{hooks[name]}" if hooks[name] > 1 else ""
        definitions.append(entry._replace(name=name))
    registry.is_declared = True
    return definitions


def _system(definition: Definition) -> System:
    try:
        return System(definition)
    except (TypeError, LookupError) as error:
        raise type(error)(f"{registry.full_name(definition.name)}: {error}") from None


def _declare_and_run(
    connection: Connection, welcome: v1.Welcome, debugger_monitor: DebuggerMonitor
) -> None:
    plugin = registry.catalogue = Plugin(welcome)
    systems = [_system(definition) for definition in _definitions(plugin)]
    declare = v1.Declare(
        systems=[system.message for system in systems],
        backend=bool(registry.backends),
        follows_catalogue=plugin.follows_catalogue,
    )
    connection.send(v1.FromPlugin(declare=declare))
    if _is_declare_only():
        connection.receive()
        return
    from holm._process.runner import Runner

    Runner(connection, systems, debugger_monitor).serve()


def _is_declare_only() -> bool:
    return os.environ.get("HOLM_DECLARE_ONLY") == "1"


def _load_libraries() -> None:
    """A spare loads no more than any process, or a package's modules could clash only there."""
    for module in ["holm._process.runner", "holm._world.ask", "holm._data.dtypes", "holm.declare"]:
        importlib.import_module(module)
    for name in holm.__all__:
        getattr(holm, name)


def serve(import_plugin: Callable[[], object]) -> int:
    """Returns the exit status. An exception passes on, once it has been reported."""
    connection = None
    try:
        # Before Declare, so that no run waits for NumPy, and before the plugin's own modules can
        # hide any that it needs.
        if not _is_declare_only():
            _load_libraries()
            allow_ptrace()
        gc.freeze()
        gc.enable()
        import_plugin()
        connection = registry.connection = Connection(os.environ["HOLM_SOCKET"])
        connection.send(v1.FromPlugin(hello=_hello(os.environ["HOLM_TOKEN"])))
        debugger_monitor = DebuggerMonitor(connection)
        reply = connection.receive()
        if reply is None:
            print(
                f"the game ended the handshake: {connection.reason}".rstrip(": "), file=sys.stderr
            )
            return 1
        if reply.welcome.HasField("shortcut"):
            connection.open_pipes(reply.welcome.shortcut)
        _declare_and_run(connection, reply.welcome, debugger_monitor)
    except BaseException as error:
        failure.report(error, connection)
        raise
    return 0
