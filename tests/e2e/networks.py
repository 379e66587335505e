"""Servers and clients on loopback, and what each of them has."""

import contextlib
import importlib.util
import itertools
import os
import queue
import re
import signal
import subprocess
import tempfile
from functools import cache

import grpc
from holm import control

from games import ROOT, wait_until

ID = re.compile(r"(\d+)v(\d+)")


def spelled(entity):
    """As `holm query` does."""
    return f"{entity & 0xFFFFFFFF}v{entity >> 32}"


def certify(folder, name, names="IP:127.0.0.1"):
    certificate, key = folder / f"{name}.crt", folder / f"{name}.key"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=camp"]
    command += ["-addext", f"subjectAltName={names}", "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return certificate, key


class Peer:
    """A `holm run`, with `game` to steer it."""

    def __init__(self, folder, *flags):
        self.run = folder.start("--headless", *flags)
        self.game = control.attach(folder.path, pid=self.run.process.pid)

    def until(self, condition):
        return self.run.wait_until(condition)

    def kill(self, plugin):
        """Returns once a new process has taken its place."""
        old = self.until(lambda: self.game.status().plugins[plugin].pid)
        os.kill(old, signal.SIGKILL)
        self.until(lambda: self.game.status().plugins[plugin].pid not in (None, old))

    def dump(self):
        return self.run.holm("query", "--json").json()


class Server(Peer):
    def __init__(self, folder, *flags, address="0"):
        super().__init__(folder, "--serve", address, *flags)
        self.folder = folder
        self.port = self.until(lambda: self.game.resource("NetServer")["port"])

    def join(self, name, *flags, folder=None):
        return Client(folder or self.folder, self.port, name, *flags)

    def players(self):
        return {each["name"]: each["entity"] for each in self.game.resource("Roster")["players"]}

    def view_of(self, name):
        """What that player should have: the values of each entity, and the resources under None."""
        types = replicated_types(self.game)
        scene, me = self.dump(), spelled(self.players()[name])
        entries = {each["id"]: each for each in scene["entities"]}

        def player_above(entity):
            while entity and "player.Player" not in entries[entity]["components"]:
                entity = entries[entity].get("parent")
            return entity

        def is_seen(entity, kind, value):
            route, owner = types[kind]
            if owner and value[owner]:
                return value[owner] == me
            return route == "" or (not owner and player_above(entity) == me)

        view = {}
        for entity, values in values_of(scene).items():
            seen = {k: v for k, v in values.items() if k in types and is_seen(entity, k, v)}
            if seen:
                view[entity] = seen
        return relabel(view, {entity: entity for entity in view})

    def assert_replicated_to(self, *clients):
        """Leaves the server paused."""
        self.game.pause()
        for client in clients:
            expected = self.view_of(client.name)
            with contextlib.suppress(AssertionError):
                wait_until(lambda c=client, e=expected: c.view() == e, 60)
            assert client.view() == expected


class Client(Peer):
    def __init__(self, folder, address, name, *flags):
        """With None for a name, the server chooses one."""
        super().__init__(folder, "--join", address, *(["--name", name] if name else []), *flags)
        self.until(self.is_connected)
        self.name = self.game.resource("NetClient")["name"]

    def is_connected(self):
        return self.game.resource("NetClient")["connected"]

    def view(self):
        """In the server's ids."""
        types, all_values = replicated_types(self.game), values_of(self.dump())
        ids = {e: spelled(v["net.NetId"]["id"]) for e, v in all_values.items() if "net.NetId" in v}
        view = {
            ids.get(entity): {kind: value for kind, value in values.items() if kind in types}
            for entity, values in all_values.items()
            if entity is None or entity in ids
        }
        return relabel(view, ids)


def replicated_types(game):
    """The route of each, and its owner field."""
    found = {"holm.Parent": ("", None)}
    for kind in game.types().values():
        if "replicated" in kind.attributes:
            fields = kind.description.shape.fields
            owners = [f.name for f in fields if any(a.name == "owner" for a in f.attributes)]
            found[kind.name] = (kind.attributes["replicated"], owners[0] if owners else None)
    return found


def values_of(scene):
    values = {None: scene["resources"]}
    for each in scene["entities"]:
        link = {"holm.Parent": each["parent"]} if each.get("parent") else {}
        values[each["id"]] = each["components"] | link
    return values


def relabel(value, ids):
    """An entity that is not in `ids` becomes null, and is then nobody's parent."""
    if isinstance(value, dict):
        fields = {key: relabel(each, ids) for key, each in value.items()}
        return {key: each for key, each in fields.items() if key != "holm.Parent" or each}
    if isinstance(value, list):
        return [relabel(each, ids) for each in value]
    return ids.get(value) if isinstance(value, str) and ID.fullmatch(value) else value


@cache
def wire():
    """The module of plugins/net/net.proto."""
    with tempfile.TemporaryDirectory() as folder:
        source = ["-I", ROOT / "plugins/net", "net.proto"]
        subprocess.run(["protoc", f"--python_out={folder}", *source], check=True)
        spec = importlib.util.spec_from_file_location("net_pb2", f"{folder}/net_pb2.py")
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    return module


class Caller:
    """A client with no game, which says whatever it is told to."""

    sessions = itertools.count(1)

    def __init__(self, port, options=()):
        options = [
            ("grpc.enable_http_proxy", 0),
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.max_receive_message_length", -1),
            *options,
        ]
        self.channel = grpc.insecure_channel(f"127.0.0.1:{port}", options)
        self.outbox = queue.SimpleQueue()
        play = self.channel.stream_stream("/holm.net.v1.Session/Play")
        self.stream = play(iter(self.outbox.get, None))

    @classmethod
    def greeting(cls, port, name, options=(), **hello):
        """It has said a hello for the server's version of the game."""
        probe = cls(port)
        probe.say(hello={"name": name})
        manifest = probe.farewell().manifest
        caller = cls(port, options)
        digests = {"types": manifest.types_digest, "content": manifest.content_digest}
        caller.say(hello={"name": name, "session": next(cls.sessions), **digests, **hello})
        names = sorted(key.removeprefix("the type ") for key in manifest.types if "." in key)
        caller.numbers = {name: number for number, name in enumerate(names)}
        return caller

    @classmethod
    def joined(cls, port, name, options=(), **hello):
        """It has read its snapshot."""
        caller = cls.greeting(port, name, options, **hello)
        caller.snapshot = caller.hear().update
        assert caller.snapshot.HasField("seat")
        return caller

    def say(self, **fields):
        self.outbox.put(wire().FromClient(**fields).SerializeToString())

    def do(self, kind, value, times=1):
        self.say(deeds={"deeds": [{"type": self.numbers.get(kind, kind), "value": value}] * times})

    def hear(self):
        return wire().FromServer.FromString(next(self.stream))

    def farewell(self):
        """It is empty if the stream ends with none."""
        message = wire().FromServer()
        with contextlib.suppress(grpc.RpcError, StopIteration):
            while not message.HasField("farewell"):
                message = self.hear()
        self.close()
        return message.farewell

    def close(self):
        self.outbox.put(None)
        self.channel.close()
