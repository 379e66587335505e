"""What is known of one type."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from holm._data.codec import Codec, InvalidValue, type_codec
from holm._data.heap import Heap
from holm.v1 import types_pb2 as v1

if TYPE_CHECKING:
    import numpy as np
    from holm._data.codec import Struct


class Type:
    """A type of the game. `description` has all that the protocol says of it."""

    def __init__(self, description: v1.Type, cls: type | None = None) -> None:
        self.description = description
        self.name = description.name
        self.cls = cls

    def __repr__(self) -> str:
        return f"<holm.Type {self.name}>"

    @cached_property
    def role(self) -> str:
        """One of "component", "resource", "event", "message", "options" and "struct"."""
        role = self.description.role
        return str(v1.Role.Name(role)).removeprefix("ROLE_").lower() if role else "struct"

    @cached_property
    def attributes(self) -> dict[str, str]:
        return {one.name: one.value for one in self.description.attributes}

    @cached_property
    def codec(self) -> "Struct":
        return type_codec(self.description, self.cls)

    @cached_property
    def dtype(self) -> "np.dtype[Any]":
        """Its metadata names the type, so an array says what it holds."""
        import numpy as np
        from holm._data.dtypes import dtype_of

        return np.dtype(dtype_of(self.description.shape), metadata={"holm": self.name})

    def encode(self, value: object, heap: Heap) -> bytes:
        codec: Codec = self.codec
        try:
            return codec.encode(value, heap)
        except InvalidValue as error:
            raise error.within(self.name) from None

    def require(self, role: str) -> "Type":
        if self.role != role:
            raise TypeError(f"{self.name} is no {role}; it is declared as {self.role}")
        return self


# A declared class, a full name, or a type from the catalogue.
TypeLike = type | str | Type
