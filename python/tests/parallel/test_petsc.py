"""petsc4py's Vecs, Mats and solvers on our data. Run it on three ranks."""

import gc

import numpy as np
import pytest
from chain import NODES, OWNED, comm, edge_map, node_set
from numpy.testing import assert_allclose, assert_array_equal
from petsc4py import PETSc

import mirrored
from mirrored import INC, READ, RW, WRITE, Dat, Kernel, Mat, MixedDat, Parloop, Set, Sparsity
from mirrored.petsc import as_dat, as_mat, as_vec

on_debug = pytest.mark.parametrize("device", ["debug"])
ALL = np.arange(NODES, dtype=float)
MINE = ALL[OWNED]

# Each edge adds [[3, -1], [-1, 3]].
DENSE = 6 * np.eye(NODES) - np.eye(NODES, k=1) - np.eye(NODES, k=-1)
DENSE[0, 0] = DENSE[-1, -1] = 3
ACTION = Kernel(
    "void act(double *y, const double *x) { y[0] += 3 * x[0] - x[1]; y[1] += 3 * x[1] - x[0]; }",
    "act",
)
DIAGONAL = Kernel("void diagonal(double *d) { d[0] += 3; d[1] += 3; }", "diagonal")
ELEMENT = Kernel("void element(double *a) { a[0] = a[3] = 3; a[1] = a[2] = -1; }", "element")


def matrix_free(nodes):
    edges, ends = edge_map(nodes)
    action = Parloop(ACTION, edges, Dat(nodes)(INC, ends), Dat(nodes)(READ, ends))
    diagonal = Parloop(DIAGONAL, edges, Dat(nodes)(INC, ends))
    return as_mat(action, input=1, output=0, diagonal=(diagonal, 0))


def assembled(nodes):
    edges, ends = edge_map(nodes)
    mat = Mat(Sparsity(nodes, ends))
    mirrored.parloop(ELEMENT, edges, mat(INC, ends))
    return as_mat(mat)


def solver(mat, preconditioner):
    ksp = PETSc.KSP().create()
    ksp.setOperators(mat)
    ksp.setType("cg")
    ksp.getPC().setType(preconditioner)
    ksp.setTolerances(rtol=1e-12)
    return ksp


def test_a_solve_stays_on_the_device(context, copies):
    nodes = node_set()
    x = Dat(nodes)
    ksp, vecs = solver(matrix_free(nodes), "none"), [as_vec(Dat(nodes, MINE)), as_vec(x)]
    ksp.solve(*vecs)
    with mirrored.forbid_copies():
        ksp.solve(*vecs)
    assert ksp.getConvergedReason() > 0
    copies.take()
    assert_allclose(x.data_ro, np.linalg.solve(DENSE, ALL)[OWNED], atol=1e-10)
    copies.expect(to_host=MINE.nbytes)


@on_debug
@pytest.mark.parametrize("make", [matrix_free, assembled])
def test_each_kind_of_mat_with_jacobi(context, make):
    mat = make(node_set())
    gc.collect()
    assert isinstance(mat, PETSc.Mat) and mat.getRefCount() == 1
    assert_array_equal(mat.getDiagonal().getArray(readonly=True), DENSE.diagonal()[OWNED])
    x, b = mat.createVecs()
    b.setArray(MINE)
    solver(mat, "jacobi").solve(b, x)
    assert x.getType() == "mirrored"
    assert_allclose(x.getArray(readonly=True), np.linalg.solve(DENSE, ALL)[OWNED], atol=1e-10)


@on_debug
def test_a_vec_shares_a_dat_and_sees_our_writes(context, copies):
    dat = Dat(node_set() ** 2, np.column_stack([MINE, MINE]), name="u")
    vec = as_vec(dat)
    copies.expect()
    assert isinstance(vec, PETSc.Vec) and vec.getRefCount() == 1
    assert (vec.getSize(), vec.getBlockSize(), vec.getName()) == (2 * NODES, 2, "u")
    norm = 2**0.5 * np.linalg.norm(ALL)
    assert vec.norm() == pytest.approx(norm)
    dat *= 2
    assert vec.norm() == pytest.approx(2 * norm)
    with dat.array.read_write() as host:
        host *= 2
    assert vec.norm() == pytest.approx(4 * norm)
    vec.set(7)
    assert_array_equal(dat.data_ro_with_halos, 7)


@on_debug
def test_a_nest_sees_our_writes(context):
    parts = MixedDat([Dat(node_set(), MINE), Dat(node_set(), MINE)])
    for given in parts, list(parts):
        nest = as_vec(given)
        before = nest.norm()
        parts[1].data *= 3
        assert nest.norm() == pytest.approx(np.hypot(parts[0].norm, parts[1].norm)) != before


@on_debug
@pytest.mark.parametrize("ranks", [None, comm, PETSc.COMM_WORLD], ids=["self", "mpi", "petsc"])
def test_a_vec_shares_an_array(context, copies, ranks):
    array = mirrored.asarray(np.arange(4.0))
    vec = as_vec(array[1:], comm=ranks)
    assert vec.getSize() == (3 * comm.size if ranks else 3)
    vec.scale(2)
    copies.expect(to_device=24)
    assert_array_equal(array, [0, 2, 4, 6])


