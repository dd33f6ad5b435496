"""Kernel matrices that are never formed, as SciPy LinearOperators. This module needs SciPy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from scipy.sparse.linalg import LinearOperator

from . import _public
from ._arrays import Array
from ._context import Context
from ._errors import ArgumentError
from ._pair_kernels import Formula, Gaussian, Laplacian, Linear, Matern, PairKernel, Polynomial
from ._pair_operands import Operand, as_operand, through
from ._pair_product import Product
from ._progress import Progress, check_progress

__all__ = [
    "Formula",
    "Gaussian",
    "KernelMatrix",
    "Laplacian",
    "Linear",
    "Matern",
    "PairKernel",
    "Polynomial",
]

_Form = Literal["K", "K.T", "K.T @ K"]
_TRANSPOSES: dict[_Form, _Form] = {"K": "K.T", "K.T": "K", "K.T @ K": "K.T @ K"}


def _check_fit(operand: Operand, name: str, length: int, axis: int = 0) -> None:
    if len(operand.shape) not in (1, 2) or operand.shape[axis] != length:
        matrix = f"({length}, columns)" if axis == 0 else f"(rows, {length})"
        raise ArgumentError(f"{name} has the shape {operand.shape}, not ({length},) or {matrix}")


class _Operator(LinearOperator):  # type: ignore[misc]
    """SciPy's own methods would turn an Array into a NumPy array, so each is overridden."""

    __array_ufunc__ = None  # for `v @ K`, which an older SciPy lacks

    def __init__(self, product: Product, form: _Form) -> None:
        n, m = product.shape
        super().__init__(product.dtype, {"K": (n, m), "K.T": (m, n), "K.T @ K": (m, m)}[form])
        self._product = product
        self._form = form

    def _apply(self, given: Any, by_columns: bool = False) -> Operand:
        operand, product = as_operand(given, "v"), self._product
        _check_fit(operand, f"the operand of {self._form}", self.shape[1], -by_columns)

        def multiply(array: Array) -> Array:
            v, w = (None, array) if self._form == "K.T" else (array, None)
            return product.multiply(v, w, is_normal=self._form != "K", by_columns=by_columns)

        return through(multiply, [operand], product.dtype, product.context)

    def _matvec(self, x: Any) -> Operand:
        return self._apply(x)

    def _rmatvec(self, x: Any) -> Operand:
        return self._transpose()._apply(x)

    def _transpose(self) -> _Operator:
        return _Operator(self._product, _TRANSPOSES[self._form])

    _matmat, _rmatmat, _adjoint = _matvec, _rmatvec, _transpose

    def matvec(self, x: Any) -> Any:
        return self._matvec(x) if isinstance(x, Array) else super().matvec(x)

    def matmat(self, X: Any) -> Any:
        return self._matvec(X) if isinstance(X, Array) else super().matmat(X)

    def rmatvec(self, x: Any) -> Any:
        return self._rmatvec(x) if isinstance(x, Array) else super().rmatvec(x)

    def rmatmat(self, X: Any) -> Any:
        return self._rmatvec(X) if isinstance(X, Array) else super().rmatmat(X)

    def dot(self, x: Any) -> Any:
        if isinstance(x, Array):
            return self._apply(x)
        is_ours = isinstance(x, _Operator) and x._product is self._product
        if is_ours and (self._form, x._form) == ("K.T", "K"):
            return _Operator(self._product, "K.T @ K")
        return super().dot(x)

    def __matmul__(self, other: Any) -> Any:
        return self._apply(other) if isinstance(other, Array) else super().__matmul__(other)

    def __rmatmul__(self, other: Any) -> Any:
        if isinstance(other, Array):
            return self._transpose()._apply(other, by_columns=True)
        if isinstance(other, LinearOperator) or np.isscalar(other):
            return super().__rmatmul__(other)
        return np.transpose(self._transpose()._apply(np.transpose(other)))

    def __repr__(self) -> str:
        rows, columns = self.shape
        kernel = type(self._product.kernel).__name__
        return f"<{self._form}: {rows}x{columns} {kernel} kernel matrix of {self.dtype}>"


class KernelMatrix(_Operator):
    """The matrix K[i, j] = kernel(x[i], y[j]); y is x unless it is given.

    Points are the rows of a NumPy array or a SciPy sparse matrix, which is copied, or of an Array,
    which is shared. They go to the device once. Products have the points' precision: float32 if
    both sets have it, and else float64. An Array operand gives an Array, on the active side; any
    other gives a NumPy array. `K.T @ K` goes over x once.

    summation is "plain", "compensated" or "wide". devices share the work, in place of the context.
    progress is a callable that gets the pairs done and their total, or else says whether a long
    product shows a bar; None means on a terminal or in a notebook.
    """

    def __init__(
        self,
        kernel: PairKernel,
        x: Any,
        y: Any = None,
        *,
        summation: Literal["plain", "compensated", "wide"] = "plain",
        devices: Sequence[Context] | None = None,
        progress: Progress = None,
        context: Context | None = None,
    ) -> None:
        check_progress(progress)
        product = Product(x, y, context)
        product.set_kernel(kernel)
        product.set_summation(summation)
        product.progress = progress
        if devices is not None:
            product.set_devices(devices)
        super().__init__(product, "K")

    @property
    def kernel(self) -> PairKernel:
        """Setting it keeps the points where they are, and changes `K.T` and `K.T @ K` too."""
        return self._product.kernel

    @kernel.setter
    def kernel(self, kernel: PairKernel) -> None:
        self._product.set_kernel(kernel)

    def normal(self, v: Any, w: Any = None) -> Any:
        """K.T @ (K @ v + w), going over x once."""
        product = self._product
        operands = [as_operand(v, "v")]
        _check_fit(operands[0], "v", self.shape[1])
        if w is not None:
            operands.append(as_operand(w, "w"))
            needed = (self.shape[0], *operands[0].shape[1:])
            if operands[1].shape != needed:
                raise ArgumentError(f"w has the shape {operands[1].shape}, but K @ v has {needed}")

        def multiply(v: Array, w: Array | None = None) -> Array:
            return product.multiply(v, w, is_normal=True, by_columns=False)

        return through(multiply, operands, product.dtype, product.context)


_public.claim(__name__)
