"""What the kernel's Welcome tells a plugin."""

from typing import Any, TypeVar

from holm._data import registry
from holm._data.datatype import Type
from holm._data.heap import MessageHeap
from holm._process.suggestion import did_you_mean
from holm.v1 import plugin_pb2 as v1

T = TypeVar("T")


class Plugin:
    """The running plugin: its name, its options, and the game's types and scenes."""

    def __init__(self, welcome: v1.Welcome) -> None:
        self.name = registry.package()
        self.tick_rate = welcome.tick_rate
        self.headless = welcome.headless
        self._welcome = welcome
        self._ids = {described.name: index for index, described in enumerate(welcome.catalogue)}
        self._types: dict[str, Type] = {}
        self._scenes = {scene.name: index for index, scene in enumerate(welcome.scenes)}
        self._options: dict[type, Any] = {}
        self.follows_catalogue = False

    def options(self, cls: type[T]) -> T:
        """What the game has set for this package."""
        if cls not in self._options:
            declared = registry.resolve(cls).require("options")
            if not declared.name.startswith(self.name + "."):
                raise TypeError(
                    f"{declared.name} is another package's; a plugin has its own options"
                )
            given = self._welcome.options
            self._options[cls] = declared.codec.decode(given.data, 0, MessageHeap(given.heap))
        options: T = self._options[cls]
        return options

    def types(self) -> list[Type]:
        """Every type of the game."""
        self.follows_catalogue = True
        return [self.type_named(name) for name in self._ids]

    def find_type(self, name: str) -> Type | None:
        """The type called "package.Name", if the game has it."""
        self.follows_catalogue = True
        return self.type_named(name) if registry.full_name(name) in self._ids else None

    def components_with(self, attribute: str) -> list[Type]:
        """The components that have the attribute, in order of name."""
        found = [one for one in self.types() if attribute in one.attributes]
        return sorted((one for one in found if one.role == "component"), key=lambda one: one.name)

    def has_scene(self, name: str) -> bool:
        """False for all while the package is being built."""
        return name in self._scenes

    def type_named(self, name: str) -> Type:
        """As find_type, for a type that the plugin cannot do without."""
        name = registry.full_name(name)
        if name not in self._types:
            description = self._welcome.catalogue[self.id_of(name)]
            with_class = (one for one in registry.types if one.name == name)
            self._types[name] = next(with_class, None) or Type(description)
        return self._types[name]

    def id_of(self, name: str) -> int:
        if name not in self._ids:
            hint = did_you_mean(name, self._ids) or "; is its package under [deps]?"
            raise LookupError(f'the game has no type "{name}"{hint}')
        return self._ids[name]

    def scene(self, name: str) -> tuple[int, list[str]]:
        """Its id, and the name of each of its entities."""
        if name not in self._scenes:
            raise LookupError(f'no scene or prefab "{name}"{did_you_mean(name, self._scenes)}')
        return self._scenes[name], list(self._welcome.scenes[self._scenes[name]].entities)
