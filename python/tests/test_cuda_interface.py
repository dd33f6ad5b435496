"""__cuda_array_interface__ and DLPack's streams. The driver's own calls play the other library.

The driver's double runs only the work that a wait depends on, so a missing order gives old values.
"""

import ctypes
import gc
import weakref
from ctypes import byref, c_size_t, c_uint64, c_void_p

import numpy as np
import pytest
from conftest import DEVICES
from numpy.testing import assert_array_equal

import mirrored
from mirrored import READ, BusyError

LEGACY = 1
MARK = np.frombuffer(b"\x40" * 8)[0]

pytestmark = pytest.mark.parametrize("device", [d for d in DEVICES if d.startswith("cuda")])


class Driver:
    def __init__(self):
        self.library = ctypes.CDLL("libcuda.so.1")

    def __call__(self, name, *arguments):
        assert getattr(self.library, name)(*arguments) == 0, name

    def load(self, address, count, stream):
        values = np.empty(count)
        where = c_void_p(values.ctypes.data), c_uint64(address), c_size_t(values.nbytes)
        self("cuMemcpyDtoHAsync_v2", *where, c_void_p(stream))
        self("cuStreamSynchronize", c_void_p(stream))
        return list(values)

    def mark(self, address, stream):
        """Queues making one double MARK."""
        self("cuMemsetD8Async", c_uint64(address), 0x40, c_size_t(8), c_void_p(stream))


@pytest.fixture
def cuda(context):
    driver, primary = Driver(), c_void_p()
    driver("cuDevicePrimaryCtxRetain", byref(primary), 0)
    driver("cuCtxPushCurrent_v2", primary)
    yield driver
    driver("cuCtxPopCurrent_v2", byref(primary))
    driver("cuDevicePrimaryCtxRelease_v2", 0)


@pytest.fixture
def stream(cuda):
    """One that does not wait for the legacy stream."""
    made = c_void_p()
    cuda("cuStreamCreate", byref(made), 1)
    yield made.value
    gc.collect()
    cuda("cuStreamDestroy_v2", made)


@pytest.fixture
def memory(cuda):
    """The address of the doubles 0 to 5."""
    address, values = c_uint64(), np.arange(6.0)
    cuda("cuMemAlloc_v2", byref(address), c_size_t(48))
    cuda("cuMemcpyHtoD_v2", address, c_void_p(values.ctypes.data), c_size_t(48))
    cuda("cuCtxSynchronize")
    yield address.value
    cuda("cuMemFree_v2", address)


class Foreign:
    def __init__(self, address, read_only=False, **entries):
        self.__cuda_array_interface__ = {
            "version": 3,
            "shape": (6,),
            "typestr": "<f8",
            "data": (address, read_only),
        } | entries


def test_an_array_stays_usable_beside_a_consumer_of_its_interface(cuda, copies):
    a = mirrored.asarray([1.0, 2.0, 3.0])
    a *= 2
    interface = a[1:].__cuda_array_interface__
    address, read_only = interface.pop("data")
    assert cuda.load(address, 2, interface.pop("stream")) == [4, 6]
    assert interface == {"version": 3, "shape": (2,), "typestr": "<f8", "strides": None}
    assert not read_only
    copies.expect(to_device=24)

    assert_array_equal(a, [2, 4, 6])
    cuda.mark(address, LEGACY)
    assert_array_equal(a, [2, MARK, 6])
    with a.write() as values:
        values[:] = 7
    assert cuda.load(address, 2, LEGACY) == [7, 7]
    copies.expect(to_device=24, to_host=48)


def test_an_export_holds_its_pointer_from_the_first_use_until_it_goes(cuda, stream):
    a = mirrored.asarray([1.0, 2.0])
    export = a.export()
    a *= 2
    address, _ = export.__cuda_array_interface__["data"]
    assert cuda.load(address, 2, export.__cuda_array_interface__["stream"]) == [2, 4]
    cuda.mark(address, stream)
    with pytest.raises(BusyError):
        a.sum()
    del export
    assert_array_equal(a, [MARK, 4])
    assert a.availability == "both"
    assert a.export(READ).__cuda_array_interface__["data"] == (address, True)


