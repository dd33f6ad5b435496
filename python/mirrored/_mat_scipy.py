"""Copies of matrices to and from SciPy's."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import asarray
from ._context import Context
from ._mesh_handles import new_dat, new_matrix, reshaped
from ._mesh_inputs import instance
from ._native import Handle, c_type, check, ffi, lib
from ._sets import Set


def create(
    matrix: Any, sets: tuple[Set, Set] | None, context: Context | None
) -> tuple[Handle, Set, Set]:
    """A MirroredMatrix, with the sets of its rows and its columns."""
    import scipy.sparse

    if not scipy.sparse.issparse(matrix) or matrix.ndim != 2:
        raise TypeError(f"expected a SciPy sparse matrix of two dimensions, not {matrix!r:.80}")
    if sets is None:
        by_size = {size: Set(size, context=context) for size in matrix.shape}
        sets = by_size[matrix.shape[0]], by_size[matrix.shape[1]]
    rows, columns = (instance(each, Set, "each of the sets") for each in sets)
    if matrix.shape != (rows.size, columns.total_size):
        wanted = rows.size, columns.total_size
        raise ValueError(f"the sets need a matrix of the shape {wanted}, not {matrix.shape}")
    if context is not None and context != rows.context:
        raise ValueError("the sets belong to another context")

    csr = matrix.tocsr(copy=True)
    csr.check_format(full_check=True)
    csr.sum_duplicates()
    values = csr.data if csr.dtype.kind in "fc" else csr.data.astype(np.float64)
    arrays = [asarray(each, context=rows.context) for each in (csr.indptr, csr.indices, values)]
    handles = rows._handle, columns._handle, *(array._handle for array in arrays)
    return new_matrix(lib.mirrored_matrix_create, *handles), rows, columns


def copy_out(matrix: Handle, set: Set) -> Any:
    """Collective. `set` is any that has the matrix's ranks."""
    import scipy.sparse

    def read(array: Handle) -> NDArray[Any]:
        return np.array(reshaped(array, None, set.context)).reshape(-1)

    starts = read(lib.mirrored_matrix_starts(matrix))
    indices = read(lib.mirrored_matrix_indices(matrix))
    values = read(lib.mirrored_matrix_values(matrix))
    columns = lib.mirrored_matrix_column_set(matrix)
    width = lib.mirrored_set_size(columns)
    if set.comm is not None:
        # A Dat of the columns' numbers tells which of them each ghost is.
        widths = set._sum(width * (np.arange(set.comm.size) == set.comm.rank))
        mine = widths[: set.comm.rank].sum() + np.arange(width, dtype=np.int64)
        dat = new_dat(lib.mirrored_dat_create, columns, c_type(np.int64), 1)
        owned = lib.mirrored_dat_owned(dat)
        check(lib.mirrored_array_write(owned, mine.nbytes, ffi.from_buffer(mine)))
        check(lib.mirrored_dat_update_ghosts(dat))
        indices, width = read(lib.mirrored_dat_local(dat))[indices], int(widths.sum())
    result = scipy.sparse.csr_array((values, indices, starts), (len(starts) - 1, width))
    result.sum_duplicates()  # a ghost may mirror a column of this rank
    return result
