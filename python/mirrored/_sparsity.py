"""Sparsity: which entries a matrix has."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from ._loops import ALL, IterationRegion
from ._maps import Map, MixedMap, into_parts
from ._mesh_handles import new_sparsity
from ._mesh_inputs import instance, whole
from ._native import check, lib
from ._sets import DataSet, MixedDataSet, Set, as_dataset

Space = DataSet | MixedDataSet


class Sparsity:
    """The entries that loops reach through some pairs of maps. Its matrices share them.

    `dsets` is a pair of spaces, for the rows and the columns, or one for both. A space is a Set, a
    DataSet or a MixedDataSet. `maps` is any of:

    - a Map or a MixedMap, for both;
    - a pair of those, or a triple whose third item has the regions of loops over columns;
    - a list of such pairs and triples;
    - a dict of such lists, by the row and the column of a mixed matrix's block.

    Where a part has the same set for its rows and its columns, it has its whole diagonal.
    """

    def __init__(self, dsets: Any, maps: Any) -> None:
        is_pair = isinstance(dsets, (tuple, list)) and not isinstance(dsets, MixedDataSet)
        if is_pair and len(dsets) != 2:
            raise ValueError(f"dsets must be one space or a pair, not {len(dsets)} of them")
        rows, columns = map(_space, dsets if is_pair else (dsets, dsets))
        self.dsets: tuple[Space, Space] = rows, columns
        self._handle = new_sparsity(lib.mirrored_sparsity_create, *_axis(rows), *_axis(columns))

        counts = len(parts_of(rows)), len(parts_of(columns))
        self._maps = []  # one that borrows its memory does so while it lives
        for (row, row_map), (column, column_map), region in _reaches(maps, counts):
            self._maps += [row_map, column_map]
            # Where only one of the maps is extruded, the loop is over its set.
            set = row_map.iterset if row_map.iterset._base is not row_map.iterset else None
            loop = (set or column_map.iterset)._handle, region.value
            blocks = row, row_map._handle, column, column_map._handle
            check(lib.mirrored_sparsity_add(self._handle, *loop, *blocks))

    def __repr__(self) -> str:
        return f"<Sparsity of {self.dsets[0]!r} by {self.dsets[1]!r}>"


def parts_of(space: Space) -> tuple[DataSet, ...]:
    """A plain space has one part."""
    return space if isinstance(space, MixedDataSet) else (space,)


def _space(space: Set | Space) -> Space:
    return space if isinstance(space, MixedDataSet) else as_dataset(space)


def _axis(space: Space) -> tuple[int, list[Any], list[int]]:
    parts = parts_of(space)
    return len(parts), [part.set._handle for part in parts], [part.cdim for part in parts]


def _triples(maps: Any) -> Iterator[tuple[Any, Any, IterationRegion]]:
    """A row map, a column map and a region, from any form but the dict."""
    if isinstance(maps, (Map, MixedMap)):
        maps = maps, maps
    if not isinstance(maps, (tuple, list)):
        raise TypeError(f"maps must be a Map, or pairs of Maps, not {type(maps).__name__}")
    for item in [maps] if maps and isinstance(maps[0], (Map, MixedMap)) else maps:
        if not isinstance(item, (tuple, list)) or len(item) not in (2, 3):
            raise TypeError(f"expected (row map, column map), or those and regions, not {item!r}")
        regions = item[2] if len(item) == 3 and item[2] is not None else ALL
        for region in regions if isinstance(regions, (tuple, list)) else [regions]:
            yield item[0], item[1], instance(region, IterationRegion, "a region")


def _reaches(
    maps: Any, counts: tuple[int, int]
) -> Iterator[tuple[tuple[int, Map], tuple[int, Map], IterationRegion]]:
    """A part and a map for the rows, the same for the columns, and a region."""
    if not isinstance(maps, Mapping):
        for row_maps, column_maps, region in _triples(maps):
            rows = into_parts(row_maps, counts[0], "the row map")
            columns = into_parts(column_maps, counts[1], "the column map")
            yield from itertools.product(rows, columns, [region])
        return
    for (i, j), pairs in maps.items():
        row = whole(i, "the row of a block", 0, counts[0])
        column = whole(j, "the column of a block", 0, counts[1])
        for row_map, column_map, region in _triples(pairs):
            row_map, column_map = (instance(m, Map, "a block's map") for m in (row_map, column_map))
            yield (row, row_map), (column, column_map), region
