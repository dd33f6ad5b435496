"""Python's operators on an Array."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._dispatch import call

if TYPE_CHECKING:
    from ._arrays import Array

    Unary = Callable[[Any], Array]
    Binary = Callable[[Any, Any], Array]


def _unary(ufunc: np.ufunc) -> Unary:
    def method(self: Any) -> Any:
        return call(ufunc, (self,))

    return method


def _comparison(ufunc: np.ufunc) -> Callable[[Any, Any], NDArray[np.bool_]]:
    def method(self: Any, other: Any) -> Any:
        return call(ufunc, (self, other))

    return method


def _binary(ufunc: np.ufunc) -> tuple[Binary, Binary, Binary]:
    def forward(self: Any, other: Any) -> Any:
        return call(ufunc, (self, other))

    def reflected(self: Any, other: Any) -> Any:
        return call(ufunc, (other, self))

    def in_place(self: Any, other: Any) -> Any:
        # Given NotImplemented, Python would bind the name to a new object and write nothing.
        if call(ufunc, (self, other), self) is NotImplemented:
            raise TypeError(f"an Array cannot {ufunc.__name__} a {type(other).__name__} in place")
        return self

    return forward, reflected, in_place


class Operators:
    """Each is the ufunc that it is for an ndarray."""

    __slots__ = ()

    __add__, __radd__, __iadd__ = _binary(np.add)
    __sub__, __rsub__, __isub__ = _binary(np.subtract)
    __mul__, __rmul__, __imul__ = _binary(np.multiply)
    __truediv__, __rtruediv__, __itruediv__ = _binary(np.divide)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _binary(np.floor_divide)
    __mod__, __rmod__, __imod__ = _binary(np.remainder)
    __pow__, __rpow__, __ipow__ = _binary(np.power)
    __matmul__, __rmatmul__, __imatmul__ = _binary(np.matmul)
    __and__, __rand__, __iand__ = _binary(np.bitwise_and)
    __or__, __ror__, __ior__ = _binary(np.bitwise_or)
    __xor__, __rxor__, __ixor__ = _binary(np.bitwise_xor)

    __neg__ = _unary(np.negative)
    __pos__ = _unary(np.positive)
    __abs__ = _unary(np.absolute)
    __invert__ = _unary(np.invert)

    # An Array holds no booleans, so these give NumPy arrays.
    __eq__ = _comparison(np.equal)  # type: ignore[assignment]
    __ne__ = _comparison(np.not_equal)  # type: ignore[assignment]
    __lt__ = _comparison(np.less)
    __le__ = _comparison(np.less_equal)
    __gt__ = _comparison(np.greater)
    __ge__ = _comparison(np.greater_equal)
