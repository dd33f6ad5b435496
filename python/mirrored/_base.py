"""What an Array is, and the operations that need no other: views, and whole copies."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeGuard, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._context import Context
from ._native import Handle, c_type, check, dtype_of, ffi, lib, own

if TYPE_CHECKING:
    from ._arrays import Array

Shape = tuple[int, ...]
ShapeLike = SupportsIndex | Sequence[SupportsIndex]


def shape_from(shape: ShapeLike) -> Shape:
    """A number or a sequence of them, as a tuple of ints."""
    if isinstance(shape, Iterable) and np.ndim(shape):  # type: ignore[arg-type]
        return tuple(operator.index(extent) for extent in shape)
    return (operator.index(cast(SupportsIndex, shape)),)


def is_array(value: object) -> TypeGuard[Array]:
    return isinstance(value, ArrayBase)


class ArrayBase:
    """The state of an Array, none of which changes."""

    __slots__ = ("__weakref__", "_context", "_dtype", "_handle", "_shape", "_size")
    _handle: Handle
    _context: Context
    _dtype: np.dtype[Any]
    _shape: Shape
    _size: int

    def __init__(self, *arguments: object, **options: object) -> None:
        raise TypeError("make an Array with mirrored.asarray or mirrored.zeros")

    @classmethod
    def _wrap(cls, handle: Handle, context: Context, shape: Shape, dtype: np.dtype[Any]) -> Array:
        array = cls.__new__(cls)
        array._handle = own(handle, lib.mirrored_array_destroy)
        array._context, array._shape, array._dtype = context, shape, dtype
        array._size = math.prod(shape)
        return cast("Array", array)

    @classmethod
    def _adopt(cls, handle: Handle, context: Context) -> Array:
        """Wraps a MirroredArray *, and takes over one reference."""
        extents = lib.mirrored_array_shape(handle)
        shape = tuple(extents[i] for i in range(lib.mirrored_array_ndim(handle)))
        return cls._wrap(handle, context, shape, dtype_of(lib.mirrored_array_type(handle)))

    @classmethod
    def _zeros(cls, context: Context, shape: Shape, dtype: DTypeLike | None) -> Array:
        if shape and not 0 <= min(shape) <= max(shape) <= sys.maxsize:
            raise ValueError(f"the shape {shape} has an extent that is negative or too large")
        code = c_type(np.dtype(dtype))
        made = ffi.new("MirroredArray **")
        check(lib.mirrored_array_create(context._handle, code, len(shape), shape, made))
        return cls._wrap(made[0], context, shape, dtype_of(code))

    @property
    def context(self) -> Context:
        """The context that the array belongs to."""
        return self._context

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements."""
        return self._dtype

    @property
    def shape(self) -> Shape:
        """The extent of each axis."""
        return self._shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return self._size

    @property
    def nbytes(self) -> int:
        """The bytes of the elements, on one side."""
        return self._size * self._dtype.itemsize

    def _new(self, shape: Shape, dtype: DTypeLike) -> Array:
        """Zeros in the same context."""
        return self._zeros(self._context, shape, dtype)

    def _reshaped(self, shape: Shape) -> Array:
        made = ffi.new("MirroredArray **")
        check(lib.mirrored_array_reshape(self._handle, len(shape), shape, made))
        return self._wrap(made[0], self._context, shape, self._dtype)

    def _part(self, first: int, shape: Shape) -> Array:
        """A view with that shape, from element `first` on."""
        flat = self if self.ndim == 1 else self._reshaped((self._size,))
        count = math.prod(shape)
        made = ffi.new("MirroredArray **")
        check(lib.mirrored_array_view(flat._handle, first, count, made))
        part = self._wrap(made[0], self._context, (count,), self._dtype)
        return part if len(shape) == 1 else part._reshaped(shape)

    def _converted(self, dtype: DTypeLike) -> Array:
        """A copy on the active side."""
        copy = self._new(self._shape, dtype)
        copy._take(self)
        return copy

    def _take(self, source: ArrayBase) -> None:
        """Sets every element from one of source, on the active side."""
        call = lib.mirrored_array_copy if source._dtype == self._dtype else lib.mirrored_array_cast
        check(call(source._handle, self._handle))

    def _load(self) -> NDArray[Any]:
        """A copy of the values, through the host side."""
        values = np.empty(self._shape, self._dtype)
        check(lib.mirrored_array_read(self._handle, values.nbytes, ffi.from_buffer(values)))
        return values

    def _store(self, values: NDArray[Any]) -> None:
        """Sets the host side from values, which have the array's size."""
        values = np.ascontiguousarray(values, self._dtype)
        check(lib.mirrored_array_write(self._handle, values.nbytes, ffi.from_buffer(values)))
