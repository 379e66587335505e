"""A call of a manual system, in the middle of a run."""

from typing import TYPE_CHECKING, Any

import numpy as np
from holm._data import registry
from holm._data.heap import MessageHeap
from holm._data.layout import ARRAY_ALIGNMENT
from holm._data.packing import array, pack, pack_many, private_array
from holm._world.call import Answer, Call
from holm.v1 import plugin_pb2 as v1

if TYPE_CHECKING:
    from holm._process.run import Run


def ask(run: "Run", call: Call[Any, Any], arguments: object) -> Answer[Any]:
    asks = list(run.system.message.asks)
    if call.name not in asks:
        raise LookupError(f"{run.system.full_name} needs {call.name} in its `asks`")
    answer_type = registry.resolve(call.answer) if call.answer else None
    is_list = isinstance(arguments, list | tuple)
    is_array = isinstance(arguments, np.ndarray) and arguments.ndim > 0
    if (is_list or is_array) and len(arguments) == 0:  # type: ignore[arg-type]
        return Answer(array(answer_type, 0) if is_array and answer_type else [])

    heap = run.views.heap
    mark = heap.end
    packed = None if arguments is None else pack_many(arguments, heap)
    call.check(packed.type if packed else None)
    request = v1.Ask(
        id=run.request.id,
        system=asks.index(call.name),
        arguments_offset=heap.append(packed.data if packed else b"", ARRAY_ALIGNMENT),
        rows=(packed and packed.rows) or 1,
    )
    reply = run.runner.ask(request, heap.end)
    heap.end = mark
    if reply.segments:
        run.views.remap()
    if not reply.HasField("answers"):
        return Answer(None, reply.reason)
    if answer_type is None:
        return Answer(None)

    # The kernel's copy, with its strings and lists, lasts only until the next ask.
    answers = run.views.values(answer_type, reply.answers)
    if is_array:
        own_heap = MessageHeap()
        data = pack(answers, own_heap).data
        return Answer(private_array(answer_type, data, len(answers), own_heap))
    values = list(run.each(answer_type, answers))
    return Answer(values if is_list else values[0])
