"""Sets on mpi4py's communicators. Run it on three ranks."""

import numpy as np
import pytest
from chain import GHOSTS, NODES, OWNED, STARTS, comm, edge_map, node_set, owner
from mpi4py import MPI
from numpy.testing import assert_array_equal

import mirrored
from mirrored import INC, Dat, Kernel, Set, parloop

on_debug = pytest.mark.parametrize("device", ["debug"])
LAST = comm.size - 1


def by_neighbours():
    sends = {owner(node - 1): [0] for node in OWNED[:1] if node}
    receives = {owner(node): [len(OWNED)] for node in GHOSTS}
    return Set(len(OWNED), comm=comm, sends=sends or None, receives=receives or None)


@pytest.mark.parametrize("make", [node_set, by_neighbours])
def test_ghosts_mirror_their_owners(context, copies, make):
    nodes = make()
    assert (nodes.size, nodes.total_size) == (len(OWNED), len(OWNED) + len(GHOSTS))
    numbers = Dat(nodes, OWNED.astype(float))
    assert_array_equal(numbers.data_ro_with_halos, [*OWNED, *GHOSTS])

    edges, ends = edge_map(nodes)
    count = Kernel("void count(double *n) { n[0] += 1; n[1] += 1; }", "count")
    degrees = Dat(nodes)
    for _ in range(2):
        copies.take()
        parloop(count, edges, degrees(INC, ends))
    copies.expect(to_device=8 * bool(len(OWNED) and STARTS[comm.rank]), to_host=8 * len(GHOSTS))
    assert_array_equal(degrees.data_ro, np.where((OWNED == 0) | (OWNED == NODES - 1), 2, 4))


@on_debug
def test_a_set_outlives_a_communicator_of_some_ranks(context):
    half = comm.Split(comm.rank % 2, -comm.rank)
    ring = Set(1, comm=half, owners=([(half.rank + 1) % half.size], [0]))
    members = half.allgather(comm.rank)
    following = members[(half.rank + 1) % half.size]
    half.Free()
    assert_array_equal(Dat(ring, [float(comm.rank)]).data_ro_with_halos, [comm.rank, following])
    with pytest.raises(mirrored.ArgumentError, match="freed"):
        Set(1, comm=half)


@on_debug
@pytest.mark.parametrize(
    ("wrong", "error", "words"),
    [
        ({"size": -1}, ValueError, "cannot own -1"),
        ({"size": 1.5}, TypeError, "float"),
        ({"context": "host"}, TypeError, "mirrored.Context"),
        ({"owners": [0, 1, 2]}, TypeError, "must be a pair"),
        ({"owners": ([0], [0, 1])}, ValueError, "1 ranks, but 2 rows"),
        ({"owners": ([0.5], [0])}, TypeError, "not float64"),
        ({"owners": ([2**32], [0])}, ValueError, "4294967296 is too large"),
        ({"owners": ([0], [-1])}, ValueError, "negative"),
        ({"owners": ([99], [0])}, ValueError, "owner rank 99"),
        ({"owners": ([0], [2])}, ValueError, "rank 0 owns 2 rows"),
        ({"owners": ([], []), "sends": {}}, ValueError, "not both"),
        ({"sends": [0]}, TypeError, "must map each rank"),
        ({"sends": {0: [[0]]}}, ValueError, r"sends\[0\] must have one dimension"),
        ({"sends": {0: [0]}}, ValueError, "which expects 0"),
    ],
)
def test_one_ranks_mistake_is_raised_on_all(context, wrong, error, words):
    is_at_fault = comm.rank == LAST
    with pytest.raises(error if is_at_fault else mirrored.ArgumentError, match=words):
        Set(**{"size": 2, "comm": comm, **(wrong if is_at_fault else {})})
    assert Dat(Set(1, comm=comm), [1.0]).norm == pytest.approx(comm.size**0.5)


@on_debug
def test_ranks_must_describe_their_halos_alike(context):
    with pytest.raises(mirrored.ArgumentError, match="rank 1 gave a Set owners, but rank 0"):
        Set(1, comm=comm, **({"owners": ([], [])} if comm.rank else {"sends": {}}))


@on_debug
def test_unusable_communicators_are_refused(context):
    with pytest.raises(mirrored.ArgumentError, match="COMM_NULL"):
        Set(1, comm=MPI.COMM_NULL)
    with pytest.raises(TypeError, match="communicator of mpi4py"):
        Set(1, comm=0)
    bridge = comm.Split(comm.rank > 0).Create_intercomm(0, comm, int(comm.rank == 0))
    with pytest.raises(mirrored.ArgumentError, match="intercommunicator"):
        Set(1, comm=bridge)
