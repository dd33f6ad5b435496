"""Dats: values on the elements of a set."""

from __future__ import annotations

import contextlib
import gc
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._access import INC, READ, WRITE, Access
from ._arguments import Argument, DatArgument, access_number
from ._arrays import Array, asarray
from ._carrier import Carrier
from ._errors import ArgumentError
from ._kernel import Kernel
from ._lending import Lender
from ._loops import parloop
from ._maps import Map
from ._mesh_handles import Fixed, ending, new_dat, reshaped
from ._mesh_inputs import encoded, exactly, instance, rows_of, whole
from ._native import Handle, c_type, check, ffi, from_scalar, lib, own, text
from ._sets import DataSet, Set, Subset, as_dataset


class Dat(Carrier):
    """Values of the shape `dataset.dim` on each element of a set. Given a Dat, it is a copy.

    With no `data` they are zeros, of float64 by default. A `mirrored.Array` is shared, and has rows
    for the ghosts too. Anything else is copied, and may leave those rows out. Given `data`, the
    ghosts start stale, and so do those of any other Dat on the same Array.
    """

    #: The owned rows, as an Array that shares them.
    array = Fixed()
    #: Those and the ghosts. Using it exchanges nothing.
    array_with_halos = Fixed()

    _rebind: Any = lib.mirrored_parloop_set_dat

    def __init__(
        self,
        dataset: Set | DataSet | Dat,
        data: ArrayLike | Array | None = None,
        dtype: DTypeLike | None = None,
        name: str | None = None,
    ) -> None:
        if isinstance(dataset, Dat):
            if data is not None or dtype is not None:
                raise ValueError("a copy of a Dat takes its data and its dtype from that Dat")
            self._start(dataset._blank(), dataset.dataset, name)
            dataset.copy(self)
            return
        dataset = as_dataset(dataset)
        if data is None:
            code = c_type(np.float64 if dtype is None else dtype)
            handle = new_dat(lib.mirrored_dat_create, dataset.set._handle, code, dataset.cdim)
        else:
            self._source = _rows(dataset, data, dtype)  # if it borrows, it does while it lives
            handle = _wrap(dataset, self._source)
        self._start(handle, dataset, name)

    @classmethod
    def _adopt(cls, handle: Handle, dataset: DataSet) -> Dat:
        """Wraps a MirroredDat * of that DataSet, and takes over one reference."""
        dat = cls.__new__(cls)
        handle = own(handle, lib.mirrored_dat_destroy)
        dat._start(handle, dataset, None)
        return dat

    def _start(self, handle: Handle, dataset: DataSet, name: str | None) -> None:
        self._handle, self.dataset = handle, dataset
        self.dim, self.cdim, set = dataset.dim, dataset.cdim, dataset.set
        row = () if self.cdim == 1 else self.dim
        self.array = reshaped(lib.mirrored_dat_owned(handle), (set.size, *row), set.context)
        self._owned = self._local = Lender(self.array)
        if set.total_size > set.size:
            shape = set.total_size, *row
            self.array_with_halos = reshaped(lib.mirrored_dat_local(handle), shape, set.context)
            self._local = Lender(self.array_with_halos)
        else:
            self.array_with_halos = self.array
        self.dtype, self.shape = self.array.dtype, self.array_with_halos.shape
        if name is not None:
            check(lib.mirrored_dat_set_name(handle, encoded(name, "name")))
            for array in self.array, self.array_with_halos:
                check(lib.mirrored_array_set_name(array._handle, name.encode()))

    def _blank(self) -> Handle:
        set = self.dataset.set._handle
        return new_dat(lib.mirrored_dat_create, set, c_type(self.dtype), self.cdim)

    @property
    def _arrays(self) -> Sequence[Array]:
        return [self.array]

    @property
    def _layout(self) -> object:
        return self.dataset, self.dtype

    def _zeros(self) -> Dat:
        return Dat(self.dataset, dtype=self.dtype)

    @property
    def name(self) -> str:
        """What messages call it."""
        return text(lib.mirrored_dat_name(self._handle))

    def __repr__(self) -> str:
        return f"<Dat {self.name!r} of {self.dtype} on {self.dataset!r}>"

    def __call__(
        self, access: Access, path: Map | None = None, *, component: int | None = None
    ) -> Argument:
        """The argument of a loop: the element's own row, or the rows that the map `path` names.

        With `component`, the kernel sees that one of the flattened row, as if it had no others.
        """
        if component is not None:
            component = whole(component, "component", 0, self.cdim)
        return DatArgument(self, access, path, component)

    @property
    def data(self) -> NDArray[Any]:
        """The owned rows on the host, to read and write. Assigning to it fetches nothing first.

        The array holds the Dat until it and all its views are gone. Until then a loop or any other
        use raises BusyError. So write `dat.data[rows] = 1`, and keep no variable.
        """
        return self._owned.writable()

    @data.setter
    def data(self, values: ArrayLike) -> None:
        self._owned.assign(values)

    @property
    def data_ro(self) -> NDArray[Any]:
        """The same, read-only. While it lives, only writes raise BusyError. To keep it, copy it."""
        return self._owned.read_only()

    @property
    def data_with_halos(self) -> NDArray[Any]:
        """Collective. As `data`, followed by the ghosts, which are first brought up to date."""
        self.update_ghosts()
        return self._local.writable()

    @property
    def data_ro_with_halos(self) -> NDArray[Any]:
        """Collective. The same, read-only."""
        self.update_ghosts()
        return self._local.read_only()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.array.__array__(dtype, copy)

    def zero(self, subset: Subset | None = None) -> None:
        """Makes every value zero, or those of a subset's elements."""
        if subset is None:
            self._fill(0)
        else:
            parloop(self._row_kernel("", "0"), instance(subset, Subset, "subset"), self(WRITE))

    def copy(self, other: Dat | None = None, subset: Subset | None = None) -> Dat:
        """Copies all rows, or a subset's, into `other` or into new zeros, and returns that."""
        if subset is None:
            return super().copy(other)
        other = self._zeros() if other is None else other
        self._pairs(other)
        kernel = self._row_kernel(", const T *from", "from[i]")
        parloop(kernel, instance(subset, Subset, "subset"), other(WRITE), self(READ))
        return other

    def _row_kernel(self, parameters: str, value: str) -> Kernel:
        reals = {"f": "float", "d": "double", "F": "float _Complex", "D": "double _Complex"}
        return Kernel(
            f"typedef {reals.get(self.dtype.char, f'{self.dtype}_t')} T;\n"
            f"void row(T *to{parameters}) {{\n"
            f"  for (int i = 0; i < {self.cdim}; i++) to[i] = {value};\n"
            "}\n",
            "row",
        )

    def inner(self, other: Dat) -> Any:
        """Collective. The sum over all ranks of these values times the conjugates of `other`'s."""
        self._pairs(other)
        result = ffi.new("MirroredScalar *")
        check(lib.mirrored_dat_dot(other._handle, self._handle, result))
        return from_scalar(result[0], np.zeros(0, self.dtype).sum().dtype)

    @property
    def norm(self) -> float:
        """Collective. The 2-norm over all ranks."""
        result = ffi.new("MirroredScalar *")
        check(lib.mirrored_dat_reduce(lib.MIRRORED_REDUCE_NORM_2, self._handle, result))
        return float(result.real)

    @property
    def halo_valid(self) -> bool:
        """Whether the ghosts hold their owners' values. All ranks must set it alike."""
        return bool(lib.mirrored_dat_ghosts_are_fresh(self._handle))

    @halo_valid.setter
    def halo_valid(self, fresh: bool) -> None:
        check(lib.mirrored_dat_mark_ghosts(self._handle, bool(fresh)))

    def allow_uneven_writes(self, on: bool = True) -> None:
        """Lets some ranks write while others do not, for a small collective at each use."""
        check(lib.mirrored_dat_allow_uneven_writes(self._handle, bool(on)))

    def update_ghosts(self) -> None:
        """Collective. Brings the owners' values to stale ghosts. Loops do this by themselves."""
        check(lib.mirrored_dat_update_ghosts(self._handle))

    def combine_ghosts(self, access: Access = INC) -> None:
        """Collective. Combines the values in the ghosts into their owners, by INC, MIN or MAX."""
        check(lib.mirrored_dat_combine_ghosts_begin(self._handle, access_number(access)))
        check(lib.mirrored_dat_combine_ghosts_end(self._handle))

    @contextlib.contextmanager
    def frozen_halo(self, access: Access = INC) -> Iterator[None]:
        """Collective. The block's loops, which reach it by this access, share one exchange."""
        check(lib.mirrored_dat_assembly_begin(self._handle, access_number(access)))
        with ending(lib.mirrored_dat_assembly_end, self._handle):
            yield


