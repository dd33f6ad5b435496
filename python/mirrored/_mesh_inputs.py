"""Checks and conversions of what users give to sets, maps, Dats and loops."""

from __future__ import annotations

import math
import numbers
import operator
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._native import Handle, c_scalar

T = TypeVar("T")


def instance(value: object, kind: type[T], what: str) -> T:
    """The value, if it is of that class."""
    if not isinstance(value, kind):
        raise TypeError(f"{what} must be of type {kind.__name__}, not {type(value).__name__}")
    return value


def encoded(value: object, what: str) -> bytes:
    """A string for C, which would take a NUL as its end."""
    place = instance(value, str, what).find("\0")
    if place >= 0:
        raise ValueError(f"{what} has a NUL character at position {place}")
    return str(value).encode()


def items(mapping: object, what: str) -> list[tuple[Any, Any]]:
    """Those of a dict, or none for None."""
    if mapping is not None and not isinstance(mapping, Mapping):
        raise TypeError(f"{what} must be a dict, not {type(mapping).__name__}")
    return list((mapping or {}).items())


def whole(value: Any, what: str, least: int = 0, limit: int = 2**63) -> int:
    """An integer from `least` up to, but not including, `limit`."""
    if isinstance(value, (bool, np.bool_)) or not hasattr(value, "__index__"):
        raise TypeError(f"{what} must be an integer, not {type(value).__name__}")
    found = operator.index(value)
    if not least <= found < limit:
        raise ValueError(f"{what} must be from {least} to {limit - 1}, not {found}")
    return found


def number(value: object) -> Handle:
    """A MirroredScalar. The library refuses one that the type which it meets cannot stand for."""
    if not isinstance(value, numbers.Number):
        raise TypeError(f"expected a number, not {type(value).__name__}")
    return c_scalar(exactly(value, None, "scalars")[()])


def extents(dim: Any, what: str) -> tuple[int, ...]:
    """A shape with no empty axis, from an integer or a sequence of them."""
    return tuple(whole(n, what, 1) for n in (dim if isinstance(dim, (tuple, list)) else [dim]))


def integers(values: Any, what: str) -> NDArray[np.int64]:
    """A copy as int64. Booleans are refused, since a mask is not a list of rows."""
    found = np.asarray(values)
    if found.size and found.dtype.kind not in "iu":
        raise TypeError(f"{what} must be integers of at most 64 bits, not {found.dtype}")
    return exactly(found, np.int64, what).copy()


def index_list(values: Any, what: str) -> NDArray[np.int64]:
    """A one-dimensional copy as int64."""
    found = integers(values, what)
    if found.ndim > 1:
        raise ValueError(f"{what} must have one dimension, not the shape {found.shape}")
    return found.reshape(-1)


def exactly(values: Any, dtype: DTypeLike | None, what: str) -> NDArray[Any]:
    """The values in that type. A cast may round a real number, but must lose nothing else."""
    found = np.asarray(values)
    wanted = found.dtype if dtype is None else np.dtype(dtype)
    if found.dtype.kind not in "biufc":
        raise TypeError(f"{what} must be numbers of at most 64 bits, not {found.dtype}")
    if found.dtype.kind == "c" and wanted.kind != "c":
        raise TypeError(f"{what} cannot go from {found.dtype} to {wanted}")
    if wanted.kind in "iu" and found.size and not np.can_cast(found.dtype, wanted):
        if found.dtype.kind == "f" and not (np.isfinite(found) & (found == found.round())).all():
            raise ValueError(f"{what} must be whole numbers, to be held as {wanted}")
        limits = np.iinfo(wanted.name)
        for value in int(found.min()), int(found.max()):
            if not limits.min <= value <= limits.max:
                raise OverflowError(f"{what} include {value}, which {wanted} cannot hold")
    return found.astype(wanted, copy=False)


def rows_of(shape: tuple[int, ...], row: tuple[int, ...], counts: set[int], what: str) -> int:
    """Which of `counts` is the number of rows in an array, whose rows may be flattened or joined.

    Any other shape is refused even if its size fits, since it is likely to be a transpose.
    """
    width = math.prod(row)
    for rows in counts:
        if shape in {(rows, *row), (rows, width), (rows * width,)}:
            return rows
    wanted = " or ".join(str((rows, *row)) for rows in sorted(counts))
    raise ValueError(f"{what} must have the shape {wanted}, not {shape}")
