"""Which elements an index or a new shape stands for. A view is one run of elements."""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

import numpy as np

from ._base import Shape

_REMEDY = "an Array's view is one run of elements; index the NumPy array from read_write() instead"


class Run(NamedTuple):
    first: int
    shape: Shape
    is_element: bool  # NumPy would give a scalar


def _position(index: Any, extent: int, axis: int) -> int:
    if isinstance(index, bool | np.bool_ | list | tuple) or np.ndim(index) > 0:
        raise NotImplementedError(f"a list or a mask as an index gives no view: {_REMEDY}")
    try:
        position = operator.index(index)
    except TypeError:
        raise IndexError(f"an index is an integer, a slice, ... or None, not {index!r}") from None
    if not -extent <= position < extent:
        raise IndexError(f"index {position} is out of bounds for axis {axis} with size {extent}")
    return position % extent


def _spelt_out(indices: tuple[Any, ...], ndim: int) -> list[Any]:
    """With a slice for each axis that an ellipsis, or the end, leaves out."""
    ellipses = [i for i, index in enumerate(indices) if index is Ellipsis]
    given = sum(index is not None for index in indices) - len(ellipses)
    if len(ellipses) > 1:
        raise IndexError("an index can have only one ellipsis")
    if given > ndim:
        raise IndexError(f"too many indices: the array has {ndim} axes, but {given} were indexed")
    at = ellipses[0] if ellipses else len(indices)
    return [*indices[:at], *[slice(None)] * (ndim - given), *indices[at + 1 :]]


def locate(shape: Shape, key: object) -> Run:
    """The elements that NumPy's array[key] has."""
    indices = key if isinstance(key, tuple) else (key,)
    first, axis, result, has_gaps = 0, 0, [], False
    for index in _spelt_out(indices, len(shape)):
        if index is None:
            result.append(1)
            continue
        extent = shape[axis]
        repeats = math.prod(result) > 1
        if isinstance(index, slice):
            taken = range(extent)[index]
            result.append(len(taken))
        else:
            position = _position(index, extent, axis)
            taken = range(position, position + 1)
        has_gaps |= (len(taken) > 1 and taken.step != 1) or (repeats and len(taken) != extent)
        first = first * extent + taken.start
        axis += 1
    if 0 in result:
        return Run(0, tuple(result), False)
    if has_gaps:
        raise NotImplementedError(f"the index {key!r} needs strides in shape {shape}: {_REMEDY}")
    return Run(first, tuple(result), not result and all(i is not Ellipsis for i in indices))


def reshaped(old: Shape, new: Shape) -> Shape:
    """The new shape, with any -1 worked out."""
    size = math.prod(old)
    known = math.prod(extent for extent in new if extent != -1)
    result = new
    if new.count(-1) == 1 and known > 0:
        result = tuple(size // known if extent == -1 else extent for extent in new)
    if math.prod(result) != size or min(result, default=0) < 0:
        raise ValueError(f"cannot reshape an array of shape {old} into shape {new}")
    return result
