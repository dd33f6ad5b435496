"""The types of results, by the rules of NumPy 2 (NEP 50) whichever NumPy is installed."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

DType = np.dtype[Any]


_WEAK = (int, float, complex)  # these have a kind, but no width


def kind_of(operand: Any) -> str | type:
    """What decides an operand's part in promotion. A dtype would equal `float` in a cache's key."""
    return type(operand) if type(operand) in _WEAK else str(operand.dtype.str)


def common_type(kinds: tuple[str | type, ...]) -> DType:
    """As np.result_type."""
    strong = [np.dtype(kind) for kind in kinds if isinstance(kind, str)]
    common: DType = np.result_type(*strong) if strong else np.dtype(bool)
    if complex in kinds and common.kind != "c":
        return np.result_type(common, np.complex64 if common.kind == "f" else np.complex128)
    if float in kinds and common.kind in "biu":
        return np.dtype(np.float64)
    if int in kinds and common.kind == "b":
        return np.dtype(np.int64)
    return common


@functools.cache
def loop_types(
    ufunc: np.ufunc, kinds: tuple[str | type, ...], wanted: DType | None
) -> tuple[DType, DType]:
    """The type that a ufunc computes in, and that of its result. float16 becomes float32."""
    common = common_type(kinds)
    inputs = [np.dtype(kind) if isinstance(kind, str) else common for kind in kinds]
    types = ufunc.resolve_dtypes((*inputs, None), signature=(None,) * ufunc.nin + (wanted,))
    inner, result = (np.dtype(np.float32) if t == np.float16 else t for t in (types[0], types[-1]))
    return inner, result


def number_as(number: Any, dtype: DType) -> np.generic:
    """A Python or NumPy number in the type of a computation."""
    if type(number) is int and dtype.kind in "iu":
        limits = np.iinfo(dtype)
        if not limits.min <= number <= limits.max:
            raise OverflowError(f"Python integer {number} out of bounds for {dtype}")
    converted: np.generic = dtype.type(number)
    return converted
