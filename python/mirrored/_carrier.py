"""The arithmetic that Dats, MixedDats and Globals share. It runs on the active side."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ._arrays import Array
from ._mesh_inputs import number
from ._native import check, lib

C = TypeVar("C", bound="Carrier")
_InPlace = Callable[[Any, Any], Any]


class Carrier:
    """The other operand is a number, or has the same class, sets, shape and dtype."""

    __array_ufunc__ = None  # so that a NumPy scalar on the left defers to these methods

    @property
    def _arrays(self) -> Sequence[Array]:
        """The owned values."""
        raise NotImplementedError

    @property
    def _layout(self) -> object:
        """What two operands must have in common."""
        raise NotImplementedError

    def _zeros(self: C) -> C:
        """A new one like this."""
        raise NotImplementedError

    def _pairs(self, other: object) -> list[tuple[Array, Array]]:
        if not isinstance(other, Carrier):
            raise TypeError(f"expected a {type(self).__name__}, not {type(other).__name__}")
        if self._layout != other._layout:
            raise ValueError(f"{self!r} and {other!r} differ in their sets, shapes or dtypes")
        return list(zip(self._arrays, other._arrays, strict=True))

    def _fill(self, value: complex) -> None:
        for array in self._arrays:
            check(lib.mirrored_array_fill(number(value), array._handle))

    def zero(self) -> None:
        """Makes every value zero, which copies nothing."""
        self._fill(0)

    def copy(self: C, other: C | None = None) -> C:
        """Copies these values into `other`, or into a new object, and returns that."""
        other = self._zeros() if other is None else other
        for source, target in self._pairs(other):
            check(lib.mirrored_array_copy(source._handle, target._handle))
        return other

    def axpy(self: C, alpha: complex, other: C) -> None:
        """Adds `alpha * other`, with no temporary."""
        for y, x in self._pairs(other):
            check(lib.mirrored_array_axpy(number(alpha), x._handle, y._handle))

    def _update(self: C, operation: _InPlace, other: object) -> C:
        if isinstance(other, numbers.Number):
            for array in self._arrays:
                operation(array, other)
        else:
            for array, operand in self._pairs(other):
                operation(array, operand)
        return self

    def _reflect(self: C, operation: _InPlace, other: complex) -> C:
        result = self._zeros()
        result._fill(other)
        return result._update(operation, self)

    def __iadd__(self: C, other: C | complex) -> C:
        return self._update(operator.iadd, other)

    def __isub__(self: C, other: C | complex) -> C:
        return self._update(operator.isub, other)

    def __imul__(self: C, other: C | complex) -> C:
        return self._update(operator.imul, other)

    def __itruediv__(self: C, other: C | complex) -> C:
        return self._update(operator.itruediv, other)

    def __add__(self: C, other: C | complex) -> C:
        return self.copy()._update(operator.iadd, other)

    def __sub__(self: C, other: C | complex) -> C:
        return self.copy()._update(operator.isub, other)

    def __mul__(self: C, other: C | complex) -> C:
        return self.copy()._update(operator.imul, other)

    def __truediv__(self: C, other: C | complex) -> C:
        return self.copy()._update(operator.itruediv, other)

    def __radd__(self: C, other: complex) -> C:
        return self + other

    def __rmul__(self: C, other: complex) -> C:
        return self * other

    def __rsub__(self: C, other: complex) -> C:
        return self._reflect(operator.isub, other)

    def __rtruediv__(self: C, other: complex) -> C:
        return self._reflect(operator.itruediv, other)

    def __neg__(self: C) -> C:
        result = self._zeros()
        for x, y in self._pairs(result):
            check(lib.mirrored_array_unary(lib.MIRRORED_UNARY_NEGATE, x._handle, y._handle))
        return result

    # Python's own copies would share the handles, and so the values.
    def __copy__(self: C) -> C:
        return self.copy()

    def __deepcopy__(self: C, memo: object) -> C:
        return self.copy()
