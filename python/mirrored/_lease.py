"""NumPy views of an array's host side, which hold its pointer for as long as any of them exists.

The pointer belongs to a lease, the lease to one root ndarray, and NumPy makes that root the base of
every view. So memory cannot go, and a write cannot be missed, while anything can reach it.

The variable of a `with` statement outlives its block, and would hold the pointer. So the end of the
block closes each view that only the variables of the block's own function refer to. Anything else
that refers to a view, such as a memoryview, may have taken its address, so that view stays open.
"""

from __future__ import annotations

import inspect
import sys
import weakref
from collections.abc import Container, Iterator
from types import FrameType, TracebackType
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._native import Handle, check, dtype_of, ffi, lib


class _NoValue:
    """What a closed view holds, for the few of NumPy's calls that accept any type."""

    def _refuse(self, *_: object) -> NoReturn:
        raise ValueError("this NumPy view was closed at the end of its with block; keep a copy()")

    __bool__ = __float__ = __complex__ = __index__ = __eq__ = __ne__ = __reduce__ = _refuse

    def __repr__(self) -> str:
        return "<no value>"


# No arithmetic or index accepts a record with no axes, and NumPy's messages quote its field's name.
_RECORD = np.dtype([("closed at the end of its with block", object)])
_CLOSED: Any = np.array((_NoValue(),), _RECORD).__reduce__()[2]


class _Lease:
    """A held host pointer. It exports no buffer, so NumPy will not make a view of it writable."""

    def __init__(self, array: Handle, access: int) -> None:
        pointer = ffi.new("MirroredPointer *")
        check(lib.mirrored_array_acquire(array, lib.MIRRORED_HOST, access, pointer))
        self._pointer = ffi.gc(pointer, lib.mirrored_pointer_release)
        self._array = array  # a borrow cannot end while a pointer is held
        self._read_only = access == lib.MIRRORED_READ

    @property
    def __array_interface__(self) -> dict[str, object]:
        # NumPy takes a null address, which an empty array may have, for no address.
        address = self._pointer.read or self._pointer
        extents = lib.mirrored_array_shape(self._array)
        return {
            "version": 3,
            "shape": tuple(extents[i] for i in range(lib.mirrored_array_ndim(self._array))),
            "typestr": dtype_of(lib.mirrored_array_type(self._array)).str,
            "data": (int(ffi.cast("uintptr_t", address)), self._read_only),
        }

    def __del__(self) -> None:
        self._pointer = None  # before the array


def host_view(array: Handle, access: int) -> NDArray[Any]:
    """A view of a MirroredArray's host side. The pointer is held until all its views are gone."""
    return np.asarray(_Lease(array, access))[...]


def _named_views(frame: FrameType, root: object, seen: set[int]) -> list[NDArray[Any]]:
    """The views of root in a frame's variables, once for each variable."""

    def views(namespace: Any, names: Container[str]) -> list[NDArray[Any]]:
        return [
            value
            for name, value in list(namespace.items())
            if type(value) is np.ndarray and value.base is root and name in names
        ]

    code, variables = frame.f_code, frame.f_locals
    found = []
    if code.co_flags & inspect.CO_OPTIMIZED:
        found = views(variables, code.co_varnames + code.co_cellvars)  # not free ones, of others
        # Before 3.13 the dict is a copy, which would keep every value alive. Python refills it on
        # demand, so it is emptied, unless a debugger or a caller of locals() has it too.
        if type(variables) is dict and sys.getrefcount(variables) <= 3:
            for name in code.co_varnames + code.co_cellvars + code.co_freevars:
                variables.pop(name, None)
    if type(variables) is dict and id(variables) not in seen:
        seen.add(id(variables))
        found += views(variables, variables)
    return found


def _close_if_only_named(named: list[NDArray[Any]]) -> None:
    """Closes each view that nothing refers to but this list, and a variable for each entry."""
    views = {id(view): view for view in named if view.base is not None}
    entries = [id(view) for view in named]
    views[0] = np.empty(0)  # shows how many references the counting itself takes
    counts = {key: sys.getrefcount(views[key]) for key in views}
    for key, view in views.items():
        if key and counts[key] - counts[0] == 2 * entries.count(key):
            view.__setstate__(_CLOSED)
            view.flags.writeable = False


def _passes_on(frame: FrameType) -> bool:
    """Whether the frame may be another context manager's, with the user's block in its caller."""
    code = frame.f_code
    return (
        bool(code.co_flags & (inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR))
        or code.co_name in ("__exit__", "__aexit__")
        or frame.f_globals.get("__name__") == "contextlib"
    )


def _frames(frame: FrameType | None, traceback: TracebackType | None) -> Iterator[FrameType]:
    """Those that an exception has left, which it keeps alive, and then the block's; each once.

    Its callers are left alone. One may be stopped in a debugger, which writes `f_locals` back.
    """
    left = []
    while traceback is not None:
        left.append(traceback.tb_frame)
        traceback = traceback.tb_next
    yield from dict.fromkeys(left)
    while frame is not None:
        if frame not in left:
            yield frame
        frame = frame.f_back if _passes_on(frame) else None


class HostAccess:
    """The context manager that `read`, `write` and `read_write` return."""

    def __init__(self, array: Handle, access: int) -> None:
        self._array = array
        self._access = access
        self._roots: list[weakref.ref[Any]] = []

    def __enter__(self) -> NDArray[Any]:
        view = host_view(self._array, self._access)
        self._roots.append(weakref.ref(view.base))
        return view

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        root = self._roots.pop()
        named: list[NDArray[Any]] = []
        seen: set[int] = set()
        for frame in _frames(sys._getframe().f_back, traceback):
            if root() is None:
                break
            named += _named_views(frame, root(), seen)
            _close_if_only_named(named)
