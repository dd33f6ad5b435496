"""Making a Set that is spread over the ranks of a communicator."""

import operator
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._context import Context, resolve
from ._errors import ArgumentError
from ._native import Handle, create, ffi, lib
from ._ranks import Ranks

Owners = tuple[ArrayLike, ArrayLike]
RowsByRank = Mapping[int, ArrayLike]


def create_set(
    comm: Any,
    size: int,
    owners: Owners | None,
    sends: RowsByRank | None,
    receives: RowsByRank | None,
    context: Context | None,
) -> tuple[Handle, Context]:
    """Collective. Checks all of the arguments, and raises on every rank if it does on one."""
    ranks = Ranks(comm)
    has_lists = sends is not None or receives is not None
    with ranks.together():
        context = resolve(context)
        size = operator.index(size)
        if not 0 <= size <= sys.maxsize:
            raise ArgumentError(f"a Set cannot own {size} rows")
        if has_lists and owners is not None:
            raise ArgumentError("give a Set either owners, or sends and receives, but not both")
        halo = _from_lists(sends, receives) if has_lists else _from_owners(owners)

    # The two makers communicate differently. A rank that gave no halo can follow either.
    by_lists, by_owners = ranks.first_with(has_lists), ranks.first_with(owners is not None)
    if by_lists is not None and by_owners is not None:
        raise ArgumentError(
            f"rank {by_owners} gave a Set owners, but rank {by_lists} gave sends and receives"
        )
    make = ranks.glue.set_from_owners if by_lists is None else ranks.glue.set_from_neighbours
    if by_lists is not None and not has_lists:
        halo = _from_lists(None, None)
    handle = create(
        "MirroredSet", make, lib.mirrored_set_destroy, context._handle, ranks.handle, size, *halo
    )
    return handle, context


def _from_owners(owners: Owners | None) -> list[object]:
    if owners is None:
        owners = ([], [])
    if not isinstance(owners, tuple | list) or len(owners) != 2:
        raise TypeError("owners must be a pair: each ghost's rank, and each ghost's row there")
    ranks = _integers(owners[0], np.intc, "the owners' ranks")
    rows = _integers(owners[1], np.int64, "the owners' rows")
    if len(ranks) != len(rows):
        raise ArgumentError(f"owners has {len(ranks)} ranks, but {len(rows)} rows")
    return [len(ranks), ffi.from_buffer("int[]", ranks), ffi.from_buffer("int64_t[]", rows)]


def _from_lists(sends: RowsByRank | None, receives: RowsByRank | None) -> list[object]:
    sent, received = _by_rank(sends, "sends"), _by_rank(receives, "receives")
    neighbours = sorted(sent.keys() | received.keys())
    arguments: list[object] = [sum(map(len, received.values())), len(neighbours), neighbours]
    none = np.empty(0, np.int64)
    for by_rank in sent, received:
        lists = [by_rank.get(rank, none) for rank in neighbours]
        rows = np.concatenate([none, *lists])
        arguments += [[len(each) for each in lists], ffi.from_buffer("int64_t[]", rows)]
    return arguments


def _by_rank(given: RowsByRank | None, what: str) -> dict[int, NDArray[Any]]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise TypeError(f"{what} must map each rank to rows, but is a {type(given).__name__}")
    ranks = _integers(list(given), np.intc, f"the keys of {what}").tolist()
    return {rank: _integers(given[rank], np.int64, f"{what}[{rank}]") for rank in ranks}


def _integers(values: ArrayLike, dtype: type[np.integer[Any]], what: str) -> NDArray[Any]:
    given = np.asarray(values)
    if given.ndim != 1:
        raise ArgumentError(f"{what} must have one dimension, not the shape {given.shape}")
    if given.size and given.dtype.kind not in "iu":
        raise TypeError(f"{what} must be integers, not {given.dtype}")
    if given.size and int(given.max()) > np.iinfo(dtype).max:
        raise ArgumentError(f"{given.max()} is too large for {what}")
    if given.size and given.min() < 0:
        raise ArgumentError(f"{what} cannot be negative, as {given.min()} is")
    return np.ascontiguousarray(given, dtype)
