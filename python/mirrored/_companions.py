"""Loading the optional MPI and PETSc parts, once it is sure that they suit the user's packages."""

import ctypes
import functools
import importlib
import importlib.util
import os
from types import ModuleType
from typing import Any

import numpy as np

from ._errors import UnavailableError
from ._native import dtype_of

_REMEDIES = {
    "MPI": "with that MPI's mpicc first on the PATH",
    "PETSc": "with $PETSC_DIR/$PETSC_ARCH/lib/pkgconfig in PKG_CONFIG_PATH",
}


def _refuse(library: str, reason: str) -> UnavailableError:
    return UnavailableError(
        f"{reason}. Build mirrored from its source for the {library} that {library.lower()}4py "
        f"uses, {_REMEDIES[library]}: pip install --force-reinstall --no-deps --no-cache-dir "
        f"-Csetup-args=-D{library.lower()}=enabled SOURCE"
    )


def _load(library: str) -> ModuleType:
    name = f"{__package__}._{library.lower()}_glue"
    if importlib.util.find_spec(name) is None:
        raise _refuse(library, f"this mirrored was built without {library}")
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise _refuse(library, f"mirrored's {library} part does not load ({error})") from error


class _Place(ctypes.Structure):  # Dl_info
    _fields_ = [("file", ctypes.c_char_p), ("others", ctypes.c_void_p * 3)]


def _provider(module: ModuleType, symbol: str) -> str | None:
    """The file that has the symbol, among those that an extension module is linked with."""
    function = getattr(ctypes.CDLL(module.__file__), symbol, None)
    place = _Place()
    if function is None or not ctypes.CDLL(None).dladdr(function, ctypes.byref(place)):
        return None
    return os.path.realpath(os.fsdecode(place.file))


def _check_same(library: str, symbol: str, theirs: ModuleType, ours: ModuleType) -> None:
    """One library's handles mean nothing to another, nor even to a second copy of itself."""
    used, needed = _provider(theirs, symbol), _provider(ours, symbol)
    if used and needed and used != needed:
        package = theirs.__name__.partition(".")[0]
        raise _refuse(library, f"{package} uses {used}, but mirrored was built with {needed}")


@functools.cache
def mpi_glue(user: ModuleType) -> Any:
    """The `lib` of mpi_glue.h, for the communicators of user: mpi4py.MPI or petsc4py.PETSc."""
    glue = _load("MPI")
    _check_same("MPI", "PMPI_Comm_size", user, glue)
    return glue.lib


def _describe(version: tuple[int, ...], scalar: np.dtype[Any], index_bytes: int) -> str:
    return f"PETSc {version[0]}.{version[1]} with {scalar} and {8 * index_bytes}-bit indices"


@functools.cache
def petsc_glue(petsc: ModuleType) -> Any:
    """The `lib` of petsc_glue.h, for petsc4py.PETSc."""
    glue = _load("PETSc")
    _check_same("PETSc", "VecCreate", petsc, glue)

    # Two builds of PETSc may have one name, and then the loader gives both sides the first.
    build = glue.lib.petsc_build()
    needed = _describe((build.major, build.minor), dtype_of(build.scalar), build.index_bytes)
    used = _describe(
        petsc.Sys.getVersion(), np.dtype(petsc.ScalarType), np.dtype(petsc.IntType).itemsize
    )
    if used != needed:
        raise _refuse("PETSc", f"petsc4py uses {used}, but mirrored was built for {needed}")
    return glue.lib
