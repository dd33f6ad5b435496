"""The array that lives on the host and on a device at once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _dispatch, _imports, _indexing, _reductions
from ._access import Access
from ._base import ArrayBase, ShapeLike, shape_from
from ._broadcasting import assign, warn_of_cast
from ._context import Context, resolve
from ._exports import Export, exposed_interface
from ._lease import HostAccess
from ._native import c_text, check, lib, text
from ._operators import Operators
from ._reductions import Axis

Side = Literal["host", "device"]
Availability = Literal["host", "device", "both", "split"]

_SIDES = {"host": lib.MIRRORED_HOST, "device": lib.MIRRORED_DEVICE}
_AVAILABILITY: dict[int, Availability] = {
    lib.MIRRORED_ON_HOST: "host",
    lib.MIRRORED_ON_DEVICE: "device",
    lib.MIRRORED_ON_BOTH: "both",
    lib.MIRRORED_SPLIT: "split",
}


def _side(side: Side) -> Any:
    if side not in _SIDES:
        raise ValueError(f'a side is "host" or "device", not {side!r}')
    return _SIDES[side]


class Array(ArrayBase, Operators):
    """A row-major array with a host side and a device side. `asarray` and `zeros` make one.

    Arithmetic and reductions follow NumPy, and run on the active side. Slices of rows are views.
    """

    # ---- Where the values are ----

    @property
    def availability(self) -> Availability:
        """Where all of the array can be read without a copy; "split" if on neither side."""
        return _AVAILABILITY[lib.mirrored_array_availability(self._handle)]

    def prefetch(self, side: Side) -> None:
        """Starts copying what is stale on that side, and does not wait."""
        check(lib.mirrored_array_prefetch(self._handle, _side(side)))

    def drop(self, side: Side) -> None:
        """Gives up that side's copy, after moving to the other side whatever only it has."""
        check(lib.mirrored_array_drop(self._handle, _side(side)))

    def __repr__(self) -> str:
        name = text(lib.mirrored_array_name(self._handle))
        return (
            f"<mirrored.Array {f'{name!r} ' if name else ''}shape={self.shape} dtype={self.dtype} "
            f"context={self.context.resource} availability={self.availability}>"
        )

    # ---- The host side, as a NumPy array ----

    def read(self) -> AbstractContextManager[NDArray[Any]]:
        """In a `with` statement, gives a read-only NumPy view of the host side.

        The end of the block closes that view, and its slices, if only variables refer to them. One
        that was kept in any other way stays valid, and until it is gone, a use of the array that
        conflicts with it raises BusyError.
        """
        return HostAccess(self._handle, lib.MIRRORED_READ)

    def write(self) -> AbstractContextManager[NDArray[Any]]:
        """As `read_write`, but it copies nothing, and you must write every element."""
        return HostAccess(self._handle, lib.MIRRORED_WRITE)

    def read_write(self) -> AbstractContextManager[NDArray[Any]]:
        """As `read`, but the view is writable, and the device side becomes stale."""
        return HostAccess(self._handle, lib.MIRRORED_READ_WRITE)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("NumPy can only copy an Array; read() and read_write() give views")
        values = self._load()
        if dtype is not None and values.dtype != dtype:
            return values.astype(dtype)
        # Who did not ask for a copy may expect a write to reach the array.
        values.flags.writeable = bool(copy)
        return values

    # ---- Views and copies ----

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("len() of an array with no axes")
        return self.shape[0]

    def __getitem__(self, key: object) -> Any:
        run = _indexing.locate(self.shape, key)
        part = self._part(run.first, run.shape)
        return part._load()[()] if run.is_element else part

    def __setitem__(self, key: object, values: ArrayLike) -> None:
        run = _indexing.locate(self.shape, key)
        assign(self._part(run.first, run.shape), values)

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))

    def __contains__(self, value: object) -> bool:
        return value in self._load()

    def reshape(self, *shape: Any) -> Array:
        """A view with another shape, in which one extent may be -1."""
        wanted = shape_from(shape[0] if len(shape) == 1 else shape)
        return self._reshaped(_indexing.reshaped(self.shape, wanted))

    def copy(self) -> Array:
        """A new array with the same values, on the active side."""
        return self._converted(self.dtype)

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> Array:
        """A copy with another type. A real number saturates in an integer type; NaN gives 0."""
        if not copy and self.dtype == np.dtype(dtype):
            return self
        warn_of_cast(self.dtype, np.dtype(dtype))
        return self._converted(dtype)

    def fill(self, value: complex | np.number[Any]) -> None:
        """Sets every element, on the active side."""
        if np.ndim(value):
            raise ValueError(f"fill takes a number, not values of shape {np.shape(value)}")
        assign(self, value)

    def __copy__(self) -> Array:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Array:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return asarray, (self._load(),)

    # ---- Reductions. One that leaves no axis waits, and copies only its result. ----

    def sum(
        self, axis: Axis = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
    ) -> Any:
        """The sum of the elements, as a number or an Array. Integers are summed in 64 bits."""
        return _reductions.total(self, axis, dtype, keepdims=keepdims)

    def mean(
        self, axis: Axis = None, dtype: DTypeLike | None = None, *, keepdims: bool = False
    ) -> Any:
        """The mean of the elements."""
        return _reductions.mean(self, axis, dtype, keepdims=keepdims)

    def min(self, axis: Axis = None, *, keepdims: bool = False) -> Any:
        """The least element, or NaN if there is one."""
        return _reductions.least(self, axis, keepdims=keepdims)

    def max(self, axis: Axis = None, *, keepdims: bool = False) -> Any:
        """The greatest element, or NaN if there is one."""
        return _reductions.greatest(self, axis, keepdims=keepdims)

    def dot(self, other: ArrayLike) -> Any:
        """As np.dot: a number for two vectors, and otherwise an Array."""
        return _dispatch.array_function(np.dot, (self, other), {})

    def item(self) -> Any:
        """The one element, as a Python number."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one number or truth value")
        return self._load().item()

    def tolist(self) -> Any:
        """The values as nested lists of Python numbers."""
        return self._load().tolist()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self.item())

    def __float__(self) -> float:
        return float(self.item())

    def __complex__(self) -> complex:
        return complex(self.item())

    # ---- Other libraries' protocols ----

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _dispatch.array_ufunc(ufunc, method, *inputs, **options)

    def __array_function__(
        self,
        function: Callable[..., Any],
        types: Collection[type],
        inputs: tuple[Any, ...],
        options: dict[str, Any],
    ) -> Any:
        if not all(issubclass(kind, Array | np.ndarray) for kind in types):
            return NotImplemented
        return _dispatch.array_function(function, inputs, options)

    def export(self, access: Access | None = None, side: Side | None = None) -> Export:
        """What another library's `from_dlpack` or CUDA `asarray` takes, to share one side.

        The result of that call holds a pointer with this access while it lives, and a use of the
        array that conflicts with it raises BusyError. The access defaults to RW, or to READ for a
        read-only array. The side defaults to a CUDA device that is active, and else to the host.
        """
        return Export(self, None if side is None else _side(side), access)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[Any, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return self.export().__dlpack__(
            stream=stream, max_version=max_version, dl_device=dl_device, copy=copy
        )

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.export().__dlpack_device__()

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return exposed_interface(self)

    def __dir__(self) -> list[str]:
        # Debuggers and completers read every attribute that is listed, and this one has an effect.
        return [name for name in super().__dir__() if name != "__cuda_array_interface__"]


def zeros(
    shape: ShapeLike,
    dtype: DTypeLike | None = float,
    *,
    context: Context | None = None,
    name: str | None = None,
) -> Array:
    """An array of zeros, which takes memory on a side only when that side is used.

    The name appears in messages.
    """
    array = Array._zeros(resolve(context), shape_from(shape), dtype)
    if name is not None:
        check(lib.mirrored_array_set_name(array._handle, c_text(name)))
    return array


def asarray(
    values: ArrayLike,
    dtype: DTypeLike | None = None,
    *,
    context: Context | None = None,
    name: str | None = None,
) -> Array:
    """An Array with those values. It never shares memory with a NumPy array.

    An Array is returned as it is, unless it differs from the dtype or the context that is given.
    Anything else is copied to a new array, which gets the name: on the device if it is another
    library's array there, and else on the host. `from_dlpack` shares memory instead.
    """
    if isinstance(values, Array) and (context is None or resolve(context) == values.context):
        if dtype is None or np.dtype(dtype) == values.dtype:
            return values
        array = zeros(values.shape, dtype, context=values.context, name=name)
        assign(array, values)
        return array
    if not isinstance(values, Array | np.ndarray) and _imports.is_beyond_numpy(values):
        array = asarray(from_dlpack(values, context=context, copy=True), dtype)
        if name is not None:
            check(lib.mirrored_array_set_name(array._handle, c_text(name)))
        return array
    data = np.asarray(values, dtype)
    array = zeros(data.shape, data.dtype.newbyteorder("="), context=context, name=name)
    array._store(data)
    return array


def from_dlpack(
    x: object, /, *, context: Context | None = None, copy: bool | None = False
) -> Array:
    """An Array that shares x's memory: each sees the other's writes. It is read-only if x is.

    x has `__dlpack__` or `__cuda_array_interface__`, or is a DLPack capsule. Memory that is
    strided, misaligned or on another device is refused, unless copy is None, which then copies it,
    or True, which always does. Work on the side where x is not copies in every operation.
    """
    copy = _imports.check_copy(copy)
    if isinstance(x, Array) and (context is None or resolve(context) == x.context):
        return x.copy() if copy else x._reshaped(x.shape)
    context = resolve(context)
    return Array._adopt(_imports.handle_for(x, context, copy), context)
