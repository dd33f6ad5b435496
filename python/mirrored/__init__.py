"""Arrays that live on a host and a device at once, and parallel loops over them."""

from . import _native
from .access import INC, MAX, MIN, READ, RW, WRITE, Access
from .array import Array, asarray, zeros
from .context import Context, default_context, forbid_copies, offloading, set_default_context
from .errors import (
    ArgumentError,
    BusyError,
    CancelledError,
    CommunicationError,
    CompileError,
    DeviceError,
    Error,
    ForbiddenError,
    OutOfMemoryError,
    UnavailableError,
)

__version__ = _native.text(_native.lib.mirrored_version())

__all__ = [
    "INC",
    "MAX",
    "MIN",
    "READ",
    "RW",
    "WRITE",
    "Access",
    "ArgumentError",
    "Array",
    "BusyError",
    "CancelledError",
    "CommunicationError",
    "CompileError",
    "Context",
    "DeviceError",
    "Error",
    "ForbiddenError",
    "OutOfMemoryError",
    "UnavailableError",
    "asarray",
    "default_context",
    "forbid_copies",
    "offloading",
    "set_default_context",
    "zeros",
]
