"""What Dats, Mats and parloop do only on several ranks. Run it on three."""

import gc

import numpy as np
import pytest
from chain import GHOSTS, NODES, OWNED, comm, edge_map, node_set
from numpy.testing import assert_array_equal

import mirrored as mr
from mirrored import INC, MAX, Dat, Kernel, Mat, Sparsity, parloop

pytestmark = pytest.mark.parametrize("device", ["debug"])  # it turns a mismatch into an error
COUNT = Kernel("void count(double *n) { n[0] += 1; n[1] += 1; }", "count")
ONES = Kernel("void ones(double *a) { for (int i = 0; i < 4; i++) a[i] = 1; }", "ones")
DEGREES = np.array([1, *[2] * (NODES - 2), 1])
MATRIX = np.diag(DEGREES) + np.eye(NODES, k=1) + np.eye(NODES, k=-1)


@pytest.fixture
def collect_on_one_rank():
    gc.disable()
    yield lambda: comm.rank == 0 and gc.collect()
    gc.enable()


def as_garbage(thing):
    thing.cycle = thing


def test_a_new_dat_on_an_array_does_not_depend_on_the_collector(context, collect_on_one_rank):
    nodes = node_set()
    array = mr.asarray(np.array([*OWNED, *-GHOSTS], float))
    for following in nodes, nodes, node_set():
        dat = Dat(following, array)
        assert not dat.halo_valid
        assert_array_equal(dat.data_ro_with_halos, [*OWNED, *GHOSTS])
        assert dat.halo_valid
        as_garbage(dat)
        del dat
        collect_on_one_rank()


def test_parloop_does_not_depend_on_the_collector(context, collect_on_one_rank):
    nodes = node_set()
    edges, ends = edge_map(nodes)
    for given in ends, ends, None, None:
        path, degrees = given or mr.PermutedMap(ends, [1, 0]), Dat(nodes)
        parloop(COUNT, edges, degrees(INC, path))
        assert_array_equal(degrees.data_ro, DEGREES[OWNED])
        as_garbage(degrees)
        as_garbage(path)
        del degrees, path
        collect_on_one_rank()


def test_loops_share_one_exchange_under_a_frozen_halo(context):
    nodes = node_set()
    edges, ends = edge_map(nodes)
    degrees = mr.MixedDat([nodes])
    before = context.counters()["halo_exchanges"]
    with degrees.frozen_halo(INC):
        for _ in range(3):
            parloop(COUNT, edges, degrees(INC, ends))
    assert context.counters()["halo_exchanges"] == before + 1
    assert degrees.inner(degrees) == 9 * DEGREES @ DEGREES
    assert degrees.norm == pytest.approx(3 * np.linalg.norm(DEGREES))


def test_ghosts_are_written_and_combined(context):
    dat = Dat(node_set(), OWNED)
    dat.data_with_halos[len(OWNED) :] = 100
    dat.combine_ghosts(MAX)
    shared = np.concatenate(comm.allgather(GHOSTS))
    assert_array_equal(dat.data_ro, np.where(np.isin(OWNED, shared), 100, OWNED))

    dat.allow_uneven_writes()
    dat.update_ghosts()
    if comm.rank == comm.size - 1:
        dat.data = -1
    assert_array_equal(dat.data_ro_with_halos[len(OWNED) :], [-1] * len(GHOSTS))


def test_a_mask_that_changes_on_one_rank_changes_on_all(context):
    nodes = node_set()
    edges, ends = edge_map(nodes)
    sparsity = Sparsity(nodes, ends)
    for node in 0, 1, comm.bcast(len(OWNED)):  # the last is a ghost of the first rank
        a, mask = Mat(sparsity), np.flatnonzero(node == OWNED)
        parloop(ONES, edges, a(INC, ends, mask_rows=mask, mask_columns=mask))
        kept = np.arange(NODES) != node
        assert_array_equal(a.values, (MATRIX * np.outer(kept, kept))[OWNED])
    product = a @ Dat(nodes, np.ones(len(OWNED)))
    assert_array_equal(product.data_ro, (kept * (MATRIX @ kept))[OWNED])


def test_bad_rows_on_one_rank_are_refused_on_all(context):
    nodes = node_set()
    edges, ends = edge_map(nodes)
    a, rows = Mat(Sparsity(nodes, ends)), [] if comm.rank else [0.5]
    error, words = (ValueError, "another rank") if comm.rank else (TypeError, "float64")
    with pytest.raises(error, match=words):
        a.zero_rows(rows)
    with pytest.raises(error, match=words):
        parloop(ONES, edges, a(INC, ends, mask_rows=rows))
    parloop(ONES, edges, a(INC, ends, mask_rows=[]))
    assert_array_equal(a.values, MATRIX[OWNED])


def test_a_bad_vector_on_one_rank_is_refused_on_all(context):
    nodes = node_set()
    a = Mat(Sparsity(nodes, edge_map(nodes)[1]))
    with pytest.raises(ValueError, match="rank 0" if comm.rank else "shape"):
        a @ np.ones(len(OWNED) if comm.rank else 1)
