"""Restates an error of NumPy's with the type and the field that it is about.

Columns are plain arrays, which costs a run nothing. So this works afterwards, from the expression
that failed and the variables of its frame. It runs none of the plugin's code.
"""

import ast
import itertools
import linecache
from types import FrameType, TracebackType
from typing import Any, NamedTuple

from holm._data.datatype import Type
from holm._process.suggestion import did_you_mean

_KINDS = (AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError)


class _Column(NamedTuple):
    path: str  # "motion.Velocity", or "motion.Velocity.x".
    dtype: Any


def _failed_node(trace: TracebackType) -> ast.AST | None:
    code = trace.tb_frame.f_code
    wanted = next(itertools.islice(code.co_positions(), trace.tb_lasti // 2, None))
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:
        return None
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.expr | ast.AugAssign)
        and (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset) == wanted
    ]
    return found[-1] if found else None


def _variable(node: ast.AST, frame: FrameType) -> object:
    if not isinstance(node, ast.Name):
        return None
    return frame.f_locals.get(node.id, frame.f_globals.get(node.id))


def _key(node: ast.AST, frame: FrameType) -> str | None:
    """The field that `a["x"]` or `a.x` asks for."""
    if isinstance(node, ast.Attribute):
        return node.attr
    if not isinstance(node, ast.Subscript):
        return None
    key = node.slice.value if isinstance(node.slice, ast.Constant) else _variable(node.slice, frame)
    return key if isinstance(key, str) else None


def _column(node: ast.AST, frame: FrameType) -> _Column | None:
    if isinstance(node, ast.Subscript):
        base, key = _column(node.value, frame), _key(node, frame)
        if base is None or key is None:
            return base
        has_key = key in (base.dtype.base.names or ())
        return _Column(f"{base.path}.{key}", base.dtype.base[key]) if has_key else None
    if isinstance(node, ast.Call) and _key(node.func, frame) in ("resource", "get", "events"):
        declared = getattr(_variable(node.args[0], frame), "__holm__", None) if node.args else None
        return _Column(declared.name, declared.dtype) if isinstance(declared, Type) else None
    dtype = getattr(_variable(node, frame), "dtype", None)
    name = (getattr(dtype, "metadata", None) or {}).get("holm")
    return _Column(name, dtype) if name else None


def _operands(node: ast.AST) -> list[ast.AST]:
    if isinstance(node, ast.Subscript | ast.Attribute):
        return [node, node.value]
    has_operands = isinstance(node, ast.AugAssign | ast.BinOp | ast.Compare | ast.UnaryOp)
    return list(ast.iter_child_nodes(node)) if has_operands else []


def _explain(node: ast.AST, frame: FrameType, cause: str) -> str | None:
    key = _key(node, frame)
    base = _column(node.value, frame) if isinstance(node, ast.Subscript | ast.Attribute) else None
    if base is not None and key is not None:
        fields = base.dtype.base.names or ()
        if key not in fields:
            hint = did_you_mean(key, fields) or f"; its fields are {', '.join(fields) or 'none'}"
            return f'{base.path} has no field "{key}"{hint}'
        if isinstance(node, ast.Attribute):
            spelling = f'{ast.unparse(node.value)}["{key}"]'
            return f"{base.path}.{key} is reached by its name, as in {spelling}"

    column = next(filter(None, (_column(each, frame) for each in _operands(node))), None)
    if column is None:
        return None
    if cause.endswith("is read-only"):
        return f"{column.path} is read-only"
    fields = column.dtype.base.names
    if fields is None:
        count = "".join(f"{size} x " for size in column.dtype.shape)
        return f"{column.path}, which is {count}{column.dtype.base} in each row: {cause}"
    if isinstance(node, ast.Subscript) or column.dtype.metadata is None:
        return f"{column.path}: {cause}"
    return f"{column.path} is a struct, so work on one of its fields: {', '.join(fields)}"


def restate(error: BaseException, internal: tuple[str, ...]) -> BaseException:
    """The error itself, unless it is about a column. Files that begin as `internal` are Holm's."""
    trace, own = error.__traceback__, None
    while trace is not None:
        if not trace.tb_frame.f_code.co_filename.startswith(internal):
            own = trace
        trace = trace.tb_next
    kind = next((each for each in _KINDS if isinstance(error, each)), None)
    node = _failed_node(own) if own and kind else None
    if own is None or kind is None or node is None:
        return error
    text = _explain(node, own.tb_frame, str(error))
    if text is None:
        return error
    return (ValueError if kind is KeyError else kind)(text).with_traceback(error.__traceback__)
