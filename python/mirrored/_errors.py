"""One exception for each status of the C library. Each is also the fitting built-in."""


class Error(Exception):
    """The base of all that the library reports. The text names the object and the cause."""


class ArgumentError(Error, ValueError):
    """An argument is wrong."""


class BusyError(Error, BufferError):
    """The call conflicts with a pointer or a NumPy view that is still held."""


class OutOfMemoryError(Error, MemoryError):
    """There is no room on the host, or on the device."""


class UnavailableError(Error, RuntimeError):
    """There is no such backend, device or device feature."""


class CompileError(Error, RuntimeError):
    """A kernel does not compile. The text has the compiler's messages."""


class DeviceError(Error, RuntimeError):
    """The device or its driver failed."""


class ForbiddenError(Error, RuntimeError):
    """The call needs a copy between the sides, where copies are forbidden."""


class CommunicationError(Error, RuntimeError):
    """A message between ranks failed, or another rank did."""


class CancelledError(Error, RuntimeError):
    """A progress function stopped the work."""
