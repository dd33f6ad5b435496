"""Queues and buffers that PyOpenCL shares with us."""

import gc

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
import pyopencl.tools
import pytest
from numpy.testing import assert_array_equal

import mirrored
from mirrored import READ, WRITE
from mirrored._native import ffi, lib
from mirrored.opencl import as_pyopencl, context_on, from_pyopencl, queue_of

VALUES = np.arange(12.0).reshape(6, 2)
pytestmark = pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")


@pytest.fixture(params=["opencl,zero_copy=off", "opencl,zero_copy=on"])
def device(request):
    return request.param


@pytest.fixture
def queue(context):
    return queue_of(context)


def device_buffer(array):
    pointer = ffi.new("MirroredPointer *")
    assert not lib.mirrored_array_acquire(array._handle, lib.MIRRORED_DEVICE, READ, pointer)
    address = int(ffi.cast("uintptr_t", pointer.buffer))
    lib.mirrored_pointer_release(pointer)
    return address


def write_later(queue, target, values):
    """Queues a write that starts only once the returned gate is opened."""
    gate = cl.UserEvent(queue.context)
    source = cla.to_device(queue, values)
    where = {"dst_offset": target.offset, "byte_count": target.nbytes, "wait_for": [gate]}
    return gate, cl.enqueue_copy(queue, target.base_data, source.data, **where)


def holds_up(gate, queue):
    """Whether the queue waits for the gate, which this opens."""
    marker = cl.enqueue_marker(queue)
    bystander = cl.CommandQueue(queue.context)
    for _ in range(20):  # time for a marker that is free to pass
        cla.to_device(bystander, VALUES).get()
    is_waiting = marker.command_execution_status != cl.command_execution_status.COMPLETE
    gate.set_status(cl.command_execution_status.COMPLETE)
    return is_waiting


def test_a_view_is_our_buffer_at_an_offset(context, copies):
    a = mirrored.asarray(VALUES)
    with as_pyopencl(a[2:5]) as c:
        copies.expect(to_device=48)
        assert (c.shape, c.offset, c.queue) == ((3, 2), 32, queue_of())
        assert isinstance(c, cla.Array)
        c *= 2
        address = c.base_data.int_ptr
        with pytest.raises(mirrored.BusyError):
            np.asarray(a)
    assert_array_equal(a, VALUES * np.array([1, 1, 2, 2, 2, 1])[:, None])
    copies.expect(to_host=48)
    assert address == device_buffer(a)


def test_access_decides_what_is_copied(context, copies):
    a, b = mirrored.asarray(VALUES), mirrored.asarray(-VALUES)
    with as_pyopencl(a, READ) as source, as_pyopencl(b, WRITE) as target:
        target[:] = source
    copies.expect(to_device=96)
    assert_array_equal(a, VALUES)
    copies.expect()
    assert_array_equal(b, VALUES)
    copies.expect(to_host=96)


def test_nothing_lent_works_after_the_block(context):
    a = mirrored.asarray(VALUES)
    with pytest.raises(KeyError), as_pyopencl(a) as c:
        part, copy = c[1:], c.copy()
        raise KeyError
    for stale in c, part:
        with pytest.raises(mirrored.ArgumentError, match="only inside"):
            stale.get()
    assert_array_equal(copy.get(), VALUES)
    assert_array_equal(a, VALUES)


def test_a_buffer_that_is_kept_keeps_its_memory(device):
    context = mirrored.Context(device + ",pool=off")
    other = mirrored.zeros(0, context=context)
    with as_pyopencl(mirrored.asarray(VALUES, context=context)) as c:
        buffer = c.data
    assert context.counters()["device_bytes_used"] >= 96
    assert_array_equal(cla.Array(queue_of(context), (6, 2), float, data=buffer).get(), VALUES)
    del buffer
    with as_pyopencl(mirrored.zeros(1, context=context)) as c, as_pyopencl(other) as empty:
        assert empty.shape == (0,)
    assert context.counters()["device_bytes_used"] == 0


def test_work_on_another_queue_is_waited_for(context, queue):
    a = mirrored.asarray(VALUES)
    with as_pyopencl(a) as c:
        cl.wait_for_events(c.events)
        gate, event = write_later(cl.CommandQueue(queue.context), c[3:], -VALUES[3:])
        c[3:].add_event(event)
    assert holds_up(gate, queue)
    assert_array_equal(a, np.vstack([VALUES[:3], -VALUES[3:]]))


