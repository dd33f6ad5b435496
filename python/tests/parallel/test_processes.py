"""Whole processes: starting and ending MPI and PETSc, and finding the wrong ones. Run it alone."""

import glob
import os
import subprocess
import sys
import textwrap

import pytest

START = """
import contextlib, sys
import mirrored

@contextlib.contextmanager
def refused(words):
    try:
        yield
    except mirrored.UnavailableError as error:
        assert words in str(error), error
    else:
        sys.exit(f"not refused: {words}")
"""


def run(code, launcher=(), **variables):
    command = [*launcher, sys.executable, "-c", START + textwrap.dedent(code)]
    environment = {**os.environ, "MIRRORED_DEVICE": "debug", **variables}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr


def test_before_and_after_mpi():
    run("""
        import mpi4py
        mpi4py.rc.initialize = False
        from mpi4py import MPI
        with refused("MPI has not been initialised"):
            mirrored.Set(1, comm=MPI.COMM_WORLD)
        MPI.Init()
        dat = mirrored.Dat(mirrored.Set(1, comm=MPI.COMM_WORLD, owners=([0], [0])), [5.0])
        MPI.Finalize()
        with refused("MPI has been finalised"):
            mirrored.Set(1, comm=MPI.COMM_WORLD)
        with refused("finalised"):
            dat.update_ghosts()
        assert dat.data_ro == [5]
    """)


@pytest.mark.parametrize("first", ["from mpi4py import MPI", "from petsc4py import PETSc"])
def test_objects_may_outlive_petsc_and_mpi(first):
    code = f"""
        import atexit

        @atexit.register  # the first to be registered runs last
        def late():
            dat.data = 2
            block.__exit__(None, None, None)

        {first}
        from petsc4py import PETSc
        from mirrored.petsc import as_dat, as_vec
        rank = PETSc.COMM_WORLD.rank
        nodes = mirrored.Set(1, comm=PETSc.COMM_WORLD, owners=([1 - rank], [0]))
        dat = mirrored.Dat(nodes, [1.0])
        dat.update_ghosts()
        cycle = [as_vec(dat), as_vec([dat, dat]), as_vec(dat).duplicate()]
        cycle.append(cycle)
        block = as_dat(cycle[2], nodes, mirrored.READ)
        block.__enter__()
        if "mpi4py" in "{first}":
            PETSc._finalize()
            with refused("PETSc has been finalised"):
                as_vec(dat)
    """
    run(code, ["mpiexec", "-n", "2"])


def test_a_missing_or_unsuitable_companion_says_what_to_do():
    run("""
        import numpy
        from mpi4py import MPI
        from petsc4py import PETSc
        from mirrored.petsc import as_vec
        sys.modules["mirrored._mpi_glue"] = sys.modules["mirrored._petsc_glue"] = None
        with refused("built without MPI. Build mirrored from its source"):
            mirrored.Set(1, comm=MPI.COMM_WORLD)
        with refused("-Dpetsc=enabled"):
            as_vec(mirrored.zeros(1))

        del sys.modules["mirrored._mpi_glue"], sys.modules["mirrored._petsc_glue"]
        PETSc.IntType = numpy.int64  # as in another build that has the same file name
        with refused("64-bit indices, but mirrored was built for"):
            as_vec(mirrored.zeros(1))
    """)


def test_another_mpi_is_noticed(tmp_path):
    run(f"""
        import shutil, mpi4py
        mpi4py.rc.initialize = False
        from mpi4py import MPI
        loaded = next(line.split()[-1] for line in open("/proc/self/maps") if "/libmpi.so" in line)
        MPI.__file__ = shutil.copy(loaded, {str(tmp_path / "libother.so")!r})
        with refused("libother.so, but mirrored was built with " + loaded):
            mirrored.Set(1, comm=MPI.COMM_WORLD)
    """)


def test_another_petsc_is_noticed():
    (complex_petsc,) = glob.glob("/usr/lib/petscdir/petsc3*/*-complex")
    code = """
        from mirrored.petsc import as_vec
        with refused("libpetsc_complex"):
            as_vec(mirrored.zeros(1))
    """
    run(code, PETSC_DIR=complex_petsc)
