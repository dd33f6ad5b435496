"""PyOpenCL arrays that stop working when the device pointer behind them is released.

Retaining a cl_mem is not enough: its memory may go to the pool, and on a CPU back to the system.
"""

from __future__ import annotations

import sys
import threading
from typing import Any

import pyopencl as cl
import pyopencl.array

from ._arrays import Array
from ._errors import ArgumentError
from ._native import check, lib


def _references(box: list[Any]) -> int:
    return sys.getrefcount(box[0])


_ALONE = _references([object()])
_open: dict[int, Loan] = {}  # by the id of the Buffer
_escaped: list[Loan] = []
_lock = threading.Lock()


class Loan:
    """The Buffer of an Array's device side, for as long as a pointer to that is held."""

    def __init__(self, array: Array, buffer: Any, queue: cl.CommandQueue) -> None:
        self._array, self._box, self._queue = array, [buffer], queue
        self._is_open = True
        _open[id(buffer)] = self

    @property
    def buffer(self) -> Any:
        if not self._is_open:
            raise ArgumentError("this PyOpenCL array was usable only inside its as_pyopencl block")
        return self._box[0]

    def end(self) -> None:
        """A Buffer that is still held cannot be closed, so its memory is pinned while it is."""
        self._is_open = False
        del _open[id(self._box[0])]
        with _lock:
            for loan in [loan for loan in _escaped if _references(loan._box) == _ALONE]:
                loan._queue.finish()
                _escaped.remove(loan)
                check(lib.mirrored_array_unpin(loan._array._handle))
                loan._let_go()
            if _references(self._box) == _ALONE:
                self._let_go()
            else:
                check(lib.mirrored_array_pin(self._array._handle))
                _escaped.append(self)

    def _let_go(self) -> None:
        del self._array, self._box, self._queue


class LentArray(pyopencl.array.Array):  # type: ignore[misc, unused-ignore]
    """PyOpenCL makes slices and results of the same class, so it may also be an ordinary array."""

    @property
    def base_data(self) -> Any:
        return self._data.buffer if isinstance(self._data, Loan) else self._data

    @base_data.setter
    def base_data(self, data: Any) -> None:
        self._data = _open.get(id(data), data)
