"""Private state as bytes. A struct is a holm.v1.Type whose default is the value, so its bytes say
what layout they have."""

from google.protobuf.message import DecodeError
from holm import registry
from holm.heap import MessageHeap
from holm.v1 import types_pb2 as v1


def _layout(shape: v1.Shape) -> v1.Shape:
    bare = v1.Shape(kind=shape.kind, size=shape.size, count=shape.count)
    if shape.HasField("element"):
        bare.element.CopyFrom(_layout(shape.element))
    for field in shape.fields:
        bare.fields.add(name=field.name, offset=field.offset, shape=_layout(field.shape))
    return bare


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
    return v1.Type(
        shape=_layout(declared.description.shape), default_value=value
    ).SerializeToString()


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
    if state.shape != _layout(declared.description.shape):
        raise ValueError(
            f"the saved state does not have the fields of {wanted.__name__}; load it with the "
            "build that saved it. State whose layout changes belongs in a resource, or in bytes "
            "with a version of your own"
        )
    return declared.codec.decode(state.default_value.data, 0, MessageHeap(state.default_value.heap))
