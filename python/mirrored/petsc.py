"""Our data as petsc4py's Vecs and Mats, and its Vecs as Dats. Every call is collective.

This module needs petsc4py, and a mirrored that was built for the same PETSc. What PETSc's side
refuses raises PETSc.Error.
"""

from __future__ import annotations

import ctypes
import importlib
import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np

from ._access import Access
from ._arrays import Array
from ._companions import petsc_glue
from ._dats import Dat
from ._errors import ArgumentError
from ._loops import Parloop
from ._mat import Mat
from ._mixed import MixedDat
from ._native import check, ffi, lib
from ._ranks import Ranks, check_petsc
from ._sets import DataSet, Set

__all__ = ["as_dat", "as_mat", "as_vec"]

PetscVec = Any
PetscMat = Any


class _Petsc:
    """petsc4py and our glue, checked. Importing PETSc initialises it, so that waits for a call."""

    def __init__(self) -> None:
        self.api: Any = importlib.import_module("petsc4py.PETSc")
        self.glue = petsc_glue(self.api)
        check_petsc(self.api)

    def _call(self, name: str, result: Any, parameter: Any, argument: int) -> Any:
        """Calls petsc4py's C interface, with the GIL."""
        capsule, python = self.api.__pyx_capi__[name], ctypes.pythonapi
        address = _GET_POINTER(("PyCapsule_GetPointer", python))(
            capsule, _GET_NAME(("PyCapsule_GetName", python))(capsule)
        )
        return ctypes.PYFUNCTYPE(result, parameter)(address)(argument)

    def check(self, code: int) -> None:
        if code:
            self._call("PyPetscError_Set", ctypes.c_int, ctypes.c_int, code)

    def wrap(self, address: int) -> Any:
        """A Python object with a reference of its own."""
        return self._call("PyPetscObject_New", ctypes.py_object, ctypes.c_void_p, address)

    def make(self, source: object, maker: Any, *arguments: object) -> Any:
        address = ffi.new("uintptr_t *")
        self.check(maker(*arguments, address))
        made = self.wrap(address[0])
        self.check(self.glue.object_release(address[0]))
        made.setAttr("mirrored", source)  # if it borrows its memory, it does while it lives
        return made


_GET_NAME = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)
_GET_POINTER = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)


def as_vec(data: Dat | MixedDat | Sequence[Dat] | Array, *, comm: Any = None) -> PetscVec:
    """A Vec that shares the owned rows of a Dat, or a nest of those, with the ranks of its set.

    An Array is this rank's part of a Vec on comm, which is COMM_SELF by default.
    """
    petsc = _Petsc()
    if isinstance(data, Array):
        ranks = Ranks(petsc.api.COMM_SELF if comm is None else comm)
        with ranks.together():
            scalar = np.dtype(petsc.api.ScalarType)
            if data.dtype != scalar:
                raise ArgumentError(f"the Array is of {data.dtype}, but PETSc's scalar is {scalar}")
        return petsc.make(data, petsc.glue.vec_of_array, ranks.handle, data._handle)

    parts: list[Any] = list(data) if isinstance(data, MixedDat | Sequence) else [data]
    dats = [part for part in parts if isinstance(part, Dat)]
    together: Any = nullcontext()
    if dats:
        together = dats[0].dataset.set._checking_together("arguments for a Vec")
    elif comm is not None:
        together = Ranks(comm).together()
    with together:
        found = type(data).__name__
        if not dats or len(dats) < len(parts):
            raise TypeError(f"expected a Dat, several Dats or an Array, not a {found}")
        if comm is not None:
            raise TypeError(f"comm is only for an Array, not a {found}")
    if isinstance(data, Dat):
        return petsc.make(data, petsc.glue.vec_of_dat, data._handle)
    handles = ffi.new("MirroredDat *[]", [part._handle for part in parts])
    return petsc.make(tuple(parts), petsc.glue.vec_of_dats, len(parts), handles)


