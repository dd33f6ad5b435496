"""Mat: a sparse matrix in compressed rows, which loops assemble."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _mat_scipy
from ._access import INC, WRITE, Access
from ._arguments import Argument
from ._arrays import Array, asarray, zeros
from ._context import Context
from ._dats import Dat
from ._maps import Map, MixedMap
from ._mat_argument import MatArgument
from ._mesh_handles import Fixed, ending, new_matrix, reshaped
from ._mesh_inputs import encoded, instance, number
from ._mixed import MixedDat
from ._native import Handle, c_type, check, ffi, lib, text
from ._sets import Set, Subset
from ._sparsity import Space, Sparsity
from ._vectors import Axis, Vector

_Path = Map | MixedMap
_Lines = ArrayLike | Subset
_MOST_DENSE_VALUES = 10**7  # a debugger reads `values` unasked


class Mat:
    """Zeros in the entries of a Sparsity, of float64 by default. SciPy's solvers take it as it is.

    `shape` counts the rows and the columns that this rank owns, and they are numbered as the values
    of a Dat or a MixedDat lie. A Subset stands for all components of its elements. A vector is a
    Dat, a MixedDat or an Array; one that is only read may also be NumPy's. On distributed sets,
    making a Mat is collective, and so is every operation.
    """

    #: The values of the entries, in CSR order, as an Array that shares them.
    array = Fixed()

    __array_ufunc__ = None
    _rebind: Any = lib.mirrored_parloop_set_matrix

    def __init__(
        self, sparsity: Sparsity, dtype: DTypeLike | None = None, name: str | None = None
    ) -> None:
        self.sparsity: Sparsity | None = instance(sparsity, Sparsity, "sparsity")
        code = c_type(np.float64 if dtype is None else dtype)
        handle = new_matrix(lib.mirrored_matrix_create_from_sparsity, sparsity._handle, code)
        self._start(handle, *sparsity.dsets, name)

    @classmethod
    def from_scipy(
        cls,
        matrix: Any,
        name: str | None = None,
        *,
        sets: tuple[Set, Set] | None = None,
        context: Context | None = None,
    ) -> Mat:
        """A copy of a SciPy sparse matrix, whose `sparsity` is None. Integers become float64.

        Loops can assemble into it if its rows and columns are given as serial `sets`.
        """
        mat = cls.__new__(cls)
        mat.sparsity = None
        handle, rows, columns = _mat_scipy.create(matrix, sets, context)
        mat._start(handle, rows**1, columns**1, name)
        return mat

    def _start(self, handle: Handle, rows: Space, columns: Space, name: str | None) -> None:
        if name is not None:
            check(lib.mirrored_matrix_set_name(handle, encoded(name, "name")))
        context = (rows[0] if isinstance(rows, tuple) else rows).set.context
        self.array = reshaped(lib.mirrored_matrix_values(handle), None, context)
        self._handle, self.dtype = handle, self.array.dtype
        self._rows = Axis(rows, self.dtype, "rows")
        self._columns = Axis(columns, self.dtype, "columns")
        self.shape = self._rows.size, self._columns.size

    @property
    def name(self) -> str:
        """What messages call it."""
        return text(lib.mirrored_matrix_name(self._handle))

    def __repr__(self) -> str:
        entries = self.array.shape[0]
        return f"<Mat {self.name!r} of {self.dtype} and shape {self.shape}, with {entries} entries>"

    # Python's own copies would share the handle, and so the values.
    def __copy__(self) -> Mat:
        if self.sparsity is None:
            return Mat.from_scipy(self.to_scipy(), sets=(self._rows.set, self._columns.set))
        copy = Mat(self.sparsity, self.dtype)
        copy.array[...] = self.array
        return copy

    def __deepcopy__(self, memo: object) -> Mat:
        return self.__copy__()

    # ---- In loops ----

    def __call__(
        self,
        access: Access,
        path: _Path | tuple[_Path, _Path],
        *,
        mask_rows: _Lines | None = None,
        mask_columns: _Lines | None = None,
    ) -> Argument:
        """The argument of a loop, by INC or WRITE, through a row and a column map or one for both.

        What any rank's kernel gives for the owned rows and columns in the masks is dropped. All
        ranks give a mask, which may be empty, or none does.
        """
        return MatArgument(self, access, path, mask_rows, mask_columns)

    def _blank(self) -> Handle:
        return Mat(self.sparsity, self.dtype)._handle if self.sparsity else self._handle

    def _lines(self, rows: _Lines | None, columns: _Lines | None) -> list[NDArray[np.int64]]:
        with self._rows.set._checking_together("masks"):
            sides = (self._rows, rows), (self._columns, columns)
            return [axis.lines([] if given is None else given) for axis, given in sides]

    def _mask(self, loop: Handle, slot: int, lines: list[NDArray[np.int64]]) -> None:
        rows, columns = (asarray(each, context=self.array.context) for each in lines)
        check(lib.mirrored_parloop_mask_matrix(loop, slot, rows._handle, columns._handle))

    @contextlib.contextmanager
    def assembly(self) -> Iterator[None]:
        """The block's loops, which take it by INC, share one exchange between the ranks."""
        check(lib.mirrored_matrix_assembly_begin(self._handle))
        with ending(lib.mirrored_matrix_assembly_end, self._handle):
            yield

    def assemble(self) -> None:
        """Accepted for PyOP2's sake. It has nothing to do, since a loop leaves a Mat complete."""

    # ---- Changing it ----

    def zero(self) -> None:
        """Makes every entry zero, which copies nothing."""
        check(lib.mirrored_array_fill(number(0), self.array._handle))

    def zero_rows(
        self,
        rows: _Lines,
        diag_val: complex = 1,
        x: Vector | ArrayLike | None = None,
        b: Vector | None = None,
    ) -> None:
        """Zeros those rows but for `diag_val`. With `x` and `b`, sets `b = diag_val * x` there."""
        self._zero(lib.mirrored_matrix_zero_rows, rows, diag_val, x, b)

    def zero_rows_and_columns(
        self,
        rows: _Lines,
        diag_val: complex = 1,
        x: Vector | ArrayLike | None = None,
        b: Vector | None = None,
    ) -> None:
        """Also zeros those columns, and takes what they gave for `x` from the other rows of `b`."""
        self._zero(lib.mirrored_matrix_zero_rows_and_columns, rows, diag_val, x, b)

    def _zero(self, zero: Callable[..., int], rows: _Lines, value: complex, x: Any, b: Any) -> None:
        with self._rows.set._checking_together("rows or vectors"):
            lines = asarray(self._rows.lines(rows), context=self.array.context)
            scalar = number(value)
            if (x is None) != (b is None):
                raise ValueError("give both x and b, or neither")
            vectors = [] if b is None else [self._columns.read(x), self._rows.written(b, True)]
        handles = [vector._handle for vector in vectors] or [ffi.NULL, ffi.NULL]
        check(zero(self._handle, lines._handle, scalar, *handles))
        if vectors:
            self._rows.store(vectors[1], b)

    def diagonal(self) -> Dat | MixedDat:
        """A copy of the diagonal, on the space of the rows."""
        result = self._rows.zeros()
        whole = self._rows.written(result, False)
        check(lib.mirrored_matrix_read_diagonal(self._handle, whole._handle))
        self._rows.store(whole, result)
        return result

    def set_diagonal(self, values: Vector | ArrayLike, access: Access = WRITE) -> None:
        """Replaces the diagonal or, by INC, adds to it."""
        with self._rows.set._checking_together("values"):
            if access is not WRITE and access is not INC:
                raise ValueError(f"a diagonal is set by WRITE or INC, not by {access!r}")
            whole = self._rows.read(values)
        check(lib.mirrored_matrix_write_diagonal(self._handle, whole._handle, access))

    # ---- Products ----

    def _axes(self, operation: int) -> tuple[Axis, Axis]:
        """Those of the operand and of the result."""
        is_plain = operation == lib.MIRRORED_NO_TRANSPOSE
        return (self._columns, self._rows) if is_plain else (self._rows, self._columns)

    def _multiply(self, operation: int, x: Vector | ArrayLike, y: Vector) -> None:
        source, target = self._axes(operation)

        def multiply(operand: Array, result: Array) -> Any:
            factors = number(1), self._handle, operand._handle, number(0), result._handle
            return lib.mirrored_matrix_multiply(operation, *factors)

        try:
            operand, result = source.read(x), target.written(y, False)
        except Exception:
            # The library refuses this too, and sees that the other ranks do not wait for this one.
            misfit = zeros(source.size + 1, self.dtype, context=self.array.context)
            multiply(misfit, misfit)
            raise
        check(multiply(operand, result))
        target.store(result, y)

    def _product(self, operation: int, x: Any) -> Any:
        source, target = self._axes(operation)
        if isinstance(x, (Dat, MixedDat, Array)):
            y = target.flat_zeros() if isinstance(x, Array) else target.zeros()
            self._multiply(operation, x, y)
            return y
        x = np.asarray(x)
        if x.dtype.kind == "c" and self.dtype.kind != "c":
            return self._product(operation, x.real) + 1j * self._product(operation, x.imag)
        if x.ndim == 2 and len(x) == source.size:
            columns = [self._product(operation, column) for column in x.T]
            return np.array(columns, self.dtype).reshape(x.shape[1], target.size).T
        y = target.flat_zeros()
        self._multiply(operation, x, y)
        return np.array(y)

    def mult(self, x: Vector | ArrayLike, y: Vector) -> None:
        """`y = A x`, into a vector that exists."""
        self._multiply(lib.MIRRORED_NO_TRANSPOSE, x, y)

    def matvec(self, x: Any) -> Any:
        """`A @ x`, as a new vector of the kind that `x` is. A NumPy array may have columns."""
        return self._product(lib.MIRRORED_NO_TRANSPOSE, x)

    __matmul__ = matvec

    def rmatvec(self, x: Any) -> Any:
        """The same for the conjugate transpose."""
        return self._product(lib.MIRRORED_CONJUGATE_TRANSPOSE, x)

    # ---- Copies on the host ----

    def to_scipy(self) -> Any:
        """This rank's rows as a `csr_array`. Its columns count through all ranks, as PETSc's do."""
        return _mat_scipy.copy_out(self._handle, self._columns.set)

    @property
    def values(self) -> NDArray[Any]:
        """The same as a read-only dense array, to look at a small matrix. It needs SciPy too."""
        rows = self.to_scipy()
        if rows.shape[0] * rows.shape[1] > _MOST_DENSE_VALUES:
            raise ValueError(f"{self!r} is too large for dense values; use to_scipy()")
        dense = np.asarray(rows.toarray())
        dense.flags.writeable = False
        return dense
