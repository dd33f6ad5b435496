"""Maps: for each element of one set, some rows of another."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, asarray
from ._lending import Lender
from ._mesh_handles import new_map, reshaped
from ._mesh_inputs import encoded, index_list, instance, integers, rows_of, whole
from ._native import check, ffi, lib, text
from ._sets import ExtrudedSet, Set, data_holder


class Map:
    """`arity` rows of `toset` for each element of `iterset`.

    `values` has a row for each owned element, and optionally for each ghost after them. A
    `mirrored.Array` is shared, and anything else is copied. The first loop that uses the values
    checks them. With `allow_negative`, a negative one means no row: a kernel reads zeros there, and
    what it stores there is dropped.

    From an ExtrudedSet, `values` are those of each column's lowest cell, and entry k grows by
    `offset[k]` from one cell to the next. In periodic columns, `offset_quotient[k]` is 1 for an
    entry that lies on top of its cell.
    """

    def __init__(
        self,
        iterset: Set,
        toset: Set,
        arity: int,
        values: ArrayLike | Array,
        name: str | None = None,
        offset: ArrayLike | None = None,
        offset_quotient: ArrayLike | None = None,
        *,
        allow_negative: bool = False,
    ) -> None:
        base, toset = data_holder(iterset, "iterset"), data_holder(toset, "toset")
        arity = whole(arity, "arity", 1)
        array = values if isinstance(values, Array) else _copy(values, toset)
        rows = rows_of(array.shape, (arity,), {base.size, base.total_size}, "the values of a Map")
        table = reshaped(array._handle, (rows, arity), array.context)
        common = iterset._handle, toset._handle, table._handle
        if isinstance(iterset, ExtrudedSet):
            steps = _each(offset, arity, "offset"), _each(offset_quotient, arity, "offset_quotient")
            handle = new_map(lib.mirrored_map_create_extruded, *common, *steps)
        elif offset is not None or offset_quotient is not None:
            raise ValueError("only a Map from an ExtrudedSet has offsets")
        else:
            handle = new_map(lib.mirrored_map_create, *common)
        if allow_negative:
            check(lib.mirrored_map_allow_negative(handle))
        self._start(handle, iterset, toset, arity, name, array)

    def _start(
        self, handle: Any, iterset: Set, toset: Set, arity: int, name: str | None, source: object
    ) -> None:
        self._handle, self.iterset, self.toset, self.arity = handle, iterset, toset, arity
        self._source = source  # an array that borrows its memory does so only while it lives
        if name is not None:
            check(lib.mirrored_map_set_name(handle, encoded(name, "name")))

    @property
    def name(self) -> str:
        """What messages call it."""
        return text(lib.mirrored_map_name(self._handle))

    @property
    def array(self) -> Array:
        """All its rows. After a write to them, the next loop checks and plans again."""
        values = lib.mirrored_map_values(self._handle)
        if values == ffi.NULL:
            check(lib.MIRRORED_ERROR_ARGUMENT)
        return reshaped(values, None, self.iterset.context)

    @property
    def values(self) -> NDArray[Any]:
        """The rows of the owned elements, lent as `Dat.data_ro` is."""
        return self.values_with_halo[: self.iterset.size]

    @property
    def values_with_halo(self) -> NDArray[Any]:
        """Those, and any that were given for ghosts."""
        return Lender(self.array).read_only()

    def __repr__(self) -> str:
        ends = f"from {self.iterset!r} to {self.toset!r}"
        return f"<{type(self).__name__} {self.name!r} of arity {self.arity} {ends}>"


def _copy(values: ArrayLike, toset: Set) -> Array:
    """In 32 bits, if that holds these values and any others that could replace them."""
    found = integers(values, "the values of a Map")
    is_narrow = max(found.max(initial=0), toset.total_size, ~found.min(initial=0)) < 2**31
    return asarray(found.astype(np.int32) if is_narrow else found, context=toset.context)


def _each(values: ArrayLike | None, arity: int, what: str) -> Any:
    if values is None:
        return ffi.NULL
    found = index_list(values, what)
    if len(found) != arity:
        raise ValueError(f"{what} must have a number for each of {arity} entries, not {len(found)}")
    return found.tolist()


class PermutedMap(Map):
    """Entry k is entry `permutation[k]` of `map_`. Entries may also be left out or repeated."""

    def __init__(self, map_: Map, permutation: ArrayLike, name: str | None = None) -> None:
        arity = instance(map_, Map, "the map").arity
        listed = index_list(permutation, "the permutation")
        entries = [whole(entry, "an entry of the permutation", 0, arity) for entry in listed]
        handle = new_map(lib.mirrored_map_create_selection, map_._handle, len(entries), entries)
        self._start(handle, map_.iterset, map_.toset, len(entries), name, map_)


class ComposedMap(Map):
    """The last map, then the one before it, and so on: `ComposedMap(cell_nodes, facet_cells)`.

    Its arity is the product of theirs, and its values follow later writes to theirs.
    """

    def __init__(self, *maps: Map, name: str | None = None) -> None:
        if len(maps) < 2:
            raise ValueError(f"a ComposedMap needs two or more maps, not {len(maps)}")
        first, *rest = (instance(each, Map, "each map") for each in reversed(maps))
        handle, arity = first._handle, first.arity
        for following in rest:
            handle = new_map(lib.mirrored_map_create_composition, handle, following._handle)
            arity *= following.arity
        self._start(handle, first.iterset, maps[0].toset, arity, name, maps)


class MixedMap(tuple[Map, ...]):
    """A map into each part of a mixed space, in the order that the kernel has their values.

    The maps may go round the parts several times, as for the two sides of an interior facet.
    """

    def __new__(cls, maps: Iterable[Map]) -> MixedMap:
        made = super().__new__(cls, (instance(each, Map, "each map") for each in maps))
        if not made:
            raise ValueError("a MixedMap needs at least one map")
        return made


def into_parts(maps: object, parts: int, what: str) -> list[tuple[int, Map]]:
    """Each map of a Map or a MixedMap, after the number of the part that it goes into."""
    mixed = maps if isinstance(maps, MixedMap) else MixedMap([instance(maps, Map, what)])
    if len(mixed) % parts:
        raise ValueError(f"{what} must be a MixedMap into each of {parts} parts, not {len(mixed)}")
    return [(number % parts, each) for number, each in enumerate(mixed)]
