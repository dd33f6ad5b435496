"""Globals: values that every element of a loop sees whole."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._access import Access
from ._arguments import Argument, GlobalArgument
from ._arrays import Array, asarray, zeros
from ._carrier import Carrier
from ._context import Context
from ._lending import Lender
from ._mesh_handles import Fixed, reshaped
from ._mesh_inputs import encoded, exactly, extents, instance
from ._native import Handle, check, lib, text


class Global(Carrier):
    """Values of the shape `dim`; `()` makes a scalar. They are zeros of float64 by default.

    `data` has that shape, is flat, or is one number for all. A `mirrored.Array` is shared, and
    anything else is copied. On a distributed set, a loop reduces it over all ranks.
    """

    #: The values, as an Array that shares them.
    array = Fixed()

    _rebind: Any = lib.mirrored_parloop_set_global

    def __init__(
        self,
        dim: int | tuple[int, ...],
        data: ArrayLike | Array | None = None,
        dtype: DTypeLike | None = None,
        name: str | None = None,
        *,
        context: Context | None = None,
    ) -> None:
        self.dim = self.shape = extents(dim, "dim")
        self.cdim = math.prod(self.dim)
        if data is None:
            data = zeros(self.dim, np.float64 if dtype is None else dtype, context=context)
        elif not isinstance(data, Array):
            values = exactly(data, dtype, "the data of a Global")
            data = asarray(values if values.ndim else np.full(self.dim, values), context=context)
        elif dtype is not None and np.dtype(dtype) != data.dtype:
            raise TypeError(f"a Global of {np.dtype(dtype)} cannot share an Array of {data.dtype}")
        elif context is not None and context != data.context:
            raise ValueError("a Global cannot share an Array of another context")
        if data.shape not in {self.dim, (self.cdim,)} and (data.shape or self.cdim > 1):
            raise ValueError(
                f"the data of a Global must have the shape {self.dim}, not {data.shape}"
            )

        self.array = reshaped(data._handle, self.dim, data.context)
        self._handle, self.dtype = self.array._handle, data.dtype
        self._source = data  # if it borrows, it does while it lives
        self._lender = Lender(self.array)
        if name is not None:
            check(lib.mirrored_array_set_name(self._handle, encoded(name, "name")))

    def _blank(self) -> Handle:
        return self._zeros()._handle

    @property
    def _arrays(self) -> Sequence[Array]:
        return [self.array]

    @property
    def _layout(self) -> object:
        return self.dim, self.dtype

    def _zeros(self) -> Global:
        return Global(self.dim, dtype=self.dtype, context=self.array.context)

    @property
    def name(self) -> str:
        """What messages call it."""
        return text(lib.mirrored_array_name(self._handle))

    def __repr__(self) -> str:
        return f"<Global {self.name!r} of {self.dtype} and shape {self.dim}>"

    def __call__(self, access: Access, *, places: Global | None = None) -> Argument:
        """The argument of a loop, by READ, INC, MIN or MAX. A reduction includes the old values.

        With MIN or MAX, `places` is a Global of as many integers, which is the kernel's next
        parameter. The kernel says there where it found each value, and a value keeps its place.
        """
        places = None if places is None else instance(places, Global, "places")
        return GlobalArgument(self, access, places)

    @property
    def data(self) -> NDArray[Any]:
        """The values on the host, to read and write, lent as `Dat.data` is."""
        return self._lender.writable()

    @data.setter
    def data(self, values: ArrayLike) -> None:
        self._lender.assign(values)

    @property
    def data_ro(self) -> NDArray[Any]:
        """The same, read-only."""
        return self._lender.read_only()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.array.__array__(dtype, copy)
