"""The `data` and `data_ro` of Dats and Globals: NumPy arrays that own a host pointer."""

from __future__ import annotations

import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import Array
from ._lease import host_view
from ._mesh_inputs import exactly
from ._native import lib


class Lender:
    """Lends one array's host side.

    While a writable view lives, later ones share its pointer, so `d.data[d.data < 0] = 0` works.
    """

    def __init__(self, array: Array) -> None:
        self._array = array
        self._writable: weakref.ref[Any] | None = None  # the base of the views that can write

    def _view(self, access: int) -> NDArray[Any]:
        root: NDArray[Any] | None = self._writable() if self._writable else None
        return host_view(self._array._handle, access) if root is None else root[...]

    def read_only(self) -> NDArray[Any]:
        view = self._view(lib.MIRRORED_READ)
        view.flags.writeable = False
        return view

    def writable(self) -> NDArray[Any]:
        view = self._view(lib.MIRRORED_READ_WRITE)
        self._writable = weakref.ref(view.base)
        return view

    def assign(self, values: Any) -> None:
        """Replaces every value, so the old ones are not fetched."""
        shape = self._array.shape
        found = exactly(values, self._array.dtype, "the values")
        try:
            found = np.broadcast_to(found, shape)
        except ValueError:
            raise ValueError(f"values of the shape {found.shape} do not fit {shape}") from None
        self._view(lib.MIRRORED_WRITE)[...] = found
