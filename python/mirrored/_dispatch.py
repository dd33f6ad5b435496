"""What NumPy's own functions do with an Array.

Those with a kernel stay on the active side. The others get read-only copies on the host, so their
answers are NumPy's, and one that would write to its argument fails.
"""

from __future__ import annotations

import collections
import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _elementwise, _formulas, _reductions
from ._base import is_array, shape_from
from ._broadcasting import assign
from ._elementwise import as_operand
from ._promotion import common_type, kind_of, number_as

if TYPE_CHECKING:
    from ._arrays import Array

Function = Callable[..., Any]

_REDUCERS: dict[np.ufunc, Function] = {
    np.add: _reductions.total,
    np.minimum: _reductions.least,
    np.maximum: _reductions.greatest,
}

# Options that change nothing at these values.
_DEFAULTS = {"out": None, "dtype": None, "keepdims": False, "where": True, "casting": "same_kind"}


def _on_host(value: Any) -> Any:
    if type(value) in (list, tuple, collections.deque):
        return type(value)(map(_on_host, value))
    if type(value) is dict:
        return {name: _on_host(item) for name, item in value.items()}
    return np.asarray(value) if is_array(value) else value


def _without_defaults(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in options.items()
        if name not in _DEFAULTS
        or type(value) is not type(_DEFAULTS[name])
        or value != _DEFAULTS[name]
    }


def _refuse(name: str, options: dict[str, Any]) -> None:
    if options:
        raise NotImplementedError(
            f"np.{name} on an Array does not take {'=, '.join(options)}=; "
            "give it the NumPy array from read() or read_write()"
        )


def _deliver(name: str, result: Any, out: Any) -> Any:
    """Stores a result where out= says."""
    if out is None:
        return result
    if not is_array(out):
        np.copyto(out, _on_host(result))
    elif np.can_cast(result.dtype, out.dtype, "same_kind"):
        assign(out, result)
    else:
        raise TypeError(f"cannot cast the {result.dtype} result of {name} to {out.dtype}")
    return out


# ---- Ufuncs ----


def call(ufunc: np.ufunc, inputs: tuple[Any, ...], out: Any = None, dtype: Any = None) -> Any:
    """ufunc(*inputs, out=out, dtype=dtype), for a ufunc with one result; or NotImplemented."""
    operands = [as_operand(value) for value in inputs]
    if any(operand is None for operand in operands):
        return NotImplemented
    if ufunc is np.matmul and dtype is None and any(map(is_array, operands)):
        result = _reductions.matmul(*operands)
        if out is not None and out.shape != result.shape:
            raise ValueError(f"matmul: the result has shape {result.shape}, not {out.shape}")
        return _deliver("matmul", result, out)
    target = out if is_array(out) else None
    result = _elementwise.apply(ufunc, operands, target, None if dtype is None else np.dtype(dtype))
    if result is None:
        result = ufunc(*_on_host(operands), dtype=dtype)
    return result if result is out else _deliver(ufunc.__name__, result, out)


def array_ufunc(ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
    name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
    outs = options.get("out", ())
    has_kernel = _formulas.knows(ufunc) or ufunc is np.matmul
    if method == "__call__" and ufunc.nout == 1 and (has_kernel or any(map(is_array, outs))):
        options = _without_defaults(options)
        options.pop("out", None)
        dtype = options.pop("dtype", None)
        _refuse(name, options)
        return call(ufunc, inputs, outs[0] if outs else None, dtype)
    if method == "reduce" and ufunc in _REDUCERS and is_array(inputs[0]):
        options = {"axis": 0 if inputs[0].ndim else None} | _without_defaults(options)
        return _invoke(name, _REDUCERS[ufunc], inputs, options)
    if any(map(is_array, outs)) or (method == "at" and is_array(inputs[0])):
        raise NotImplementedError(
            f"np.{name} cannot write to an Array; give it the NumPy array from read_write()"
        )
    return getattr(ufunc, method)(*_on_host(inputs), **_on_host(options))


# ---- Other functions ----


def _like(value: object) -> Function:
    def make(array: Array, dtype: Any = None, *, shape: Any = None) -> Array:
        return _full_like(array, value, dtype, shape=shape)

    return make


def _full_like(array: Array, fill_value: Any, dtype: Any = None, *, shape: Any = None) -> Array:
    extents = array.shape if shape is None else shape_from(shape)
    result = array._new(extents, array.dtype if dtype is None else dtype)
    assign(result, fill_value)
    return result


def _reshape(array: Array, shape: Any) -> Array:
    return array.reshape(shape)


def _copyto(dst: Array, src: Any) -> None:
    if type(src) in (int, float, complex):
        src = number_as(src, common_type((kind_of(dst), kind_of(src))))
    _deliver("copyto", src if is_array(src) else np.asarray(src), dst)


def _product(multiply: Function) -> Function:
    def product(x: Any, y: Any) -> Any:
        return multiply(*(v if is_array(v) else np.asarray(v) for v in (x, y)))

    return product


def _stand_in(value: Any) -> Any:
    """An ndarray with an Array's shape and type, and no memory."""
    return np.broadcast_to(value.dtype.type(0), value.shape) if is_array(value) else value


_FUNCTIONS: dict[Function, Function] = {
    np.sum: _reductions.total,
    np.mean: _reductions.mean,
    np.min: _reductions.least,
    np.amin: _reductions.least,
    np.max: _reductions.greatest,
    np.amax: _reductions.greatest,
    np.linalg.norm: _reductions.norm,
    np.dot: _product(_reductions.dot),
    np.vdot: _product(_reductions.vdot),
    np.copy: lambda array: array.copy(),
    np.copyto: _copyto,
    np.ravel: lambda array: array.reshape(-1),
    np.reshape: _reshape,
    np.empty_like: _like(0),
    np.zeros_like: _like(0),
    np.ones_like: _like(1),
    np.full_like: _full_like,
}
_TAKE_ANY_FIRST = {np.dot, np.vdot}

# These look at no element.
_QUERIES = {np.shape, np.ndim, np.size, np.iscomplexobj, np.isrealobj}
_TYPE_QUERIES = {np.result_type, np.can_cast}

# These would answer about a copy.
_REFUSED = {np.shares_memory, np.may_share_memory}

_signature = functools.cache(inspect.signature)


def _invoke(name: str, function: Function, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    parameters = _signature(function).parameters
    _refuse(name, {option: None for option in options if option not in parameters})
    if len(inputs) > sum(p.kind != p.KEYWORD_ONLY for p in parameters.values()):
        raise NotImplementedError(f"np.{name} on an Array does not take {len(inputs)} arguments")
    return function(*inputs, **options)


def array_function(function: Function, inputs: tuple[Any, ...], options: dict[str, Any]) -> Any:
    name = function.__name__
    if function in _FUNCTIONS and inputs and (is_array(inputs[0]) or function in _TAKE_ANY_FIRST):
        return _invoke(name, _FUNCTIONS[function], inputs, _without_defaults(options))
    if function in _QUERIES:
        return function(*map(_stand_in, inputs), **_on_host(options))
    if function in _TYPE_QUERIES:
        return function(*(x.dtype if is_array(x) else x for x in inputs), **_on_host(options))
    if function in _REFUSED or is_array(options.get("out")):
        raise NotImplementedError(
            f"np.{name} cannot use an Array's memory; give it the NumPy array from read_write()"
        )
    return function(*_on_host(inputs), **_on_host(options))
