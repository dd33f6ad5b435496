"""The C library: `lib` has every public function and constant, and each call releases the GIL."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _errors
from ._cffi import ffi, lib

__all__ = [
    "Handle",
    "c_scalar",
    "c_text",
    "c_type",
    "check",
    "create",
    "dtype_of",
    "ffi",
    "from_scalar",
    "lib",
    "own",
    "text",
]

Handle = Any  # a cffi pointer

_ERRORS: dict[int, type[_errors.Error]] = {
    lib.MIRRORED_ERROR_ARGUMENT: _errors.ArgumentError,
    lib.MIRRORED_ERROR_BUSY: _errors.BusyError,
    lib.MIRRORED_ERROR_MEMORY: _errors.OutOfMemoryError,
    lib.MIRRORED_ERROR_UNAVAILABLE: _errors.UnavailableError,
    lib.MIRRORED_ERROR_COMPILE: _errors.CompileError,
    lib.MIRRORED_ERROR_DEVICE: _errors.DeviceError,
    lib.MIRRORED_ERROR_FORBIDDEN: _errors.ForbiddenError,
    lib.MIRRORED_ERROR_COMMUNICATION: _errors.CommunicationError,
    lib.MIRRORED_ERROR_CANCELLED: _errors.CancelledError,
}

_WHO_HOLDS = (
    ". A NumPy view holds one while it exists, such as that of read(), data or np.from_dlpack: "
    "`del` it, or keep a copy() instead"
)
_IN_A_NOTEBOOK = ". A notebook keeps the values that its cells have shown, until `%reset -f out`"


def text(string: Handle) -> str:
    """A C string as a Python one."""
    return str(ffi.string(string), "utf-8", "replace")


def c_text(string: str) -> bytes:
    """A string for the library, which would cut it short at a zero byte."""
    if not isinstance(string, str):
        raise TypeError(f"expected a str, not {type(string).__name__}")
    if "\0" in string:
        raise _errors.ArgumentError(f"the text {string[:60]!r} has a zero byte")
    return string.encode()


def check(status: int) -> None:
    """Raises the exception for a status, with this thread's latest message."""
    if status:
        message = text(lib.mirrored_last_error())
        if status == lib.MIRRORED_ERROR_BUSY and "a host pointer" in message:
            message += _WHO_HOLDS + (_IN_A_NOTEBOOK if "IPython" in sys.modules else "")
        raise _ERRORS.get(status, _errors.Error)(message)


def own(handle: Handle, destroy: Callable[[Handle], int]) -> Handle:
    """Takes over one reference: destroy is called when the result is collected."""
    # The collector finalises the objects of a cycle in any order, so another's __del__ could meet
    # a destroyed handle. It cannot see through an ndarray, so what is behind one goes last.
    keeper = np.frombuffer(ffi.buffer(ffi.gc(handle, destroy), 1), np.uint8)
    return ffi.from_buffer(ffi.typeof(handle), keeper)


def create(
    kind: str, make: Callable[..., int], destroy: Callable[[Handle], int], *arguments: object
) -> Handle:
    """Calls make(*arguments, &handle), and owns the handle. kind is such as "MirroredSet"."""
    result = ffi.new(kind + " **")
    check(make(*arguments, result))
    return own(result[0], destroy)


_DTYPES: dict[int, np.dtype[Any]] = {
    code: np.dtype(text(lib.mirrored_type_name(code)))
    for code in ffi.typeof("MirroredType").elements
}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}


def dtype_of(code: int) -> np.dtype[Any]:
    """The dtype of a MirroredType."""
    return _DTYPES[code]


def c_type(dtype: DTypeLike) -> int:
    """The MirroredType of a dtype."""
    found = np.dtype(dtype)
    if found not in _CODES:
        raise TypeError(
            f"an Array cannot hold {found}: its types are integers of 8 to 64 bits, float32, "
            "float64, complex64 and complex128, in the machine's byte order"
        )
    return _CODES[found]


def c_scalar(value: Any) -> Handle:
    """A NumPy scalar as a MirroredScalar."""
    if value.dtype.kind == "c":
        return lib.mirrored_scalar_complex(float(value.real), float(value.imag))
    if value.dtype.kind == "f":
        return lib.mirrored_scalar_real(float(value))
    whole = int(value)
    return lib.mirrored_scalar_integer(whole - 2**64 if whole >= 2**63 else whole)


def from_scalar(scalar: Handle, dtype: np.dtype[Any]) -> Any:
    """A MirroredScalar as a NumPy scalar. An integer wraps around."""
    if dtype.kind in "iu":
        return np.int64(scalar.integer).astype(dtype)
    return dtype.type(complex(scalar.real, scalar.imaginary) if dtype.kind == "c" else scalar.real)