def test_a_pyopencl_array_becomes_the_device_side(context, queue, copies):
    c = cla.to_device(queue, VALUES)
    a = from_pyopencl(c[2:])
    assert a.context is context and device_buffer(a) == c.data.int_ptr
    with as_pyopencl(a) as again:
        assert again.offset == 32
    assert copies.take() == (0, 0)
    with a.read_write() as host:
        host += 100
    assert copies.take() == (64, 64)
    assert_array_equal(c.get(), np.vstack([VALUES[:2], VALUES[2:] + 100]))
    c.set(-VALUES)
    assert_array_equal(a, -VALUES[2:])
    assert from_pyopencl(c[:0]).shape == (0, 2)


@pytest.mark.parametrize("values", [np.int8([-1, 2]), np.uint32(7), np.complex64([[1j], [2]])])
def test_types_and_shapes_carry_over(context, queue, values):
    a = from_pyopencl(cla.to_device(queue, np.asarray(values)))
    assert (a.dtype, a.shape) == (values.dtype, values.shape)
    with as_pyopencl(a, READ) as c:
        assert_array_equal(c.get(), values, strict=True)


def test_a_view_goes_on_sharing_it(context, queue):
    c = cla.to_device(queue, VALUES)
    view = from_pyopencl(c)[1:]
    with view.write() as host:
        host[:] = 7
    assert_array_equal(c.get()[1:], 7)


@pytest.mark.parametrize("is_recorded", [True, False])
def test_its_pending_work_comes_first(context, queue, is_recorded):
    other = cl.CommandQueue(queue.context)
    c = cla.to_device(other, VALUES)
    gate, event = write_later(other, c, -VALUES)
    if is_recorded:
        c = c.with_queue(None)
        c.add_event(event)
    a = from_pyopencl(c, context=context)
    assert holds_up(gate, queue)
    assert_array_equal(a, -VALUES)


def test_a_pool_cannot_reuse_what_we_borrow(context, queue):
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    a = from_pyopencl(cla.to_device(queue, VALUES, allocator=pool))
    cla.to_device(queue, -VALUES, allocator=pool)
    assert_array_equal(a, VALUES)
    assert pool.active_blocks == 1
    del a
    assert pool.active_blocks == 0


def test_either_side_may_own_the_queue_and_go_first():
    queue = queue_of(mirrored.Context("opencl"))
    gc.collect()
    own = cl.CommandQueue(cl.Context([queue.device]))
    context = context_on(own, "zero_copy=off,memory=1M")
    assert queue_of(context) == own
    arrays = [from_pyopencl(cla.to_device(each, VALUES)) for each in (queue, queue, own)]
    assert arrays[0].context is arrays[1].context and arrays[2].context is context
    del queue, own, context
    for array in arrays:
        assert_array_equal(array, VALUES)


@pytest.mark.parametrize("device", ["opencl,zero_copy=off"])
def test_what_cannot_be_shared_is_named(context, queue):
    c = cla.to_device(queue, VALUES)
    foreign = cla.to_device(cl.CommandQueue(cl.Context([queue.device])), VALUES)
    svm = cla.empty(queue, 4, float, allocator=cl.tools.SVMAllocator(queue.context, queue=queue))
    constant = cl.Buffer(queue.context, cl.mem_flags.READ_ONLY, 8)
    any_order = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    unordered = cl.CommandQueue(queue.context, properties=any_order)
    for words, call in [
        (r"strides are \(32, 8\)", lambda: from_pyopencl(c[::2])),
        (r"strides are \(8, 16\)", lambda: from_pyopencl(c.T)),
        ("another OpenCL context", lambda: from_pyopencl(foreign, context=context)),
        ("SVM", lambda: from_pyopencl(svm)),
        ("flags forbid", lambda: from_pyopencl(cla.Array(queue, 1, float, data=constant))),
        ("no queue", lambda: from_pyopencl(c.with_queue(None))),
        ("out-of-order", lambda: context_on(unordered)),
        ("out-of-order", lambda: from_pyopencl(c.with_queue(unordered), context=context)),
    ]:
        with pytest.raises(mirrored.ArgumentError, match=words):
            call()
    for words, call in [
        ("float16", lambda: from_pyopencl(cla.empty(queue, 1, np.float16))),
        ("not a ndarray", lambda: from_pyopencl(VALUES)),
        ("not a ndarray", lambda: as_pyopencl(VALUES).__enter__()),
        ("CommandQueue", lambda: context_on(queue.context)),
    ]:
        with pytest.raises(TypeError, match=words):
            call()
    with pytest.raises(mirrored.UnavailableError, match="on host"):
        queue_of(mirrored.Context("host"))
