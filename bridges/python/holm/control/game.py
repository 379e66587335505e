"""A running game, as its control service shows it."""

import math
import os
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self, SupportsFloat, SupportsInt

from holm._data.column import Array
from holm._data.datatype import Type
from holm._data.heap import MessageHeap
from holm._process.suggestion import did_you_mean
from holm.control import screenshots
from holm.control.channel import Channel, GameError
from holm.control.faults import FaultMonitor, is_quarantined, plugins_of
from holm.control.names import full_name, own_packages
from holm.control.rows import Rows, array_of
from holm.control.status import Status, status_from
from holm.control.values import Encoder, Fields, WrongValue
from holm.v1 import control_pb2 as v1
from holm.v1.frame_pb2 import Post, Transaction
from holm.v1.snapshot_pb2 import Snapshot
from holm.v1.systems_pb2 import TRIGGER_MANUAL
from holm.v1.types_pb2 import Values


class Refused(GameError):
    """A change had no effect: a manual system refused it, or its entity is gone."""


def _kernel_path(file: str | os.PathLike[str]) -> str:
    path = os.fspath(file)
    return path if path.startswith("user:") else os.path.abspath(path)


class Game:
    """Each method has taken effect when it returns. Types and systems go by name.

    While `strict` is true, step() and reset() raise if a run has been skipped.
    """

    def __init__(
        self, socket: str, folder: str | os.PathLike[str] | None = None, *, strict: bool = True
    ) -> None:
        self.strict = strict
        self._channel = Channel(socket)
        self._given_folder = None if folder is None else Path(folder).absolute()
        self._faults = FaultMonitor(self._channel, is_new_game=False)
        self._actions: frozenset[str] = frozenset()
        self._unchecked_actions: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnects from the game, which goes on."""
        self._channel.close()

    def stop(self) -> None:
        """Ends the game after the current frame."""
        self._channel.call(v1.StopRequest(), v1.StopReply)

    def step(self, ticks: int = 1) -> int:
        """Runs some ticks, leaves the game paused, and returns the number of ticks completed."""
        self._faults.begin()
        tick = self._channel.call(v1.StepRequest(ticks=ticks), v1.TimeReply).tick
        if self.strict:
            self._faults.check()
        unchecked, self._unchecked_actions = self._unchecked_actions, []
        for name in unchecked:
            self._check_action(name)
        return tick

    def pause(self) -> int:
        return self._channel.call(v1.PaceRequest(paused=True), v1.TimeReply).tick

    def resume(self, speed: float | None = None) -> int:
        """Lets the game go on, with `speed` seconds of game time in a real second."""
        self._faults.begin()
        return self._channel.call(v1.PaceRequest(paused=False, time_scale=speed), v1.TimeReply).tick

    def reset(self, seed: int | None = None) -> None:
        """Begins a new world from the game's scene, at tick 0, with no plugin in quarantine."""
        self._faults.begin()
        for name, plugin in plugins_of(self._channel).items():
            if is_quarantined(plugin):
                self.restart(name)
        self._post(Post(reset=Post.Reset(seed=seed)))
        if self.strict:
            self._faults.check()

    def restart(self, plugin: str) -> None:
        """Gives a plugin a new process, and lifts its quarantine."""
        self._channel.call(v1.RestartRequest(plugin=plugin), v1.RestartReply)

    def screenshot(self, file: str | os.PathLike[str]) -> None:
        """Writes what the camera sees now as a PNG."""
        self.call(screenshots.SYSTEM, {"path": os.path.abspath(file)})

    def save(self, file: str | os.PathLike[str]) -> int:
        return self._channel.call(v1.SaveRequest(path=_kernel_path(file)), v1.TimeReply).tick

    def load(self, file: str | os.PathLike[str]) -> None:
        """Replaces the world by a saved one, or raises and changes nothing."""
        self._post(Post(load=Post.Load(path=_kernel_path(file))))

    def status(self) -> Status:
        return status_from(self._channel.call(v1.StatusRequest(), v1.GameStatus))

    def types(self) -> dict[str, Type]:
        """Every type of the game, by its full name."""
        return {kind.name: Type(kind) for kind in self._describe().types}

    def query(self, component: str, *others: str) -> Rows:
        """The entities that have all these components."""
        snapshot, names = self._query("component", component, *others)
        return Rows(snapshot, names, [component, *others])

    def resource(self, name: str) -> dict[str, Any]:
        snapshot, _ = self._query("resource", name)
        if not snapshot.resources:
            raise GameError(f"{name} is no resource; read it with query() or events()")
        found = snapshot.resources[0]
        codec = Type(snapshot.types[found.type]).codec
        return dict(codec.decode(found.value, 0, MessageHeap(snapshot.heap)))

    def events(self, name: str) -> Array:
        """Those sent since the last call for this type, oldest first. The first call gives none."""
        kind = self._type(name, "event")
        snapshot, _ = self._query("event", kind.name)
        data = b"".join(backlog.values for backlog in snapshot.backlogs)
        count = sum(backlog.count for backlog in snapshot.backlogs)
        return array_of(kind, data, count, MessageHeap(snapshot.heap))

    def set_input(self, player: int = 1, **values: SupportsFloat) -> None:
        """Gives actions and raw controls values, which hold from the next tick until changed."""
        heap = MessageHeap()
        signals = []
        for name, value in values.items():
            target = {"kind": "control", "control": name}
            if name not in self._controls:
                self._check_action(name)
                target = {"kind": "action", "action": name}
            fields = {"player": player, "value": _finite(value, name), **target}
            signals.append(self._signal.encode(fields, heap))
        data = Values(data=b"".join(signals), heap=heap.data)
        send = Post.Send(type=self._signal.name, count=len(signals), values=data)
        # It comes before any later tick, so there is no need to wait for a frame.
        self._channel.call(v1.PostRequest(posts=[Post(send=send)]), v1.PostReply)

    def send(self, event: str, fields: Fields | None = None) -> None:
        kind = self._type(event, "event")
        values = Encoder().encode(kind.codec, fields or {}, kind.name)
        self._post(Post(send=Post.Send(type=kind.name, count=1, values=values)))

    def set(self, entity: SupportsInt | None, name: str, fields: Fields) -> None:
        """Changes these fields of an entity's component or, with no entity, of a resource."""
        kind = self._type(name, "resource" if entity is None else "component")
        target: Fields = {"entity": _id_of(entity), "type": kind.name}
        encoder = Encoder()
        changes = list(encoder.changes(kind.codec, fields, kind.name))
        for referenced, location in encoder.entities.items():
            if not self._is_alive(referenced):
                raise Refused(
                    f"{location}: there is no entity {referenced % 2**32}v{referenced >> 32}"
                )
        self._post(*(Post(set=Post.Set(**target, field=at, value=value)) for at, value in changes))

    def call(self, system: str, argument: Fields | None = None) -> dict[str, Any] | None:
        """Runs a manual system as a transaction, and returns its answer if it has one."""
        game = self._describe()
        manual = {
            one.name: one.declaration
            for one in game.plan.systems
            if one.declaration.trigger == TRIGGER_MANUAL
        }
        name = full_name(system, manual, "manual system", self._own_packages)
        types = {kind.name: Type(kind) for kind in game.types}
        takes, gives = types.get(manual[name].argument), types.get(manual[name].answer)
        if argument and not takes:
            raise GameError(f"{name} takes no argument")
        values = Encoder().encode(takes.codec, argument or {}, takes.name) if takes else Values()
        calls = [Transaction.Call(system=name, argument=values.data)]
        transact = partial(self._post, Post(transact=Transaction(calls=calls, heap=values.heap)))
        if takes and name == screenshots.SYSTEM:
            path = takes.codec.decode(values.data, 0, MessageHeap(values.heap))["path"]
            screenshots.take_screenshot(self._channel, self._folder, path, transact)
            return None
        answer = transact()[0].answers[0]
        return dict(gives.codec.decode(answer.data, 0, MessageHeap(answer.heap))) if gives else None

    def _query(self, role: str, *names: str) -> tuple[Snapshot, list[str]]:
        """Also gives the names that it has used."""
        try:
            return self._channel.call(v1.QueryRequest(types=names), Snapshot), list(names)
        except GameError as error:
            # The kernel does not know which packages are the game's own.
            if "is ambiguous" not in str(error):
                raise
        full = [self._type(name, role).name for name in names]
        return self._channel.call(v1.QueryRequest(types=full), Snapshot), full

    def _is_alive(self, entity: int) -> bool:
        page = self._channel.call(v1.BrowseRequest(index=entity % 2**32, limit=1), v1.Page)
        return any(table.entities == entity.to_bytes(8, "little") for table in page.entities.tables)

    @property
    def _folder(self) -> Path:
        """Plugins run in the game's folder."""
        if self._given_folder is not None:
            return self._given_folder
        pid = max((plugin.pid for plugin in plugins_of(self._channel).values()), default=0)
        return Path(f"/proc/{pid}/cwd").resolve()

    def _own_packages(self) -> list[str]:
        """Read each time, since a swap may add one."""
        return own_packages(self._folder)

    def _describe(self) -> v1.Description:
        """Asked for each time, since a swap may change any type of the game's own."""
        return self._channel.call(v1.DescribeRequest(), v1.Description)

    def _type(self, name: str, role: str) -> Type:
        kinds = {kind.name: kind for kind in map(Type, self._describe().types) if kind.role == role}
        return kinds[full_name(name, kinds, role, self._own_packages)]

    def _post(self, *posts: Post) -> list[v1.PostReply.Result]:
        results = self._channel.call(v1.PostRequest(posts=posts, wait=True), v1.PostReply).results
        for result in results:
            if result.kind == result.KIND_FAILED:
                self._faults.acknowledge(result.system.partition(".")[0])
                raise GameError(f"{result.system} failed: {result.reason}")
            if result.kind == result.KIND_REFUSED:
                raise Refused(result.reason)
        return list(results)

    @cached_property
    def _signal(self) -> Type:
        for kind in self._describe().types:
            if kind.name == "input.Signal":
                return Type(kind)
        raise GameError('input needs the package "input"; add it to "plugins" in game.toml')

    @cached_property
    def _controls(self) -> frozenset[str]:
        enumerators = self._signal.codec.members["control"].codec.shape.enumerators
        return frozenset(one.name for one in enumerators if one.value)

    def _check_action(self, name: str) -> None:
        """While no player has actions, as before the first tick, the check waits for a step."""
        if name in self._actions:
            return
        players = self.query("input.Input")["Input"].tolist()
        self._actions = frozenset(one["name"] for player in players for one in player["actions"])
        if not players:
            self._unchecked_actions = list({*self._unchecked_actions, name})
        elif name not in self._actions:
            hint = did_you_mean(name, self._actions | self._controls)
            raise GameError(f'no action or control "{name}"{hint}')


def _id_of(entity: SupportsInt | None) -> int:
    try:
        if 0 <= (number := 0 if entity is None else int(entity)) < 2**64:
            return number
    except (TypeError, ValueError):
        pass
    raise WrongValue(f"{entity!r} is no entity; take one from a query's `entities`")


def _finite(value: SupportsFloat, name: str) -> float:
    try:
        if math.isfinite(number := float(value)):
            return number
    except (TypeError, ValueError):
        pass
    raise WrongValue(f"{name}: {value!r} is no finite number")
