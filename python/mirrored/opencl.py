"""Sharing queues and buffers with PyOpenCL, which this module needs. Nothing here waits."""

import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pyopencl as cl
import pyopencl.array

from . import _imports
from ._access import RW, Access
from ._arrays import Array, zeros
from ._context import Context, resolve
from ._errors import ArgumentError, UnavailableError
from ._native import c_text, c_type, check, ffi, lib
from ._opencl_loans import LentArray, Loan

__all__ = ["as_pyopencl", "context_on", "from_pyopencl", "queue_of"]

_by_queue: weakref.WeakValueDictionary[int, Context] = weakref.WeakValueDictionary()


def context_on(queue: cl.CommandQueue, options: str = "") -> Context:
    """A new Context that puts its kernels on an in-order queue. options is as in "memory=1G"."""
    if not isinstance(queue, cl.CommandQueue):
        raise TypeError(f"queue must be a pyopencl.CommandQueue, not {queue!r}")
    resource = b"opencl," + c_text(options) if options else b"opencl"
    result = ffi.new("MirroredContext **")
    check(lib.mirrored_context_create_on_queue(resource, ffi.cast("void *", queue.int_ptr), result))
    context = _by_queue[queue.int_ptr] = Context._adopt(result[0])
    return context


def queue_of(context: Context | None = None) -> cl.CommandQueue:
    """The queue of an OpenCL Context. It stays usable after the Context has gone."""
    context = resolve(context)
    if not context.resource.startswith("opencl"):
        raise UnavailableError(f"the context is on {context.resource}, which is no OpenCL device")
    result = ffi.new("void **")
    check(lib.mirrored_context_native(context._handle, lib.MIRRORED_NATIVE_QUEUE, result))
    address = int(ffi.cast("uintptr_t", result[0]))
    _by_queue.setdefault(address, context)
    return cl.CommandQueue.from_int_ptr(address, retain=True)


def _follow(queue: cl.CommandQueue, events: Sequence[cl.Event]) -> None:
    """Makes later work on the queue wait for the events."""
    others = [event for event in events if event.command_queue != queue]
    for event in others:
        if event.command_queue is not None:  # a user event has none
            event.command_queue.flush()
    if others:
        cl.enqueue_barrier(queue, wait_for=others)


@contextmanager
def as_pyopencl(array: Array, access: Access = RW) -> Iterator[pyopencl.array.Array]:
    """The device side of an Array as a PyOpenCL array on our queue, until the block ends.

    With READ, do not write to it; with WRITE, write all of it. Its `offset` need not be zero. Work
    on another queue must wait for its `events`, and be added to them, as PyOpenCL's own is.
    """
    if not isinstance(array, Array):
        raise TypeError(f"array must be a mirrored.Array, not a {type(array).__name__}")
    queue = queue_of(array.context)
    pointer = ffi.new("MirroredPointer *")
    check(lib.mirrored_array_acquire(array._handle, lib.MIRRORED_DEVICE, Access(access), pointer))
    try:
        if pointer.count == 0:
            yield pyopencl.array.Array(queue, array.shape, array.dtype)
            return
        events = [cl.enqueue_marker(queue)]
        queue.flush()
        address = int(ffi.cast("uintptr_t", pointer.buffer))
        loan = Loan(array, cl.Buffer.from_int_ptr(address, retain=True), queue)
        try:
            shape, offset = array.shape, pointer.offset
            lent = LentArray(queue, shape, array.dtype, data=loan.buffer, offset=offset)
            lent.events = events
            yield lent
        finally:
            loan.end()
            _follow(queue, events)
    finally:
        check(lib.mirrored_pointer_release(pointer))


def from_pyopencl(array: pyopencl.array.Array, *, context: Context | None = None) -> Array:
    """An Array whose device side is a PyOpenCL array's memory, which it keeps alive.

    Both stay usable: each use of the Array is ordered with the other's queue, and one on the host
    copies. The context defaults to the one on that queue, which is made if there is none.
    """
    _check_shareable(array)
    theirs = array.queue
    if context is None:
        if theirs is None:
            raise ArgumentError("the array has no queue, so give a context")
        context = _by_queue.get(theirs.int_ptr) or context_on(theirs)
    queue = queue_of(context)
    if array.context != queue.context:
        raise ArgumentError(
            f"the array belongs to another OpenCL context than {context!r}; use context_on or "
            "queue_of, so that the two share one"
        )
    if not array.size:
        return zeros(array.shape, array.dtype, context=context)
    _follow(queue, array.events)

    # Retaining the cl_mem would not keep a pool of PyOpenCL's from handing it out again.
    owner: Any = array.base_data, theirs
    place = owner[0].int_ptr, int(array.offset)
    shape = tuple(int(extent) for extent in array.shape)
    capsule = _imports.capsule_for(owner, (_imports.OPENCL, 0), place, array.dtype, shape, None)
    stream = 0 if theirs is None else theirs.int_ptr
    return Array._adopt(_imports.consume(capsule, context, False, stream), context)


def _check_shareable(array: pyopencl.array.Array) -> None:
    if not isinstance(array, pyopencl.array.Array):
        raise TypeError(f"array must be a pyopencl.array.Array, not a {type(array).__name__}")
    c_type(array.dtype)
    if array.size and not isinstance(array.base_data, cl.MemoryObjectHolder):
        raise ArgumentError(f"the array is in SVM ({type(array.base_data).__name__}), not a Buffer")
    if array.size and not array.flags.c_contiguous:
        raise ArgumentError(
            f"the array's strides are {array.strides}, but an Array of shape {array.shape} is "
            "contiguous and in row order"
        )
    any_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    if array.queue is not None and array.queue.properties & any_order:
        raise ArgumentError("the array's queue is out-of-order; give it another, by with_queue")
