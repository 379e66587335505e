"""The NumPy dtype of each shape."""

from typing import Any

import numpy as np
from holm.v1 import types_pb2 as v1

_NUMBERS: dict[int, str] = {
    v1.KIND_BOOL: "?",
    v1.KIND_I8: "i1",
    v1.KIND_I16: "<i2",
    v1.KIND_I32: "<i4",
    v1.KIND_I64: "<i8",
    v1.KIND_U8: "u1",
    v1.KIND_U16: "<u2",
    v1.KIND_U32: "<u4",
    v1.KIND_U64: "<u8",
    v1.KIND_F32: "<f4",
    v1.KIND_F64: "<f8",
    v1.KIND_ENTITY: "<u8",
}


def dtype_of(shape: v1.Shape) -> np.dtype[Any]:
    """An enum is its integer, an entity a uint64, and a string or list its handle."""
    match shape.kind:
        case v1.KIND_ENUM:
            return dtype_of(shape.element)
        case v1.KIND_ARRAY:
            element = dtype_of(shape.element)
            return np.dtype((element.base, (shape.count, *element.shape)))
        case v1.KIND_STRING | v1.KIND_LIST:
            return np.dtype([("at", "<u4"), ("size", "<u4")])
        case v1.KIND_STRUCT:
            return np.dtype(
                {
                    "names": [field.name for field in shape.fields],
                    "formats": [dtype_of(field.shape) for field in shape.fields],
                    "offsets": [field.offset for field in shape.fields],
                    "itemsize": shape.size,
                }
            )
        case _:
            return np.dtype(_NUMBERS[shape.kind])
