"""Reductions and products on the active side. A number that results is a NumPy scalar."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike

from . import _axes, _elementwise
from ._base import is_array
from ._broadcasting import upload, warn_of_cast
from ._native import check, ffi, from_scalar, lib
from ._promotion import DType

if TYPE_CHECKING:
    from ._arrays import Array

Axis = int | tuple[int, ...] | None

_WHOLE = {
    "sum": lib.MIRRORED_REDUCE_SUM,
    "min": lib.MIRRORED_REDUCE_MIN,
    "max": lib.MIRRORED_REDUCE_MAX,
}
_NORMS = {
    1: lib.MIRRORED_REDUCE_NORM_1,
    2: lib.MIRRORED_REDUCE_NORM_2,
    math.inf: lib.MIRRORED_REDUCE_NORM_INFINITY,
}


def _axes_of(array: Array, axis: Axis) -> list[int]:
    if axis is None or (array.ndim == 0 and axis in (0, -1)):
        return list(range(array.ndim))
    np.empty((1,) * array.ndim, np.int8).sum(axis)  # raises NumPy's errors for a bad axis
    return [operator.index(i) % array.ndim for i in (axis if isinstance(axis, tuple) else [axis])]


def _as_type(array: Array, dtype: DType) -> Array:
    warn_of_cast(array.dtype, dtype)
    return array if array.dtype == dtype else array._converted(dtype)


def _inexact(dtype: DType) -> DType:
    return dtype if dtype.kind in "fc" else np.dtype(np.float64)


def _reduce(reduction: int, array: Array, dtype: DType) -> Any:
    result = ffi.new("MirroredScalar *")
    check(lib.mirrored_array_reduce(reduction, array._handle, result))
    return from_scalar(result, dtype)


def _along(
    operation: _axes.Operation, array: Array, axes: list[int], dtype: DType, keepdims: bool
) -> Any:
    """A NumPy scalar if no axis is left, and else an Array."""
    if len(axes) == array.ndim and not (keepdims and axes):
        return _reduce(_WHOLE[operation], array, dtype)
    result = _as_type(array, dtype) if axes else array._converted(dtype)
    for axis in axes:
        result = _axes.fold(operation, result, axis)
    left = tuple(extent for axis, extent in enumerate(array.shape) if axis not in axes)
    return result if keepdims else result._reshaped(left)


def total(
    array: Array, axis: Axis = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> Any:
    axes, kind = _axes_of(array, axis), array.dtype.kind
    if dtype is not None:
        return _along("sum", _as_type(array, np.dtype(dtype)), axes, np.dtype(dtype), keepdims)
    widest = np.dtype(kind + "8") if kind in "iu" else array.dtype
    return _along("sum", array, axes, widest, keepdims)


def mean(
    array: Array, axis: Axis = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
) -> Any:
    count = math.prod(array.shape[i] for i in _axes_of(array, axis))
    found = total(array, axis, _inexact(array.dtype) if dtype is None else dtype, keepdims=keepdims)
    if is_array(found):
        return _as_type(found / count, found.dtype)
    if count == 0:
        return np.empty(0, array.dtype).mean(dtype=dtype)  # NaN, with NumPy's warning
    return found.dtype.type(found.item() / count)


def _extreme(name: _axes.Operation, array: Array, axis: Axis, keepdims: bool) -> Any:
    axes = _axes_of(array, axis)
    if array.dtype.kind == "c":
        raise TypeError(f"{name} needs an order, which {array.dtype} does not have")
    if any(array.shape[i] == 0 for i in axes):
        raise ValueError(f"{name} of a zero-size array, of shape {array.shape}, has no value")
    return _along(name, array, axes, array.dtype, keepdims)


def least(array: Array, axis: Axis = None, *, keepdims: bool = False) -> Any:
    return _extreme("min", array, axis, keepdims)


def greatest(array: Array, axis: Axis = None, *, keepdims: bool = False) -> Any:
    return _extreme("max", array, axis, keepdims)


def norm(array: Array, ord: Any = None, axis: Axis = None, keepdims: bool = False) -> Any:
    axes = _axes_of(array, axis)
    if ord is None or (ord == "fro" and len(axes) == 2):
        ord = 2
    elif len(axes) != 1 or ord not in _NORMS:
        raise NotImplementedError(
            f"an Array of shape {array.shape} has no norm with ord={ord!r}: a vector has 1, 2 and "
            "inf, and a matrix has 'fro'"
        )
    array = _as_type(array, _inexact(array.dtype))
    real = np.finfo(array.dtype).dtype
    if len(axes) == array.ndim and not (keepdims and axes):
        return _reduce(_NORMS[ord], array, real)
    sizes = abs(array)
    if ord != 2:
        return _along("sum" if ord == 1 else "max", sizes, axes, real, keepdims)
    sizes *= sizes
    return np.sqrt(_along("sum", sizes, axes, real, keepdims))


def _factors(x: Any, y: Any) -> tuple[Array, Array]:
    """Two Arrays of one type, from Arrays or ndarrays."""
    like = x if is_array(x) else y
    dtype = np.result_type(x.dtype, y.dtype)
    x, y = (_as_type(v, dtype) if is_array(v) else upload(like, v, dtype) for v in (x, y))
    return x, y


def vdot(x: Any, y: Any) -> Any:
    """The sum of conj(x) y, over all the elements."""
    if x.size != y.size:
        raise ValueError(f"vdot: shapes {x.shape} and {y.shape} have different sizes")
    x, y = _factors(x, y)
    result = ffi.new("MirroredScalar *")
    check(lib.mirrored_array_dot(x._handle, y._handle, result))
    return from_scalar(result, x.dtype)


def matmul(x: Any, y: Any) -> Any:
    """x @ y, for vectors and matrices."""
    left, right = np.shape(x), np.shape(y)
    if len(left) > 2 or len(right) > 2:
        raise NotImplementedError(f"a product is of vectors and matrices, not {left} and {right}")
    if not left or not right or left[-1] != right[0]:
        raise ValueError(f"matmul: shapes {left} and {right} are not aligned")
    x, y = _factors(x, y)
    if x.ndim == y.ndim == 1:
        return vdot(_elementwise.apply(np.conjugate, [x]) if x.dtype.kind == "c" else x, y)
    if x.dtype.kind in "iu":
        raise NotImplementedError(f"a matrix product is not for {x.dtype}: use astype(float) first")

    result = x._new(left[:-1] + right[1:], x.dtype)
    one, zero = lib.mirrored_scalar_real(1), lib.mirrored_scalar_real(0)
    plain, flipped = lib.MIRRORED_NO_TRANSPOSE, lib.MIRRORED_TRANSPOSE
    if y.ndim == 1:
        check(lib.mirrored_array_gemv(plain, one, x._handle, y._handle, zero, result._handle))
    elif x.ndim == 1:
        check(lib.mirrored_array_gemv(flipped, one, y._handle, x._handle, zero, result._handle))
    else:
        gemm = lib.mirrored_array_gemm
        check(gemm(plain, plain, one, x._handle, y._handle, zero, result._handle))
    return result


def dot(x: Any, y: Any) -> Any:
    """As matmul, but either may be a number."""
    if np.ndim(x) and np.ndim(y):
        return matmul(x, y)
    return _elementwise.apply(np.multiply, [v if is_array(v) else np.asarray(v) for v in (x, y)])
