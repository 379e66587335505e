"""Values for posts."""

from collections.abc import Iterator, Mapping
from typing import Any

from holm._data.codec import Codec, Elements, InvalidValue, Struct
from holm._data.heap import MessageHeap
from holm._process.suggestion import did_you_mean
from holm.control.channel import GameError
from holm.v1.types_pb2 import KIND_ENTITY, KIND_ENUM, Values

Fields = Mapping[str, Any]


class WrongValue(GameError, ValueError):
    """A value does not fit its field. Nothing has changed."""


class Encoder:
    """Records in `entities` the ids that the values hold, each with a location that has it."""

    def __init__(self) -> None:
        self.entities: dict[int, str] = {}

    def encode(self, codec: Codec, value: Any, location: str) -> Values:
        heap = MessageHeap()
        try:
            data = codec.encode(value, heap)
        except InvalidValue as error:
            raise WrongValue(str(error.within(location))) from None
        except (TypeError, ValueError) as error:
            raise WrongValue(f"{location}: {value!r} does not fit ({error})") from None
        self._check(codec, codec.decode(data, 0, heap), location)
        return Values(data=data, heap=heap.data)

    def changes(self, codec: Struct, fields: Fields, location: str) -> Iterator[tuple[str, Values]]:
        """The path and the value of each field that is named, however deep in nested structs."""
        if not isinstance(fields, Mapping):
            names = ", ".join(codec.members)
            raise WrongValue(f"{location}: {fields!r} is no dict of its fields, which are {names}")
        for name, value in fields.items():
            if name not in codec.members:
                hint = did_you_mean(str(name), codec.members)
                raise WrongValue(f'{location}: no field "{name}"{hint}')
            inner = codec.members[name].codec
            if isinstance(inner, Struct) and isinstance(value, Mapping):
                for path, values in self.changes(inner, value, f"{location}.{name}"):
                    yield f"{name}.{path}", values
            else:
                yield name, self.encode(inner, value, f"{location}.{name}")

    def _check(self, codec: Codec, value: Any, location: str) -> None:
        if isinstance(codec, Struct):
            for name, member in codec.members.items():
                self._check(member.codec, value[name], f"{location}.{name}")
        elif isinstance(codec, Elements):
            for index, element in enumerate(value):
                self._check(codec.element, element, f"{location}.{index}")
        elif codec.shape.kind == KIND_ENTITY and value:
            self.entities[int(value)] = location
        elif codec.shape.kind == KIND_ENUM:
            known = {one.value % 2**64: one.name for one in codec.shape.enumerators}
            # A field that is left out is 0, whether or not that has a name.
            if value and value % 2**64 not in known:
                raise WrongValue(f"{location}: {value} is none of {', '.join(known.values())}")
