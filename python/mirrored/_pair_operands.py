"""Taking operands of any kind and type through a real linear function of Arrays."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ._arrays import Array, asarray, zeros
from ._context import Context
from ._native import check, lib

Operand = Array | NDArray[Any]


def as_operand(given: Any, name: str) -> Operand:
    """An Array as it is, and anything else as a NumPy array."""
    if isinstance(given, Array):
        return given
    found = np.asarray(given.toarray() if sparse.issparse(given) else given)
    if found.dtype.kind not in "biufc":
        raise TypeError(f"{name} must hold numbers, not {found.dtype}")
    return found


def through(
    function: Callable[..., Array],
    operands: Sequence[Operand],
    dtype: np.dtype[Any],
    context: Context,
) -> Operand:
    """Applies a function of Arrays of a real dtype. The result is an Array if any operand is."""
    is_complex = any(operand.dtype.kind == "c" for operand in operands)
    whole = np.result_type(dtype, np.complex64) if is_complex else dtype
    if any(isinstance(operand, Array) for operand in operands):
        arrays = [_cast(operand, whole, context) for operand in operands]
        return _by_parts(function, arrays, dtype) if is_complex else function(*arrays)
    if not is_complex:
        return np.array(function(*(_cast(operand, dtype, context) for operand in operands)))

    # Real and imaginary parts are neighbouring columns, so each kernel value is computed once.
    rest = operands[0].shape[1:]
    columns = rest[0] if rest else 1
    pairs = [np.ascontiguousarray(each, whole).reshape(each.shape[0], columns) for each in operands]
    result = np.array(function(*(_cast(each.view(dtype), dtype, context) for each in pairs)))
    return result.view(whole).reshape(len(result), *rest)


def _cast(operand: Operand, dtype: np.dtype[Any], context: Context) -> Array:
    """From a complex Array to a real type, this takes the real part."""
    if not isinstance(operand, Array):
        return asarray(operand, dtype, context=context)
    if operand.dtype == dtype:
        return operand
    result = zeros(operand.shape, dtype, context=operand.context)
    check(lib.mirrored_array_cast(operand._handle, result._handle))
    return result


def _add_times(factor: complex, x: Array, y: Array) -> Array:
    scalar = lib.mirrored_scalar_complex(factor.real, factor.imag)
    check(lib.mirrored_array_axpy(scalar, x._handle, y._handle))
    return y


def _by_parts(function: Callable[..., Array], arrays: list[Array], dtype: np.dtype[Any]) -> Array:
    whole, context = arrays[0].dtype, arrays[0].context
    turned = [_add_times(-1j, x, zeros(x.shape, whole, context=x.context)) for x in arrays]
    real, imaginary = (
        _cast(function(*(_cast(x, dtype, context) for x in each)), whole, context)
        for each in (arrays, turned)
    )
    return _add_times(1j, imaginary, real)
