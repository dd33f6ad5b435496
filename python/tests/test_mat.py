"""Sparsity and Mat, against dense NumPy."""

import copy
import gc

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg

import mirrored as mr
from mirrored import INC, READ, Dat, Kernel, Map, Mat, MixedDat, Set, Sparsity, parloop

on_debug = pytest.mark.parametrize("device", ["debug"])
ENDS = np.array([[0, 1], [1, 2], [2, 3], [3, 1]])
WEIGHTS = np.array([1.0, 2, 3, 5])
SOURCE = """void block(double *a, double w) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) a[N * i + j] = w * (i == j ? 9 : i - 2 * j);
}"""


def block(n):
    return Kernel(SOURCE, "block", defines={"N": n})


def dense(lines, size, weights=WEIGHTS):
    """lines has the rows of each element."""
    i, j = np.indices((len(lines[0]),) * 2)
    result = np.zeros((size, size))
    for rows, weight in zip(lines, weights, strict=True):
        result[np.ix_(rows, rows)] += weight * np.where(i == j, 9, i - 2 * j)
    return result


class Graph:
    def __init__(self):
        self.nodes, self.edges = Set(4), Set(4)
        self.ends = Map(self.edges, self.nodes, 2, ENDS)
        self.weights = Dat(self.edges, WEIGHTS)
        self.sparsity = Sparsity(self.nodes, self.ends)

    def assemble(self, mat=None, **masks):
        mat = mat or Mat(self.sparsity)
        with mat.assembly():
            parloop(block(2), self.edges, mat(INC, self.ends, **masks), self.weights(READ))
        return mat


def test_assembling_another_matrix_and_multiplying_copy_only_the_vectors(context, copies):
    graph = Graph()
    graph.assemble(mask_rows=[2]) @ Dat(graph.nodes)
    before = context.counters()
    copies.take()

    a = graph.assemble(mask_rows=graph.nodes(2))
    copies.expect()
    for name in "kernel_builds", "plan_builds":
        assert context.counters()[name] == before[name]
    expected = dense(ENDS, 4) * [[1], [1], [0], [1]]
    a @ Dat(graph.nodes)  # a matrix plans its own products
    copies.take()
    y = a @ Dat(graph.nodes, WEIGHTS)
    copies.expect(to_device=32)
    assert (y.data_ro == expected @ WEIGHTS).all()
    copies.expect(to_host=32)
    assert (a.values == expected).all()
    copies.expect(to_host=8 * a.to_scipy().nnz)


@on_debug
def test_masks_of_one_call_do_not_reach_the_next(context):
    graph, expected = Graph(), dense(ENDS, 4)
    keep = np.array([1, 0, 1, 1])
    assert (graph.assemble(mask_rows=[1]).values == expected * keep[:, None]).all()
    assert (graph.assemble(mask_columns=[1]).values == expected * keep).all()
    assert (graph.assemble(mask_rows=[]).values == expected).all()
    assert (graph.assemble().values == expected).all()


@on_debug
def test_a_prepared_loop_takes_other_masks_and_matrices(context):
    graph = Graph()
    a, b = Mat(graph.sparsity), Mat(graph.sparsity)
    path = graph.ends, graph.ends
    loop = mr.Parloop(block(2), graph.edges, a(INC, path, mask_rows=[0]), graph.weights(READ))
    loop()
    a.zero()
    loop()
    loop.mask(0, columns=[3])
    loop.bind(0, b)
    loop()
    assert (a.values == dense(ENDS, 4) * [[0], [1], [1], [1]]).all()
    assert (b.values == dense(ENDS, 4) * [1, 1, 1, 0]).all()


@on_debug
def test_parloop_keeps_no_matrix_alive(context):
    graph = Graph()
    gc.collect()
    start = context.counters()["device_bytes_used"]
    a = graph.assemble()
    used = context.counters()["device_bytes_used"]
    del a
    assert start < context.counters()["device_bytes_used"] < used
    del graph.sparsity
    assert not graph.edges._loops


@on_debug
def test_dirichlet_rows_and_the_diagonal(context):
    graph, expected = Graph(), dense(ENDS, 4)
    a, b = graph.assemble(), Dat(graph.nodes, np.ones(4))
    assert (a.diagonal().data_ro == expected.diagonal()).all()
    a.zero_rows_and_columns(graph.nodes(1), 2, WEIGHTS, b)
    assert (b.data_ro == np.where(np.arange(4) == 1, 4, 1 - 2 * expected[:, 1])).all()
    a.zero_rows([3], 7)
    a.set_diagonal(WEIGHTS, INC)
    expected[1, :] = expected[:, 1] = expected[3, :] = 0
    assert (a.values == expected + np.diag(WEIGHTS + [0, 2, 0, 7])).all()


@on_debug
def test_a_mixed_matrix_and_its_vectors(context):
    graph = Graph()
    edges, nodes = graph.edges, graph.nodes
    space = mr.MixedDataSet([nodes**2, edges])
    path = mr.MixedMap([graph.ends, Map(edges, edges, 1, range(4))])
    a = Mat(Sparsity(space, path))
    parloop(block(5), edges, a(INC, path), graph.weights(READ))
    lines = [[2 * p, 2 * p + 1, 2 * q, 2 * q + 1, 8 + e] for e, (p, q) in enumerate(ENDS)]
    expected = dense(lines, 12)
    assert a.shape == (12, 12) and (a.values == expected).all()

    def flat(mixed):
        return np.concatenate([part.ravel() for part in mixed.data_ro])

    x, b = MixedDat([Dat(nodes**2, np.arange(8.0)), graph.weights]), MixedDat(space)
    assert (flat(a.diagonal()) == expected.diagonal()).all()
    a.mult(x, b)
    assert (flat(b) == flat(a @ x)).all() and (flat(b) == expected @ flat(x)).all()
    a.zero_rows(nodes(1), 1, x, b)
    a.zero_rows(edges(3), 1, x, b)
    expected[[2, 3, 11]] = np.eye(12)[[2, 3, 11]]
    assert (a.values == expected).all() and (flat(b) == expected @ flat(x)).all()

    blocks = Mat(Sparsity((space, space), {(0, 1): [(path[0], path[1], None)]})).to_scipy()
    assert (blocks[:8, 8:].nnz, blocks[8:, :8].nnz) == (16, 0)


