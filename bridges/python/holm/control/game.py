"""A running game, as its control service shows it."""

import os
from functools import cached_property
from typing import Any, Self, SupportsFloat, SupportsInt

from holm.column import Array
from holm.control.channel import Channel, GameError
from holm.control.names import full_name
from holm.control.rows import Rows, array_of
from holm.control.status import Status, status_from
from holm.control.values import Fields, changes_of, encode
from holm.datatype import Type
from holm.heap import MessageHeap
from holm.suggestion import did_you_mean
from holm.v1 import control_pb2 as v1
from holm.v1.frame_pb2 import Post, Transaction
from holm.v1.snapshot_pb2 import Snapshot
from holm.v1.systems_pb2 import TRIGGER_MANUAL
from holm.v1.types_pb2 import Values


class Refused(GameError):
    """A change had no effect: a manual system refused it, or its entity is gone."""


class Game:
    """Each method has taken effect when it returns. Types and systems go by name."""

    def __init__(self, socket: str) -> None:
        self._channel = Channel(socket)
        self._actions: frozenset[str] = frozenset()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Lets go of the game, which goes on."""
        self._channel.close()

    def stop(self) -> None:
        """Ends the game after the current frame."""
        self._channel.call(v1.StopRequest(), v1.StopReply)

    def step(self, ticks: int = 1) -> int:
        """Runs some ticks, leaves the game paused, and returns the number of ticks completed."""
        return self._channel.call(v1.StepRequest(ticks=ticks), v1.TimeReply).tick

    def pause(self) -> int:
        return self._channel.call(v1.PaceRequest(paused=True), v1.TimeReply).tick

    def resume(self, speed: float | None = None) -> int:
        """Lets the game go on, with `speed` seconds of game time in a real second."""
        return self._channel.call(v1.PaceRequest(paused=False, time_scale=speed), v1.TimeReply).tick

    def reset(self, seed: int | None = None) -> None:
        """Begins a new world from the game's scene, at tick 0."""
        self._post(Post(reset=Post.Reset(seed=seed)))

    def save(self, file: str | os.PathLike[str]) -> int:
        return self._channel.call(v1.SaveRequest(path=os.path.abspath(file)), v1.TimeReply).tick

    def status(self) -> Status:
        return status_from(self._channel.call(v1.StatusRequest(), v1.GameStatus))

    def types(self) -> dict[str, Type]:
        """Every type of the game, by its full name."""
        return {kind.name: Type(kind) for kind in self._describe().types}

    def query(self, component: str, *others: str) -> Rows:
        """The entities that have all these components."""
        return Rows(self._query(component, *others), [component, *others])

    def resource(self, name: str) -> dict[str, Any]:
        snapshot = self._query(name)
        if not snapshot.resources:
            raise GameError(f"{name} is no resource; read it with query() or events()")
        found = snapshot.resources[0]
        codec = Type(snapshot.types[found.type]).codec
        return dict(codec.decode(found.value, 0, MessageHeap(snapshot.heap)))

    def events(self, name: str) -> Array:
        """Those sent since the last call for this type, oldest first. The first call gives none."""
        kind = self._type(name, "event")
        snapshot = self._query(kind.name)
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
            fields = {"player": player, "value": float(value), **target}
            signals.append(self._signal.encode(fields, heap))
        data = Values(data=b"".join(signals), heap=heap.data)
        send = Post.Send(type=self._signal.name, count=len(signals), values=data)
        # It comes before any later tick, so there is no need to wait for a frame.
        self._channel.call(v1.PostRequest(posts=[Post(send=send)]), v1.PostReply)

    def send(self, event: str, fields: Fields | None = None) -> None:
        kind = self._type(event, "event")
        values = encode(kind.codec, fields or {}, kind.name)
        self._post(Post(send=Post.Send(type=kind.name, count=1, values=values)))

    def set(self, entity: SupportsInt | None, name: str, fields: Fields) -> None:
        """Changes these fields of an entity's component or, with no entity, of a resource."""
        kind = self._type(name, "resource" if entity is None else "component")
        target: Fields = {"entity": int(entity or 0), "type": kind.name}
        changes = changes_of(kind.codec, fields, kind.name)
        self._post(*(Post(set=Post.Set(**target, field=at, value=value)) for at, value in changes))

    def call(self, system: str, argument: Fields | None = None) -> dict[str, Any] | None:
        """Runs a manual system as a transaction, and returns its answer if it has one."""
        game = self._describe()
        manual = {
            one.name: one.declaration
            for one in game.plan.systems
            if one.declaration.trigger == TRIGGER_MANUAL
        }
        name = full_name(system, manual, "manual system")
        types = {kind.name: Type(kind) for kind in game.types}
        takes, gives = types.get(manual[name].argument), types.get(manual[name].answer)
        if argument and not takes:
            raise GameError(f"{name} takes no argument")
        values = encode(takes.codec, argument or {}, takes.name) if takes else Values()
        calls = [Transaction.Call(system=name, argument=values.data)]
        answer = self._post(Post(transact=Transaction(calls=calls, heap=values.heap)))[0].answers[0]
        return dict(gives.codec.decode(answer.data, 0, MessageHeap(answer.heap))) if gives else None

    def _query(self, *names: str) -> Snapshot:
        return self._channel.call(v1.QueryRequest(types=names), Snapshot)

    def _describe(self) -> v1.Description:
        """Asked for each time, since a swap may change any type of the game's own."""
        return self._channel.call(v1.DescribeRequest(), v1.Description)

    def _type(self, name: str, role: str) -> Type:
        kinds = {kind.name: kind for kind in map(Type, self._describe().types) if kind.role == role}
        return kinds[full_name(name, kinds, role)]

    def _post(self, *posts: Post) -> list[v1.PostReply.Result]:
        results = self._channel.call(v1.PostRequest(posts=posts, wait=True), v1.PostReply).results
        for result in results:
            if result.kind == result.KIND_FAILED:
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
        """Before the first tick no player has actions, and any name passes."""
        if name in self._actions:
            return
        players = self.query("input.Input")["Input"].tolist()
        self._actions = frozenset(one["name"] for player in players for one in player["actions"])
        if players and name not in self._actions:
            hint = did_you_mean(name, self._actions | self._controls)
            raise GameError(f'no action or control "{name}"{hint}')