@contextmanager
def as_dat(vec: PetscVec, set: Set | DataSet, access: Access) -> Iterator[Dat]:
    """Any Vec as a Dat, until the block ends; leave the Vec alone meanwhile.

    access is what the block does to it: with WRITE, it starts with unspecified values. A Set has
    as many components as the Vec's block size. After the block, do not use the Dat.
    """
    petsc = _Petsc()
    if not isinstance(vec, petsc.api.Vec):
        raise TypeError(f"vec must be a PETSc.Vec, not a {type(vec).__name__}")
    if not vec or vec.getType() is None:
        raise ArgumentError("the Vec has been destroyed, or has no type yet")
    with Ranks(vec.getComm()).together():
        access = Access(access)
        dataset = set if isinstance(set, DataSet) else DataSet(set, max(vec.getBlockSize(), 1))
        if vec.getLocalSize() != dataset.set.size * dataset.cdim:
            raise ArgumentError(
                f"the Vec has {vec.getLocalSize()} entries on this rank, but the set has "
                f"{dataset.set.size} rows of {dataset.cdim}"
            )

    handle = ffi.new("MirroredDat **")
    petsc.check(
        petsc.glue.vec_get_dat(vec.handle, dataset.set._handle, dataset.cdim, access, handle)
    )
    held = petsc.wrap(vec.handle)  # the block may destroy the user's
    _lent.append(held)
    try:
        check(lib.mirrored_dat_retain(handle[0]))
        yield Dat._adopt(handle[0], dataset)
    finally:
        if not petsc.api.Sys.isFinalized():
            petsc.check(petsc.glue.vec_restore_dat(held.handle, handle))
            _lent[:] = [other for other in _lent if other is not held]
            held.destroy()


_lent: list[PetscVec] = []  # one that cannot be restored stays, since a view still uses its memory


def as_mat(
    source: Mat | Parloop,
    *,
    input: int | None = None,
    output: int | None = None,
    diagonal: tuple[Parloop, int] | None = None,
) -> PetscMat:
    """A Mat that multiplies on the active side, by one of ours, which it shares, or by a loop.

    A loop's product binds the argument `input`, a READ Dat, to x, and `output`, an INC or WRITE
    Dat, to a y of zeros. `diagonal` is a loop that gives the Mat's diagonal, and its output.
    """
    petsc = _Petsc()
    if isinstance(source, Mat):
        with source._rows.set._checking_together("arguments for a Mat"):
            if (input, output, diagonal) != (None, None, None):
                raise TypeError("input, output and diagonal are for a Parloop, not for a Mat")
        return petsc.make(source, petsc.glue.mat_of_matrix, source._handle)
    if not isinstance(source, Parloop):
        raise TypeError(f"expected a Parloop or a Mat, not a {type(source).__name__}")
    with source.iterset._checking_together("arguments for a Mat"):
        slots = _slot(source, input, "input"), _slot(source, output, "output")
        if diagonal is not None:
            is_pair = isinstance(diagonal, tuple) and len(diagonal) == 2
            if not is_pair or not isinstance(diagonal[0], Parloop):
                raise TypeError("diagonal must be a pair: a Parloop, and the number of its output")
            loop, slot = diagonal[0], _slot(*diagonal, "the diagonal's output")
    given, ranks = source.iterset._sum([diagonal is not None, 1])
    if not given:
        return petsc.make(source, petsc.glue.mat_of_loop, source._handle, *slots)
    if given < ranks:
        raise ArgumentError(f"only {given} of {ranks} ranks gave a diagonal")
    mat = petsc.make((source, loop), petsc.glue.mat_of_loop, source._handle, *slots)
    petsc.check(petsc.glue.mat_set_diagonal_loop(mat.handle, loop._handle, slot))
    return mat


def _slot(loop: Parloop, argument: int | None, what: str) -> int:
    """The library's number for an argument, which differs once an earlier one has parts."""
    if argument is None:
        raise TypeError(f"a Parloop needs {what}, the number of one of its arguments")
    slots = loop._find(operator.index(argument))
    if len(slots) != 1:
        raise ArgumentError(
            f"{what} must be one Dat, but argument {argument} has {len(slots)} parts"
        )
    return slots[0]
