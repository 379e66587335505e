"""Private state as bytes. A struct is a holm.v1.Type whose default is the value, so its bytes say
what layout they have."""

from google.protobuf.message import DecodeError
from holm._data import registry
from holm._data.heap import MessageHeap
from holm.v1 import types_pb2 as v1


def describe(cls: type) -> v1.Type:
    """What a load hook that takes the struct declares."""
    description = registry.resolve(cls).description
    return v1.Type(
        name=description.name,
        role=v1.ROLE_MESSAGE,
        shape=description.shape,
        default_value=description.default_value,
    )


def encode(state: object) -> bytes:
    if isinstance(state, bytes | bytearray | memoryview):
        return bytes(state)
    if isinstance(state, str):
        return state.encode()
    if not hasattr(state, "__holm__"):
        raise TypeError(
            f"`save` returns bytes, a str or a @holm.struct, not {type(state).__name__}"
        )
    declared, heap = registry.resolve(type(state)), MessageHeap()
    value = v1.Values(data=declared.encode(state, heap), heap=heap.data)
    return v1.Type(shape=declared.description.shape, default_value=value).SerializeToString()


def decode(data: bytes, wanted: type) -> object:
    if wanted is str:
        return data.decode()
    if not hasattr(wanted, "__holm__"):
        return data
    declared = registry.resolve(wanted)
    try:
        state = v1.Type.FromString(data)
    except DecodeError:
        state = v1.Type()
    # The kernel has brought any struct into this layout.
    if (state.shape.kind, state.shape.size) != (v1.KIND_STRUCT, declared.description.shape.size):
        raise ValueError(
            f"the saved state is no {wanted.__name__}, but bytes; take it as the build that saved "
            "it did"
        )
    return declared.codec.decode(state.default_value.data, 0, MessageHeap(state.default_value.heap))
