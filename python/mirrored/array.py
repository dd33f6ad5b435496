"""The array that lives on the host and on a device at once."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._lease import HostAccess
from ._native import Handle, c_type, check, dtype_of, ffi, lib, own
from .context import Context, resolve


class Array:
    """A row-major array with a host side and a device side. `asarray` and `zeros` make one."""

    _handle: Handle
    context: Context
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    @classmethod
    def _adopt(cls, handle: Handle, context: Context) -> Array:
        """Wraps a MirroredArray *, and takes over one reference."""
        array = cls.__new__(cls)
        array._handle = own(handle, lib.mirrored_array_destroy)
        array.context = context
        array.dtype = dtype_of(lib.mirrored_array_type(handle))
        extents = lib.mirrored_array_shape(handle)
        array.shape = tuple(extents[i] for i in range(lib.mirrored_array_ndim(handle)))
        return array

    def read(self) -> AbstractContextManager[NDArray[Any]]:
        """Gives a read-only NumPy view of the host side."""
        return HostAccess(self._handle, lib.MIRRORED_READ)

    def write(self) -> AbstractContextManager[NDArray[Any]]:
        """Gives a view of the host side, every element of which must be written."""
        return HostAccess(self._handle, lib.MIRRORED_WRITE)

    def read_write(self) -> AbstractContextManager[NDArray[Any]]:
        """Gives a writable view of the host side."""
        return HostAccess(self._handle, lib.MIRRORED_READ_WRITE)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        values = np.empty(self.shape, self.dtype)
        check(lib.mirrored_array_read(self._handle, values.nbytes, ffi.from_buffer(values)))
        return values if dtype is None else values.astype(dtype, copy=False)


def zeros(
    shape: int | Sequence[int], dtype: DTypeLike = float, *, context: Context | None = None
) -> Array:
    """An array of zeros."""
    context = resolve(context)
    extents = list(shape) if isinstance(shape, Sequence) else [operator.index(shape)]
    result = ffi.new("MirroredArray **")
    check(lib.mirrored_array_create(context._handle, c_type(dtype), len(extents), extents, result))
    return Array._adopt(result[0], context)


def asarray(
    values: ArrayLike, dtype: DTypeLike | None = None, *, context: Context | None = None
) -> Array:
    """An Array as it is; anything else as a copy."""
    if isinstance(values, Array) and dtype in (None, values.dtype):
        return values
    data = np.asarray(values, dtype, order="C")
    array = zeros(data.shape, data.dtype, context=context)
    check(lib.mirrored_array_write(array._handle, data.nbytes, ffi.from_buffer(data)))
    return array
