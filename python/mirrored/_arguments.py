"""What a loop passes to its kernel. Calling a Dat, a Global or a Mat makes an argument."""

from __future__ import annotations

import enum
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import DTypeLike

from ._access import Access
from ._maps import Map
from ._mesh_inputs import encoded, instance
from ._native import c_type, check, ffi, lib

if TYPE_CHECKING:
    from ._dats import Dat
    from ._globals import Global


class Bindable(Protocol):
    """A Dat, a Global or a Mat."""

    _handle: Any
    _rebind: Any  # the library's function that binds a loop to this kind of handle

    def _blank(self) -> Any:
        """A handle that can take its place in a loop, and holds no memory while it is not used."""


class Argument:
    """Data or an index, and how a kernel reaches it."""

    #: What it binds to each of the library's arguments that it becomes; None for one with no data.
    _data: Sequence[Bindable | None]
    #: Arguments with equal keys differ only in their data.
    _key: Hashable
    #: The objects whose `id` is in the key.
    _anchors: Sequence[object] = ()

    def _add(self, loop: Any) -> None:
        raise NotImplementedError

    def _mask(self, loop: Any, slot: int, current: Any) -> Any:
        """Gives the loop a matrix's masks, unless it has `current` ones that are the same.

        Returns them, for the next call.
        """


class Index(enum.Enum):
    """An argument that tells the kernel where it is, as an int32. Call it for another type."""

    ELEMENT = lib.MIRRORED_INDEX_ELEMENT  #: on this rank; over a subset or columns, in the base
    LAYER = lib.MIRRORED_INDEX_LAYER  #: of the cell; for a facet between two, the lower one's

    def __call__(self, dtype: DTypeLike) -> Argument:
        return IndexArgument(self, dtype)


#: One for each parameter of a kernel. None is for a pointer that it does not use. The arguments in
#: a list share one flat parameter, in which their values follow each other.
Parameter = Argument | Index | Sequence["Parameter"] | None


def access_number(access: object) -> int:
    """The library's number for an access mode."""
    if not isinstance(access, Access):
        raise TypeError(f"the access must be READ, WRITE, RW, INC, MIN or MAX, not {access!r}")
    return int(access.value)


class DatArgument(Argument):
    def __init__(self, dat: Dat, access: Access, path: Map | None, component: int | None) -> None:
        self._anchors = [] if path is None else [instance(path, Map, "the map")]
        self._dat, self._path, self._component = dat, path, component
        self._access = access_number(access)
        self._data = [dat]
        self._key = "dat", self._access, id(path), component, dat.dtype, dat.cdim

    def _add(self, loop: Any) -> None:
        dat, path = self._dat._handle, self._path._handle if self._path else ffi.NULL
        if self._component is None:
            check(lib.mirrored_parloop_add_dat(loop, dat, path, self._access))
        else:
            component = self._component
            check(lib.mirrored_parloop_add_component(loop, dat, component, path, self._access))


class GlobalArgument(Argument):
    def __init__(self, values: Global, access: Access, places: Global | None) -> None:
        self._access = access_number(access)
        self._globals = [values] if places is None else [values, places]
        self._data = self._globals
        self._key = "global", self._access, *((each.dtype, each.cdim) for each in self._globals)

    def _add(self, loop: Any) -> None:
        handles = [each._handle for each in self._globals]
        add = lib.mirrored_parloop_add_located if handles[1:] else lib.mirrored_parloop_add_global
        check(add(loop, *handles, self._access))


class ConstantArgument(Argument):
    def __init__(self, name: str, values: Global) -> None:
        self._name, self._values = encoded(name, "the name of a constant"), values
        self._data = [values]
        self._key = "constant", name, values.dtype, values.dim

    def _add(self, loop: Any) -> None:
        check(lib.mirrored_parloop_add_constant(loop, self._name, self._values._handle))


class IndexArgument(Argument):
    def __init__(self, index: Index, dtype: DTypeLike) -> None:
        self._index, self._type = index.value, c_type(dtype)
        self._data = [None]
        self._key = "index", self._index, self._type

    def _add(self, loop: Any) -> None:
        check(lib.mirrored_parloop_add_index(loop, self._index, self._type))


class UnusedArgument(Argument):
    _data = (None,)
    _key = "unused"

    def _add(self, loop: Any) -> None:
        check(lib.mirrored_parloop_add_unused(loop))


class JoinedArgument(Argument):
    def __init__(self, parts: Sequence[Argument]) -> None:
        self._parts = parts
        self._data = [data for part in parts for data in part._data]
        self._key = "joined", *(part._key for part in parts)
        self._anchors = [anchor for part in parts for anchor in part._anchors]

    def _add(self, loop: Any) -> None:
        for part in self._parts:
            part._add(loop)
        check(lib.mirrored_parloop_join(loop, len(self._data)))


def as_argument(parameter: object, what: str) -> Argument:
    """The argument for one of a kernel's parameters."""
    if isinstance(parameter, Argument):
        return parameter
    if isinstance(parameter, Index):
        return parameter(np.int32)
    if parameter is None:
        return UnusedArgument()
    if not isinstance(parameter, (list, tuple)):
        found = type(parameter).__name__
        raise TypeError(f"{what} must be an argument such as dat(READ, map), not of type {found}")
    parts = [as_argument(part, f"each part of {what}") for part in parameter]
    if len(parts) > 1:
        return JoinedArgument(parts)
    return parts[0] if parts else UnusedArgument()
