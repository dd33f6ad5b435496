"""Contexts, the default one, and the regions that change how a context works."""

from __future__ import annotations

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from ._native import Handle, c_text, check, create, ffi, lib, own, text

_COUNTERS = {
    name.removeprefix("MIRRORED_").lower(): code
    for code, name in sorted(ffi.typeof("MirroredCounter").elements.items())
}


class Context:
    """One device, with its queues, its memory pool and its counters.

    resource is "auto", "host", "debug", "opencl[:N]" or "cuda[:N]", then options after commas, as
    in "opencl:0,memory=64M". None means $MIRRORED_DEVICE, or else "auto".
    """

    _handle: Handle

    @functools.cached_property
    def _expressions(self) -> dict[object, list[Any]]:
        """The idle expressions of the arrays' arithmetic."""
        return {}

    def __init__(self, resource: str | None = None) -> None:
        self._handle = create(
            "MirroredContext",
            lib.mirrored_context_create,
            lib.mirrored_context_destroy,
            ffi.NULL if resource is None else c_text(resource),
        )

    @classmethod
    def _adopt(cls, handle: Handle) -> Context:
        """Wraps a MirroredContext *, and takes over one reference."""
        context = cls.__new__(cls)
        context._handle = own(handle, lib.mirrored_context_destroy)
        return context

    @property
    def resource(self) -> str:
        """The device that was opened, with no options, such as "opencl:0"."""
        return text(lib.mirrored_context_resource(self._handle))

    @property
    def device_name(self) -> str:
        """What the driver calls the device."""
        return text(lib.mirrored_context_device_name(self._handle))

    @property
    def is_offloading(self) -> bool:
        """Whether the device is the active side. See `offloading`."""
        return bool(lib.mirrored_context_offloading(self._handle))

    def counters(self) -> dict[str, int]:
        """The counters as they are now, such as "bytes_to_device" and "bytes_to_host"."""
        read = lib.mirrored_context_counter
        return {name: read(self._handle, code) for name, code in _COUNTERS.items()}

    def synchronize(self) -> None:
        """Waits for every queued kernel and copy."""
        check(lib.mirrored_context_synchronize(self._handle))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Context) and bool(self._handle == other._handle)

    def __hash__(self) -> int:
        return hash(self._handle)

    def __repr__(self) -> str:
        return f"<mirrored.Context {self.resource}: {self.device_name}>"

    def __copy__(self) -> Context:
        return self

    def __deepcopy__(self, memo: object) -> Context:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Context cannot be pickled: make one in each process")


_default: Context | None = None
_lock = threading.RLock()

# For each context, its setting before any block of `offloading`, then that of each open block.
# Threads and generators may leave their blocks in any order.
_regions: dict[Context, dict[object, bool]] = {}


def default_context() -> Context:
    """The context of objects that are given none. Unless one was set, it is `Context()`."""
    global _default
    with _lock:
        if _default is None:
            _default = Context()
        return _default


def set_default_context(context: Context | None) -> None:
    """Sets the default, for all threads; None forgets it. Objects keep the context they have."""
    global _default
    with _lock:
        _default = None if context is None else resolve(context)


def resolve(context: Context | None) -> Context:
    """What a `context=` argument stands for."""
    if context is None:
        return default_context()
    if not isinstance(context, Context):
        raise TypeError(f"context must be a mirrored.Context or None, not {context!r}")
    return context


@contextmanager
def offloading(on: bool = True, *, context: Context | None = None) -> Iterator[None]:
    """Makes the device the active side inside the block, or the host if on is false.

    Switching copies nothing. It holds for every thread that uses the context.
    """
    if isinstance(on, Context):
        raise TypeError("give the context by name: offloading(context=...)")
    context = resolve(context)
    region = object()
    with _lock:
        regions = _regions.setdefault(context, {None: context.is_offloading})
        check(lib.mirrored_context_set_offloading(context._handle, bool(on)))
        regions[region] = bool(on)
    try:
        yield
    finally:
        with _lock:
            del regions[region]
            if len(regions) == 1:
                del _regions[context]
            latest = next(reversed(regions.values()))
            check(lib.mirrored_context_set_offloading(context._handle, latest))


@contextmanager
def forbid_copies(*, context: Context | None = None) -> Iterator[None]:
    """Inside the block, what would copy an array between the sides raises ForbiddenError.

    It holds for every thread. `prefetch`, `drop` and the results of reductions still copy.
    """
    handle = resolve(context)._handle
    check(lib.mirrored_context_forbid_copies_begin(handle))
    try:
        yield
    finally:
        check(lib.mirrored_context_forbid_copies_end(handle))