@on_debug
def test_a_sparsity_has_the_regions_that_it_is_given(context):
    cells, nodes = mr.ExtrudedSet(Set(1), 5), Set(4)
    own = Map(cells, nodes, 1, [0], offset=[1])
    regions = [(own, own), (own, own, (mr.ON_INTERIOR_FACETS,))]
    assert [Mat(Sparsity(nodes, regions[:n])).to_scipy().nnz for n in (1, 2)] == [4, 10]


@on_debug
def test_scipy_solves_with_it_and_uploads_it_once(copies):
    expected = dense(ENDS, 4)
    a = Mat.from_scipy(scipy.sparse.coo_matrix(expected.astype(int)))
    assert (a.to_scipy().toarray() == expected).all() and a.dtype == np.float64
    x, failed = scipy.sparse.linalg.gmres(a, WEIGHTS, atol=0)
    assert not failed and x == pytest.approx(np.linalg.solve(expected, WEIGHTS))
    copies.take()
    assert (a @ WEIGHTS == expected @ WEIGHTS).all()
    copies.expect(to_device=32, to_host=32)
    assert (np.asarray(a @ mr.asarray(WEIGHTS)) == expected @ WEIGHTS).all()
    assert (a @ (1j * expected[:, :3]) == 1j * expected @ expected[:, :3]).all()


@on_debug
def test_a_complex_rectangle_as_a_linear_operator(context):
    expected = np.array([[1 + 2j, 0, 3], [0, -1j, 0]])
    operator = scipy.sparse.linalg.aslinearoperator(
        Mat.from_scipy(scipy.sparse.csr_array(expected))
    )
    assert (operator @ np.eye(3) == expected).all()
    assert (operator.H @ np.eye(2) == expected.conj().T).all()


@on_debug
def test_loops_assemble_into_a_structure_from_scipy(context):
    graph = Graph()
    ones = scipy.sparse.csr_array(np.ones((4, 4)))
    a = graph.assemble(Mat.from_scipy(ones, sets=(graph.nodes, graph.nodes)))
    assert (a.values == 1 + dense(ENDS, 4)).all() and ones.sum() == 16
    del a
    assert not graph.edges._loops


REFUSALS = [
    (lambda g, a: Sparsity([g.nodes] * 3, g.ends), ValueError, "one space or a pair"),
    (lambda g, a: Sparsity(g.nodes, None), TypeError, "maps must be a Map"),
    (lambda g, a: Sparsity(g.edges, g.ends), mr.ArgumentError, "set"),
    (lambda g, a: Sparsity(g.nodes, {(0, 1): g.ends}), ValueError, "column of a block"),
    (lambda g, a: Mat(g.nodes), TypeError, "must be of type Sparsity"),
    (lambda g, a: Mat(g.sparsity, int), mr.ArgumentError, "int64"),
    (lambda g, a: Mat.from_scipy(np.eye(2)), TypeError, "SciPy sparse matrix"),
    (lambda g, a: Mat.from_scipy(a.to_scipy(), sets=(Set(3), g.nodes)), ValueError, r"\(3, 4\)"),
    (lambda g, a: a(INC, None), TypeError, "needs a map"),
    (lambda g, a: g.assemble(mask_rows=[0.5]), TypeError, "rows must be integers"),
    (lambda g, a: a @ np.ones(3), ValueError, r"\(4,\), not \(3,\)"),
    (lambda g, a: a @ Dat(g.nodes**2), ValueError, "does not fit the 4 columns"),
    (lambda g, a: a.mult(WEIGHTS, np.ones(4)), TypeError, "not ndarray"),
    (lambda g, a: a.zero_rows([2**32]), mr.ArgumentError, "4294967296"),
    (lambda g, a: a.zero_rows(g.edges(0)), ValueError, "just one part of the rows"),
    (lambda g, a: a.zero_rows([0], x=WEIGHTS), ValueError, "both x and b"),
    (lambda g, a: a.zero_rows([0], "1"), TypeError, "number"),
    (lambda g, a: a.set_diagonal(WEIGHTS, READ), ValueError, "WRITE or INC"),
]


@on_debug
@pytest.mark.parametrize(("make", "error", "message"), REFUSALS)
def test_bad_input_is_refused(context, make, error, message):
    graph = Graph()
    with pytest.raises(error, match=message):
        make(graph, Mat(graph.sparsity))


@on_debug
def test_copies_share_nothing_and_lose_no_write(context):
    assembled, expected = Graph().assemble(), dense(ENDS, 4)
    for mat in assembled, Mat.from_scipy(assembled.to_scipy()):
        for other in copy.copy(mat), copy.deepcopy(mat):
            assert (other.values == expected).all()
            other.zero()
        with pytest.raises(ValueError, match="read-only"):
            mat.values[0, 0] = 1
        assert (mat.values == expected).all()
    with pytest.raises(ValueError, match="too large"):
        _ = Mat.from_scipy(scipy.sparse.csr_array((4000, 4000))).values
