"""The vectors of a matrix, and lists of its rows, from what users give."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, asarray, zeros
from ._dats import Dat
from ._mesh_inputs import exactly, index_list
from ._mixed import MixedDat
from ._native import check, ffi, lib
from ._sets import MixedDataSet, Subset
from ._sparsity import Space, parts_of

Vector = Dat | MixedDat | Array


class Axis:
    """The rows or the columns that this rank owns: part after part, and element after element."""

    def __init__(self, space: Space, dtype: np.dtype[Any], what: str) -> None:
        self.space, self.parts, self.dtype, self.what = space, parts_of(space), dtype, what
        self.set = self.parts[0].set
        self.starts = [0, *itertools.accumulate(part.set.size * part.cdim for part in self.parts)]
        self.size = self.starts[-1]

    def zeros(self) -> Dat | MixedDat:
        dats = [Dat(part, dtype=self.dtype) for part in self.parts]
        return MixedDat(dats) if isinstance(self.space, MixedDataSet) else dats[0]

    def flat_zeros(self) -> Array:
        return zeros(self.size, self.dtype, context=self.set.context)

    def lines(self, given: ArrayLike | Subset) -> NDArray[np.int64]:
        """Their numbers, from a list of them, or for all components of a subset's elements."""
        if not isinstance(given, Subset):
            return index_list(given, f"the {self.what}")
        found = [i for i, part in enumerate(self.parts) if part.set is given._base]
        if len(found) != 1:
            raise ValueError(
                f"{given!r} must belong to just one part of the {self.what}, not {len(found)}"
            )
        width = self.parts[found[0]].cdim
        rows = self.starts[found[0]] + given.indices[:, None] * width + np.arange(width)
        return rows.reshape(-1)

    def _check(self, vector: Dat | MixedDat) -> None:
        """Another set may serve, since a matrix from SciPy has sets of its own."""
        sizes = [part.set.size * part.cdim for part in parts_of(vector.dataset)]
        if sum(sizes) != self.size or vector.dtype != self.dtype:
            raise ValueError(
                f"{vector!r} does not fit the {self.size} {self.what} of a Mat of {self.dtype}"
            )

    def _pieces(self, vector: MixedDat, whole: Array) -> Iterator[tuple[Array, Array]]:
        first = 0
        for part in vector:
            count = part.dataset.set.size * part.cdim
            view = ffi.new("MirroredArray **")
            check(lib.mirrored_array_view(whole._handle, first, count, view))
            yield part.array, Array._adopt(view[0], whole.context)
            first += count

    def read(self, vector: Vector | ArrayLike) -> Array:
        """One Array with the vector's values, which shares them if it can."""
        if isinstance(vector, Array):
            return vector
        if not isinstance(vector, (Dat, MixedDat)):
            values = exactly(vector, self.dtype, "the vector")
            if values.shape != (self.size,):
                raise ValueError(
                    f"the vector must have the shape ({self.size},), not {values.shape}"
                )
            return asarray(values, context=self.set.context)
        self._check(vector)
        if isinstance(vector, Dat):
            return vector.array
        whole = self.flat_zeros()
        for part, piece in self._pieces(vector, whole):
            check(lib.mirrored_array_copy(part._handle, piece._handle))
        return whole

    def written(self, vector: Vector, keeps_values: bool) -> Array:
        """An Array for a result, which `store` must then be given."""
        if not isinstance(vector, (Dat, MixedDat, Array)):
            found = type(vector).__name__
            raise TypeError(f"a result goes into a Dat, a MixedDat or an Array, not {found}")
        if isinstance(vector, MixedDat) and not keeps_values:
            self._check(vector)
            return self.flat_zeros()
        return self.read(vector)

    def store(self, whole: Array, vector: Vector) -> None:
        if isinstance(vector, MixedDat):
            for part, piece in self._pieces(vector, whole):
                check(lib.mirrored_array_copy(piece._handle, part._handle))
