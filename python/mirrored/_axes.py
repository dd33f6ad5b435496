"""Reducing an Array along an axis, and repeating it along one, on the active side."""

from __future__ import annotations

import functools
import math
from importlib import resources
from typing import TYPE_CHECKING, Literal

import numpy as np

from ._base import Shape
from ._formulas import c_name
from ._native import check, create, ffi, lib
from ._promotion import DType

if TYPE_CHECKING:
    from ._arrays import Array

Operation = Literal["sum", "min", "max"]

_RUN = 64  # values that one element combines, so a long axis is parallel and its sum is pairwise
_LARGE = 65  # a Global of this many values or more is read in place, by one kernel for any size


@functools.cache
def _source(dtype: DType, operation: str) -> bytes:
    if operation == "sum" and dtype.kind in "iu":
        operation = "wrapping_sum"
    head = f"typedef {c_name(dtype)} Value;\n#define RUN {_RUN}\n#define FOLD_{operation.upper()}\n"
    return head.encode() + (resources.files("mirrored") / "kernels" / "axes.h").read_bytes()


def _run(kernel: bytes, operation: str, x: Array, shape: Shape, length: int, inner: int) -> Array:
    """A new array of that shape, from one of the kernels in kernels/axes.h."""
    result, sizes = x._new(shape, x.dtype), x._new((2,), np.int64)
    if result.size == 0:
        return result
    for i, size in enumerate((length, inner)):
        check(lib.mirrored_array_fill(lib.mirrored_scalar_integer(size), sizes[i : i + 1]._handle))
    if x.size < _LARGE:
        small, x = x, x._new((_LARGE,), x.dtype)
        x._part(0, small.shape)._take(small)

    flat = result._reshaped((result.size,))
    make, destroy = lib.mirrored_set_create, lib.mirrored_set_destroy
    elements = create("MirroredSet", make, destroy, x.context._handle, result.size)
    make, destroy = lib.mirrored_dat_wrap, lib.mirrored_dat_destroy
    dat = create("MirroredDat", make, destroy, elements, flat._handle)
    make, destroy = lib.mirrored_parloop_create, lib.mirrored_parloop_destroy
    loop = create("MirroredParloop", make, destroy, elements, kernel, _source(x.dtype, operation))
    check(lib.mirrored_parloop_add_dat(loop, dat, ffi.NULL, lib.MIRRORED_WRITE))
    for values in (x, sizes):
        check(lib.mirrored_parloop_add_global(loop, values._handle, lib.MIRRORED_READ))
    check(lib.mirrored_parloop_add_index(loop, lib.MIRRORED_INDEX_ELEMENT, lib.MIRRORED_INT64))
    check(lib.mirrored_parloop_run(loop))
    return result


def spread(x: Array, axis: int, length: int) -> Array:
    """A new array that repeats x along an axis whose extent is 1."""
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    return _run(b"spread", "none", x, (*before, length, *after), length, math.prod(after))


def fold(operation: Operation, x: Array, axis: int) -> Array:
    """A new array, with an extent of 1 along that axis. An empty axis gives zeros."""
    before, after = x.shape[:axis], x.shape[axis + 1 :]
    if x.size == 0:
        return x._new((*before, 1, *after), x.dtype)
    if x.shape[axis] == 1:
        return x.copy()
    while (length := x.shape[axis]) > 1:
        shape = *before, (length + _RUN - 1) // _RUN, *after
        x = _run(b"fold", operation, x, shape, length, math.prod(after))
    return x