def test_listing_an_array_s_attributes_exposes_nothing(copies):
    a = mirrored.asarray([1.0, 2.0])
    shown = {name: getattr(a, name) for name in dir(a)}  # as a debugger does
    assert shown["availability"] == "host" and a.tolist() == [1, 2]
    copies.expect()


def test_only_device_memory_has_the_interface(context):
    assert mirrored.zeros((0, 2)).__cuda_array_interface__["data"] == (0, False)
    assert not hasattr(mirrored.zeros(2).export(side="host"), "__cuda_array_interface__")
    with pytest.raises(AttributeError, match="a tensor's on the host"):
        _ = mirrored.from_dlpack(np.zeros(2)).__cuda_array_interface__


@pytest.mark.parametrize("has_stream", [False, True])
def test_a_producer_s_memory_is_shared_in_order(cuda, memory, stream, copies, has_stream):
    producer = Foreign(memory, shape=(2, 3), strides=(24, 8), stream=stream if has_stream else None)
    alive, stream = weakref.ref(producer), stream if has_stream else LEGACY
    a = mirrored.from_dlpack(producer)
    del producer
    cuda.mark(memory, stream)
    a *= 2
    assert cuda.load(memory, 6, stream) == [2 * MARK, 2, 4, 6, 8, 10]
    copies.expect()
    assert alive() is not None
    del a
    assert alive() is None


def test_a_producer_s_flag_and_strides_are_heeded(cuda, memory):
    a = mirrored.from_dlpack(Foreign(memory, read_only=True))
    with pytest.raises(mirrored.ArgumentError, match="read-only"):
        a.fill(0)
    assert a.__cuda_array_interface__["data"] == (memory, True)
    copy = mirrored.asarray(Foreign(memory + 40, shape=(3,), strides=(-16,)))
    assert copy.availability == "device"
    assert_array_equal(copy, [5, 3, 1])
    assert mirrored.from_dlpack(Foreign(0, shape=(0,))).shape == (0,)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({"shape": (3,), "strides": (16,)}, "stride 0 is 2"),
        ({"shape": (3,), "strides": (12,)}, "not whole elements"),
        ({"strides": (8, 8)}, "do not fit"),
        ({"shape": (1000,)}, "8000 are needed"),
        ({"typestr": ">f8"}, "cannot hold >f8"),
        ({"typestr": "|b1"}, "cannot hold bool"),
        ({"mask": object()}, "a mask"),
        ({"stream": 0}, "the stream 0"),
        ({"version": 4}, "version 4"),
        ({"data": (4096, False)}, "not an address in CUDA's device memory"),
    ],
)
def test_what_an_array_cannot_stand_on_is_refused(memory, entries, cause):
    with pytest.raises(BufferError, match=cause):
        mirrored.from_dlpack(Foreign(memory, **entries))


@pytest.mark.parametrize("kind", [None, 0, 1, 2, "own"])
def test_dlpack_orders_the_consumer_s_stream_both_ways(cuda, stream, kind):
    given = stream if kind == "own" else kind
    a = mirrored.asarray([1.0, 2.0])
    a *= 2
    capsule = a.__dlpack__(stream=given, max_version=(1, 0))
    address = mirrored._capsules.data_of(capsule)
    assert cuda.load(address, 2, given or LEGACY) == [2, 4]
    cuda.mark(address, given or LEGACY)
    del capsule
    a *= 2
    assert_array_equal(a, [2 * MARK, 8])


def test_an_array_reaches_another_device_only_as_a_copy(context, memory):
    host = mirrored.Context("host")
    a = mirrored.asarray([1.0, 2.0])
    a *= 2
    with pytest.raises(BufferError, match="on cuda:0, but the context is on host"):
        mirrored.from_dlpack(a, context=host)
    with pytest.raises(BufferError, match="on a CUDA device, but the context is on host"):
        mirrored.from_dlpack(Foreign(memory), context=host)
    copy = mirrored.from_dlpack(a, context=host, copy=None)
    a *= 2
    assert_array_equal(copy, [2, 4])


def test_two_contexts_on_one_device_share_with_no_copy(device, copies):
    a = mirrored.asarray([1.0, 2.0])
    a *= 2
    other = mirrored.from_dlpack(a, context=mirrored.Context(device))
    other *= 2
    assert other.context.counters()["copies"] == 0
    del other
    copies.expect(to_device=16)
    assert_array_equal(a, [4, 8])