@on_debug
def test_the_dat_of_our_own_vec_is_no_copy(context, copies):
    nodes = node_set()
    vec = as_vec(Dat(nodes)).duplicate()
    vec.set(1)
    assert vec.norm(PETSc.NormType.N1) == NODES
    copies.take()
    with as_dat(vec, nodes, RW) as dat:
        dat *= 3
    copies.expect()
    assert vec.norm(PETSc.NormType.N1) == 3 * NODES and vec.getRefCount() == 1


@on_debug
@pytest.mark.parametrize("is_distributed", [True, False])
def test_a_standard_vec_is_up_to_date_after_the_block(context, copies, is_distributed):
    nodes = node_set() if is_distributed else Set(len(OWNED))
    vec = PETSc.Vec().createMPI((2 * len(OWNED), None), bsize=2)
    vec.set(1)
    assert vec.norm(PETSc.NormType.N1) == 2 * NODES
    with pytest.raises(KeyError), as_dat(vec, nodes, RW) as dat:
        assert dat.dim == (2,)
        dat *= 3
        raise KeyError
    copies.expect(to_device=2 * MINE.nbytes, to_host=2 * MINE.nbytes)
    assert vec.norm(PETSc.NormType.N1) == 6 * NODES
    with as_dat(vec, nodes ** (2, 1), WRITE) as dat:
        assert dat.dim == (2, 1)
        dat.data = 5
    assert_array_equal(vec.getArray(), 5)
    with as_dat(vec, nodes, READ) as dat:
        vec.destroy()
        assert_array_equal(dat.data_ro, 5)
    assert_array_equal(dat.data_ro, 5)  # its memory has not gone with the Vec


@on_debug
def test_a_view_kept_past_the_block_keeps_its_memory(context):
    vec = PETSc.Vec().createSeq(1000)
    vec.set(4)
    with pytest.raises(PETSc.Error, match="held"), as_dat(vec, Set(1000), RW) as dat:
        kept = [dat.data_ro]
    vec.destroy()
    PETSc.Vec().createSeq(1000).set(9)
    assert_array_equal(kept[0], 4)


@on_debug
def test_mistakes_become_exceptions(context):
    nodes = node_set()
    edges, ends = edge_map(nodes)
    loop = Parloop(ACTION, edges, Dat(nodes)(INC, ends), Dat(nodes)(READ, ends))
    vec, is_first = as_vec(Dat(nodes)), comm.rank == 0
    uneven = mirrored.zeros(2, np.float32 if is_first else float)
    short = Set(len(OWNED) - is_first)
    for error, words, call in [
        (PETSc.Error, "float32", lambda: as_vec(Dat(nodes, dtype=np.float32))),
        (PETSc.Error, "argument 0", lambda: as_mat(loop, input=0, output=1)),
        (ValueError, "no argument 2", lambda: as_mat(loop, input=2, output=0)),
        (TypeError, "needs input", lambda: as_mat(loop)),
        (TypeError, "a pair", lambda: as_mat(loop, input=1, output=0, diagonal=loop)),
        (TypeError, "not a ndarray", lambda: as_vec(MINE)),
        (TypeError, "only for an Array", lambda: as_vec(Dat(nodes), comm=comm)),
        (ValueError, "COMM_NULL", lambda: as_vec(uneven, comm=PETSc.COMM_NULL)),
        (ValueError, "is of float32", lambda: as_vec(uneven, comm=comm)),
        (ValueError, "the set has 3 rows", lambda: as_dat(vec, short, READ).__enter__()),
        (ValueError, "no type", lambda: as_dat(PETSc.Vec().create(), nodes, READ).__enter__()),
        (ValueError, "destroyed", lambda: as_dat(PETSc.Vec(), nodes, READ).__enter__()),
        (TypeError, "PETSc.Vec", lambda: as_dat(MINE, nodes, READ).__enter__()),
    ]:
        with pytest.raises(error, match=words):
            call()


@on_debug
def test_a_mistake_on_one_rank_raises_on_all(context):
    nodes, is_odd = node_set(), comm.rank == 1
    edges, ends = edge_map(nodes)
    dtype = np.float32 if is_odd else float
    x, uneven, mat = Dat(nodes), Dat(nodes, dtype=dtype), Mat(Sparsity(nodes, ends))
    loop = Parloop(ACTION, edges, Dat(nodes)(INC, ends), x(READ, ends))
    of_floats = Parloop(ACTION, edges, uneven(INC, ends), x(READ, ends))
    diagonal = Parloop(DIAGONAL, edges, Dat(nodes)(INC, ends)), 0
    for words, call in [
        ("float32", lambda: as_vec(uneven)),
        ("float32", lambda: as_vec([x, uneven])),
        ("float32", lambda: as_mat(of_floats, input=1, output=0)),
        ("several Dats", lambda: as_vec([x, None if is_odd else x])),
        ("only for an Array", lambda: as_vec(x, comm=comm if is_odd else None)),
        ("not for a Mat", lambda: as_mat(mat, input=0 if is_odd else None)),
        ("no argument 2", lambda: as_mat(loop, input=1 + is_odd, output=0)),
        ("2 of 3", lambda: as_mat(loop, input=1, output=0, diagonal=None if is_odd else diagonal)),
    ]:
        words += "" if is_odd else "|another rank gave bad"
        with pytest.raises((PETSc.Error, TypeError, ValueError), match=words):
            call()
    assert as_vec(x).getSize() == NODES
