"""A matrix as the argument of a loop, with its masks."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._access import Access
from ._arguments import Argument, access_number
from ._maps import Map, MixedMap, into_parts
from ._native import Handle, check, lib

if TYPE_CHECKING:
    from ._mat import Mat


class MatArgument(Argument):
    def __init__(self, mat: Mat, access: Access, path: Any, rows: Any, columns: Any) -> None:
        if isinstance(path, (Map, MixedMap)):
            path = path, path
        if not isinstance(path, (tuple, list)) or len(path) != 2:
            raise TypeError(f"a Mat needs a map, or a pair for its rows and columns, not {path!r}")
        self._mat, self._access, self._masks = mat, access_number(access), (rows, columns)
        self._sides = (
            into_parts(path[0], len(mat._rows.parts), "the row map"),
            into_parts(path[1], len(mat._columns.parts), "the column map"),
        )
        self._is_masked = rows is not None or columns is not None
        self._data = [mat]
        maps = [each for side in self._sides for _, each in side]
        self._anchors = [mat.sparsity or mat, *maps]
        facts = self._access, mat.dtype, len(self._sides[0]), self._is_masked
        self._key = "mat", *facts, *map(id, self._anchors)

    def _add(self, loop: Handle) -> None:
        sides: list[object] = []
        for side in self._sides:
            sides += [len(side), [part for part, _ in side], [each._handle for _, each in side]]
        check(lib.mirrored_parloop_add_mixed_matrix(loop, self._mat._handle, *sides, self._access))

    def _mask(self, loop: Handle, slot: int, current: Any) -> Any:
        if not self._is_masked:
            return None
        lines = self._mat._lines(*self._masks)
        is_same = current is not None and all(map(np.array_equal, lines, current))
        if self._mat._rows.set._sum([not is_same])[0]:  # a rank's own part may be as it was
            self._mat._mask(loop, slot, lines)
        return lines
