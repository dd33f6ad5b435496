"""Ufuncs on the active side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _formulas
from ._base import Shape, is_array
from ._broadcasting import common_shape, repeat, upload
from ._errors import ArgumentError
from ._promotion import DType, kind_of, loop_types, number_as

if TYPE_CHECKING:
    from ._arrays import Array

_POWERS = {2: np.square, 1: np.positive, 0.5: np.sqrt, -1: np.reciprocal}


def as_operand(value: object) -> Any:
    """An Array, a Python number or an ndarray; None for what has arithmetic of its own."""
    if is_array(value) or type(value) in (int, float, complex, np.ndarray):
        return value
    if isinstance(value, np.generic | int | float | complex | list | tuple | range | np.memmap):
        return np.asarray(value)
    return None


def _place(operand: Any, like: Array, shape: Shape, size: int, dtype: DType) -> Array | np.generic:
    """As a number, or as an Array with one element or `size` of them."""
    if is_array(operand):
        return operand if operand.size in (1, size) else repeat(operand, shape)
    if not isinstance(operand, np.ndarray):
        return number_as(operand, dtype)
    if operand.size == 1:
        return number_as(operand.flat[0], dtype)
    return upload(like, np.broadcast_to(operand, shape), dtype)


def _simplify_power(operands: list[Any], dtype: DType) -> tuple[np.ufunc, list[Any]]:
    base, exponent = operands
    if dtype.kind == "i" and np.size(exponent) and np.min(exponent) < 0:
        raise ValueError("integers to negative integer powers are not allowed")
    if not is_array(exponent) and np.size(exponent) == 1:
        simpler = _POWERS.get(np.asarray(exponent).item())
        if simpler is not None and _formulas.has_formula(simpler, dtype):
            return simpler, [base]
    return np.power, operands


def apply(
    ufunc: np.ufunc, inputs: Sequence[Any], out: Array | None = None, wanted: DType | None = None
) -> Array | None:
    """ufunc(*inputs, out=out, dtype=wanted); None if the active side has no such kernel.

    The inputs come from as_operand, and one of them is an Array if out is not.
    """
    if not _formulas.knows(ufunc):
        return None
    dtype, result_type = loop_types(ufunc, tuple(map(kind_of, inputs)), wanted)
    if result_type.kind not in "iufc" or not _formulas.has_formula(ufunc, dtype):
        return None
    like = next(x for x in (out, *inputs) if is_array(x))
    shapes = [getattr(x, "shape", ()) for x in inputs]
    shape = common_shape(shapes if out is None else [out.shape, *shapes])
    if out is not None and shape != out.shape:
        raise ValueError(f"an output of shape {out.shape} cannot hold a result of shape {shape}")
    if out is not None and not np.can_cast(result_type, out.dtype, "same_kind"):
        raise TypeError(
            f"cannot cast the {result_type} result of {ufunc.__name__} to {out.dtype} "
            "with casting rule 'same_kind'"
        )

    operands = list(inputs)
    if ufunc is np.power:
        ufunc, operands = _simplify_power(operands, dtype)
    result = like._new(shape, result_type) if out is None else out
    operands = [_place(x, like, shape, result.size, dtype) for x in operands]
    try:
        _formulas.run(ufunc, dtype, operands, result)
    except ArgumentError:  # an input may overlap out; any other fault shows again
        if out is None:
            raise
        result = like._new(shape, out.dtype)
        _formulas.run(ufunc, dtype, operands, result)
        out._take(result)
        return out
    return result