def _rows(dataset: DataSet, data: ArrayLike | Array, dtype: DTypeLike | None) -> Array:
    """The data as an Array with a row for each element and each ghost."""
    set, what = dataset.set, "the data of a Dat"
    if isinstance(data, Array):
        if dtype is not None and np.dtype(dtype) != data.dtype:
            raise TypeError(f"a Dat of {np.dtype(dtype)} cannot share an Array of {data.dtype}")
        rows_of(data.shape, dataset.dim, {set.total_size}, what)
        return data
    values = exactly(data, dtype, what)
    rows = rows_of(values.shape, dataset.dim, {set.size, set.total_size}, what)
    values = values.reshape(rows, dataset.cdim)
    if rows < set.total_size:
        values = np.pad(values, ((0, set.total_size - rows), (0, 0)))
    return asarray(values, context=set.context)


def _wrap(dataset: DataSet, array: Array) -> Handle:
    """A Dat on the array, which does not depend on whether earlier ones have been collected.

    Each rank collects at its own time. An earlier Dat that lingered on only some would give this
    one fresh ghosts there, or be in its way there, and the ranks would then wait for each other.
    """
    set = dataset.set
    rows = array  # as it is if it can be, so that the Dat has its name
    if array.shape[0] != set.total_size or not set.total_size:
        rows = reshaped(array._handle, (set.total_size, dataset.cdim), array.context)
    try:
        handle = new_dat(lib.mirrored_dat_wrap, set._handle, rows._handle)
    except ArgumentError:
        if set.comm is None:
            raise
        gc.collect()
        handle = new_dat(lib.mirrored_dat_wrap, set._handle, rows._handle)
    check(lib.mirrored_dat_mark_ghosts(handle, False))
    return handle
