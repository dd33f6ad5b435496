"""A chain of nodes, cut unevenly among the ranks. Of three or more, the second rank has none."""

import numpy as np
from mpi4py import MPI

from mirrored import Map, Set

comm = MPI.COMM_WORLD
SIZES = [0 if rank == 1 and comm.size > 2 else 4 + rank for rank in range(comm.size)]
STARTS = np.cumsum([0, *SIZES])
NODES = int(STARTS[-1])
OWNED = np.arange(STARTS[comm.rank], STARTS[comm.rank + 1])
GHOSTS = OWNED[-1:][OWNED[-1:] + 1 < NODES] + 1


def owner(nodes):
    return np.searchsorted(STARTS, nodes, "right") - 1


def node_set():
    return Set(len(OWNED), comm=comm, owners=(owner(GHOSTS), GHOSTS - STARTS[owner(GHOSTS)]))


def edge_map(nodes):
    """Each rank has the edges that start at its nodes."""
    first = np.arange(max(nodes.total_size - 1, 0))
    edges = Set(len(first), comm=comm)
    return edges, Map(edges, nodes, 2, np.column_stack([first, first + 1]))
