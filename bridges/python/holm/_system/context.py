"""All that a system can reach during one run."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, overload

from holm._data import registry
from holm._data.datatype import Type, TypeLike
from holm._data.field import Entity
from holm._world.call import Answer, Call
from holm._world.term import Query, TermLike, With, Write

if TYPE_CHECKING:
    from holm._data.column import Array
    from holm._data.random import Random
    from holm._process.run import Run
    from holm._world.commands import Commands
    from holm._world.matches import Matches

T = TypeVar("T")
A = TypeVar("A")
R = TypeVar("R")


class Context:
    """It expires when the run ends, and so does every array that it gives."""

    __slots__ = ("_run", "dt", "fraction", "paused", "tick")

    def __init__(self, run: "Run") -> None:
        self._run = run
        request = run.request
        #: Seconds: the system's period, or the real length of the frame.
        self.dt: float = request.dt
        #: The number of ticks completed.
        self.tick: int = request.tick
        #: In a frame system, how far game time is from the last tick to the next.
        self.fraction: float = min(request.fraction, 1 - 2**-24)
        #: In a frame system, whether the game is paused.
        self.paused: bool = request.paused

    def _active(self) -> "Run":
        self._run.open_views()
        return self._run

    def query(self, *terms: TermLike | Query) -> "Matches":
        """The entities that satisfy every term. The term holm.Entity gives their ids."""
        return self._active().query(terms)

    def get(self, component: TypeLike, entities: Any) -> Any:
        """For one entity, a view of its value, or None. For an array of them, a read-only copy of
        their values, with the default for those that have none."""
        return self.query(component).get(entities)

    def has(self, component: TypeLike, entities: Any) -> Any:
        """Whether an entity has the component; for an array of them, an array of bools."""
        return self.query(With(component)).contains(entities)

    def set(self, component: TypeLike, entities: Any, values: object) -> None:
        """Writes one value, or an array of them, to those entities that have the component."""
        self.query(Write(component)).set(entities, values)

    def alive(self, entities: Any) -> Any:
        """Whether an entity lives; for an array of them, an array of bools."""
        return self._active().alive(entities)

    def resource(self, resource: TypeLike) -> Any:
        """A view of its value, whose fields go by name."""
        return self._active().resource(resource)

    def events(self, event: TypeLike) -> "Array":
        """Those that the system has not seen, oldest first."""
        return self._active().events(event)

    @overload
    def each_event(self, event: type[T]) -> Iterator[T]: ...
    @overload
    def each_event(self, event: str | Type) -> Iterator[dict[str, Any]]: ...
    def each_event(self, event: TypeLike) -> Iterator[Any]:
        """The same, one at a time, as copies."""
        return self._active().each(registry.resolve(event), self.events(event))

    def send(self, events: object) -> None:
        """Sends one event, or a list or an array of them."""
        self._active().send(events)

    def removed(self, component: TypeLike) -> "Array":
        """The entities that lost the component since the system's last run."""
        return self._active().removed(component)

    @property
    def commands(self) -> "Commands":
        return self._active().commands

    @property
    def player(self) -> Entity:
        """In a per_player system, the player whose turn it is."""
        player = self._active().player
        if player is None:
            raise LookupError("ctx.player needs the option per_player=True")
        return player

    def rng(self) -> "Random":
        """Depends only on the game's seed, the system and its number of committed runs."""
        return self._active().rng

    def options(self, cls: type[T]) -> T:
        """What the game has set for this package."""
        return registry.plugin().options(cls)

    @overload
    def ask(self, call: Call[A, R], arguments: "Array") -> Answer["Array"]: ...
    @overload
    def ask(self, call: Call[A, R], arguments: Sequence[A]) -> Answer[list[R]]: ...
    @overload
    def ask(self, call: Call[A, R], arguments: A | None = None) -> Answer[R]: ...
    def ask(self, call: Call[A, R], arguments: object = None) -> Answer[Any]:
        """Asks a manual system that only reads. The answers come as the arguments do: alone, in a
        list or in an array."""
        from holm._world.ask import ask

        return ask(self._active(), call, arguments)

    def refuse(self, reason: str) -> NoReturn:
        """Ends a manual system's run. Nothing that it did is kept, and it is no fault."""
        self._active().refuse(reason)

    # These take effect if the run commits.

    def quit(self, complaint: str = "") -> None:
        """Ends the game after this frame; with a complaint, its exit status is 1."""
        self._active().done.steering.stop = True
        self._active().done.steering.complaint = complaint

    def pause(self) -> None:
        self._active().done.steering.paused = True

    def resume(self) -> None:
        self._active().done.steering.paused = False

    def reset(self) -> None:
        """Begins a new world from the game's scene, in the next frame."""
        self._active().done.steering.reset = True

    def set_time_scale(self, scale: float) -> None:
        """Sets the seconds of game time in a real second."""
        if not 0 < scale <= 100:
            raise ValueError(
                f"a time scale is above 0 and at most 100, not {scale}; ctx.pause() stops time"
            )
        self._active().done.steering.time_scale = scale

    def save(self, path: str, label: str = "") -> None:
        """Saves the game after this frame. The path is relative to the game's folder, or begins
        with "user:" for the user's. A holm.SaveOutcome follows."""
        if not path:
            raise ValueError("ctx.save needs the path of a file")
        self._active().done.steering.save = str(path)
        self._active().done.steering.save_label = label

    def load(self, path: str) -> None:
        """Replaces the world by a saved one after this frame. A holm.LoadOutcome follows."""
        if not path:
            raise ValueError("ctx.load needs the path of a file")
        self._active().done.steering.load = str(path)

    def list_saves(self, folder: str) -> None:
        """A holm.SaveList follows."""
        if not folder:
            raise ValueError("ctx.list_saves needs the path of a folder")
        self._active().done.steering.list_saves = str(folder)

    def change_scene(self, scene: str, fade: float = 0) -> None:
        """Despawns all entities but those with core.Keep, and spawns the scene. With a fade, that
        waits for so many seconds. A holm.SceneOutcome follows."""
        if not scene:
            raise ValueError("ctx.change_scene needs the name or the path of a scene")
        if not 0 <= fade <= 60:
            raise ValueError(f"a fade takes from 0 to 60 seconds, not {fade}")
        change = self._active().done.steering.change_scene
        change.scene, change.keep, change.delay = str(scene), "core.Keep", fade
