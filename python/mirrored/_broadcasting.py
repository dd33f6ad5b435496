"""Bringing values to an array's shape, and assigning them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._axes import spread
from ._base import Shape, is_array
from ._errors import ArgumentError
from ._native import c_scalar, check, lib

if TYPE_CHECKING:
    from ._arrays import Array


def common_shape(shapes: list[Shape]) -> Shape:
    """The shape that NumPy broadcasts them to."""
    if all(shape in (shapes[0], ()) for shape in shapes):
        return shapes[0]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        listed = " and ".join(map(str, shapes))
        raise ValueError(f"operands with shapes {listed} cannot be broadcast together") from None


def _trimmed(shape: Shape) -> Shape:
    """Without its leading ones."""
    while shape[:1] == (1,):
        shape = shape[1:]
    return shape


def repeat(source: Array, shape: Shape) -> Array:
    """An array with a shape that source broadcasts to, made on the active side."""
    size = math.prod(shape)
    if size == 0:
        return source._new(shape, source.dtype)
    source = source._reshaped(_trimmed(source.shape))
    for axis, extent in enumerate(shape[len(shape) - source.ndim :]):
        if source.shape[axis] != extent:
            source = spread(source, axis, extent)
    if source.size == size:
        return source._reshaped(shape)
    result = source._new(shape, source.dtype)
    done = source.size
    result._part(0, (done,))._take(source)
    while done < size:
        more = min(done, size - done)
        result._part(done, (more,))._take(result._part(0, (more,)))
        done += more
    return result


def upload(like: Array, values: NDArray[Any], dtype: np.dtype[Any]) -> Array:
    """A copy of values, in the context of `like`."""
    array = like._new(values.shape, dtype)
    array._store(values)
    return array


def warn_of_cast(source: np.dtype[Any], target: np.dtype[Any]) -> None:
    """Lets NumPy warn, as it would, that imaginary parts are lost."""
    if source.kind == "c" and target.kind != "c":
        np.zeros(1, source).astype(target)


def _check_fits(source: Shape, target: Shape) -> None:
    source = _trimmed(source)
    pairs = zip(reversed(source), reversed(target), strict=False)
    if len(source) > len(target) or any(extent not in (1, wanted) for extent, wanted in pairs):
        raise ValueError(f"could not broadcast values of shape {source} into shape {target}")


def assign(target: Array, values: Any) -> None:
    """target[...] = values. Numbers and Arrays go to the active side, and others to the host."""
    if is_array(values):
        _check_fits(values.shape, target.shape)
        warn_of_cast(values.dtype, target.dtype)
        source = values if values.size == target.size else repeat(values, target.shape)
        try:
            target._take(source)
        except ArgumentError:  # they may overlap; any other fault shows again
            target._take(source._converted(source.dtype))
        return

    # NumPy's own assignment converts, so that its checks and warnings apply.
    shape = np.shape(values)
    _check_fits(shape, target.shape)
    if isinstance(values, np.ndarray) and values.size == target.size and shape:
        target._store(values)
        return
    converted = np.empty(target.shape if shape else (), target.dtype)
    converted[...] = values
    if shape:
        target._store(converted)
    else:
        check(lib.mirrored_array_fill(c_scalar(converted[()]), target._handle))
