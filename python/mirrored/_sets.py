"""Sets of elements, their subsets and columns, and the shape of the data on them."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import asarray
from ._context import Context, resolve
from ._mesh_handles import new_set
from ._mesh_inputs import encoded, extents, index_list, instance, integers, whole
from ._native import check, lib, text


class Set:
    """`size` elements, such as the cells or the nodes of a mesh.

    With an mpi4py communicator as `comm`, the call is collective and `size` counts this rank's own
    elements. Its ghosts follow them. They come from `owners`, a rank and a row there for each
    ghost, or from `sends` and `receives`, which give local rows for each neighbouring rank.
    """

    def __init__(
        self,
        size: int,
        name: str | None = None,
        *,
        comm: Any = None,
        owners: tuple[ArrayLike, ArrayLike] | None = None,
        sends: Mapping[int, ArrayLike] | None = None,
        receives: Mapping[int, ArrayLike] | None = None,
        context: Context | None = None,
    ) -> None:
        if comm is not None:
            from ._distributed import create_set

            handle, context = create_set(comm, size, owners, sends, receives, context)
        elif owners is not None or sends is not None or receives is not None:
            raise ValueError("a Set with ghosts needs a communicator, as `comm`")
        else:
            context = resolve(context)
            handle = new_set(lib.mirrored_set_create, context._handle, whole(size, "size"))
        self._start(handle, context, comm, name)

    def _start(self, handle: Any, context: Context, comm: Any, name: str | None) -> None:
        self._handle, self.context, self.comm = handle, context, comm
        self._loops: dict[Any, Any] = {}  # see _loop_cache.py
        if name is not None:
            check(lib.mirrored_set_set_name(handle, encoded(name, "name")))

    @property
    def _base(self) -> Set:
        """The set that holds this one's data."""
        return self

    @property
    def name(self) -> str:
        """What messages call it."""
        return text(lib.mirrored_set_name(self._handle))

    @property
    def size(self) -> int:
        """The elements that this rank owns."""
        return int(lib.mirrored_set_size(self._handle))

    @property
    def total_size(self) -> int:
        """Those, and its ghosts."""
        return self.size + int(lib.mirrored_set_ghost_count(self._handle))

    def __pow__(self, dim: int | tuple[int, ...]) -> DataSet:
        return DataSet(self, dim)

    def __call__(self, *indices: Any) -> Subset:
        """The subset of these elements, given one by one or as a list."""
        return Subset(self, indices[0] if len(indices) == 1 else indices)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r} of {self.size} elements>"

    def _sum(self, counts: ArrayLike) -> NDArray[np.int64]:
        """Collective. Sums integers over the set's ranks, on the host."""
        mine = np.array(counts, np.int64)
        if self.comm is None:
            return mine
        array = asarray(mine, context=self.context)
        check(
            lib.mirrored_set_allreduce(self._base._handle, 1, [array._handle], [lib.MIRRORED_INC])
        )
        return np.array(array)

    @contextlib.contextmanager
    def _checking_together(self, what: str) -> Iterator[None]:
        """Collective. If the block raises on one rank, all raise, so none goes on alone."""
        try:
            yield
        except Exception:
            self._sum([1])
            raise
        if self._sum([0])[0]:
            raise ValueError(f"another rank gave bad {what}")


class Subset(Set):
    """Some of the owned elements of a set, for loops to run over. It holds no data.

    `indices` come in any order and may repeat. For a subset of a subset they count among its
    elements, and `superset` and `indices` are then in terms of the whole set.
    """

    def __init__(self, superset: Set, indices: ArrayLike, name: str | None = None) -> None:
        context = instance(superset, Set, "superset").context
        given = index_list(indices, "the indices of a Subset")
        array = asarray(given, context=context)
        handle = new_set(lib.mirrored_set_create_subset, superset._handle, array._handle)
        self._start(handle, context, superset.comm, name)
        self.superset: Set = superset
        self.indices: NDArray[np.int64] = np.unique(given)
        if isinstance(superset, Subset):
            self.superset, self.indices = superset.superset, superset.indices[self.indices]
        self.indices.flags.writeable = False

    @property
    def _base(self) -> Set:
        return self.superset._base


class ExtrudedSet(Set):
    """A column of cells on each element of `parent`. Its data is that of `parent`.

    As in PyOP2, `layers` counts the levels of vertices, so a column has `layers - 1` cells. For
    uneven columns it has a row for each: the lowest level, and the one after the highest.
    """

    def __init__(
        self,
        parent: Set,
        layers: int | ArrayLike,
        extruded_periodic: bool = False,
        name: str | None = None,
    ) -> None:
        base = instance(parent, Set, "parent")._handle
        if np.ndim(layers) == 0:
            cells = whole(layers, "layers", 1, 2**31) - 1
            periodic = bool(extruded_periodic)
            handle = new_set(lib.mirrored_set_create_extruded, base, cells, periodic)
        else:
            levels = integers(layers, "layers")
            if extruded_periodic:
                raise ValueError("periodic columns all have the same layers, so give one integer")
            if levels.ndim != 2 or levels.shape[1] != 2:
                raise ValueError(f"layers must have the shape (columns, 2), not {levels.shape}")
            for column in np.flatnonzero(levels[:, 1] <= levels[:, 0])[:1]:
                raise ValueError(f"column {column} has no level: its layers are {levels[column]}")
            array = asarray(levels - [0, 1], context=parent.context)
            handle = new_set(lib.mirrored_set_create_extruded_unevenly, base, array._handle)
        self._start(handle, parent.context, parent.comm, name)
        self.parent, self.layers = parent, layers

    @property
    def _base(self) -> Set:
        return self.parent

    @property
    def total_size(self) -> int:
        """The columns that this rank owns, and their ghosts."""
        return self.parent.total_size


def data_holder(set: Set, what: str) -> Set:
    """The set itself or, for an extruded one, its parent."""
    if isinstance(instance(set, Set, what), Subset):
        raise TypeError(f"{what} is a Subset, which holds no data; use its superset")
    return set._base


class DataSet:
    """A set, and the shape `dim` of each element's values. `nodes ** 2` makes one."""

    def __init__(self, set: Set, dim: int | tuple[int, ...] = 1) -> None:
        self.set = data_holder(set, "the set")
        self.dim = extents(dim, "dim")
        self.cdim = whole(math.prod(self.dim), "the number of components", 1)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DataSet) and (self.set, self.dim) == (other.set, other.dim)

    def __hash__(self) -> int:
        return hash((self.set, self.dim))

    def __repr__(self) -> str:
        return f"{self.set!r} ** {self.dim}"


def as_dataset(dataset: Set | DataSet) -> DataSet:
    """A Set stands for one value on each element."""
    return dataset if isinstance(dataset, DataSet) else DataSet(dataset)


class MixedDataSet(tuple[DataSet, ...]):
    """The parts of a mixed space, each a DataSet or a Set."""

    def __new__(cls, parts: Iterable[Set | DataSet]) -> MixedDataSet:
        made = super().__new__(cls, map(as_dataset, parts))
        if not made:
            raise ValueError("a MixedDataSet needs at least one part")
        return made
