"""Communicators of mpi4py and petsc4py, and failing on all of their ranks together."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _errors
from ._companions import mpi_glue
from ._native import ffi, text

_TEXT_BYTES = 1024


class Ranks:
    """A communicator that is safe to use: MPI would end the process for one that is not."""

    glue: Any
    handle: int

    def __init__(self, comm: Any) -> None:
        mpi, petsc = sys.modules.get("mpi4py.MPI"), sys.modules.get("petsc4py.PETSc")
        if mpi and isinstance(comm, mpi.Comm):
            self.glue = mpi_glue(mpi)
            _check_running("MPI", mpi.Is_initialized(), mpi.Is_finalized())
            _check_not_null(comm)
            if comm.Is_inter():
                raise _errors.ArgumentError("comm is an intercommunicator")
            self.handle = comm.py2f()
        elif petsc and isinstance(comm, petsc.Comm):
            self.glue = mpi_glue(petsc)
            check_petsc(petsc)
            _check_not_null(comm)
            self.handle = comm.fortran
        else:
            raise TypeError(f"comm must be a communicator of mpi4py or petsc4py, not {comm!r}")

    @contextmanager
    def together(self) -> Iterator[None]:
        """Collective. If the block, which must not communicate, fails on a rank, it does on all."""
        try:
            yield
        except Exception as error:
            self._first_text(f"{type(error).__name__}: {error}")
            raise
        rank, failure = self._first_text("")
        if failure:
            kind, _, reason = failure.partition(": ")
            raise getattr(_errors, kind, _errors.ArgumentError)(f"rank {rank}: {reason}")

    def first_with(self, condition: bool) -> int | None:
        """Collective. The lowest rank on which the condition holds."""
        rank, found = self._first_text("yes" if condition else "")
        return rank if found else None

    def _first_text(self, own: str) -> tuple[int, str]:
        shared = ffi.new(f"char[{_TEXT_BYTES}]", own.encode(errors="replace")[: _TEXT_BYTES - 1])
        rank = ffi.new("int *")
        code = self.glue.share_first_text(self.handle, shared, _TEXT_BYTES, rank)
        if code:
            raise _errors.CommunicationError(f"the ranks could not agree: MPI gave error {code}")
        return rank[0], text(shared)


def check_petsc(petsc: Any) -> None:
    """Raises unless PETSc can be called. petsc is petsc4py.PETSc."""
    _check_running("PETSc", petsc.Sys.isInitialized(), petsc.Sys.isFinalized())
    if mpi := sys.modules.get("mpi4py.MPI"):
        _check_running("MPI", True, mpi.Is_finalized())


def _check_running(library: str, has_started: bool, has_ended: bool) -> None:
    if has_ended:
        raise _errors.UnavailableError(f"{library} has been finalised")
    if not has_started:
        raise _errors.UnavailableError(f"{library} has not been initialised")


def _check_not_null(comm: Any) -> None:
    if not comm:
        raise _errors.ArgumentError("comm is COMM_NULL, or has been freed")
