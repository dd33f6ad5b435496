"""DLPack, with NumPy as the other library: versioned from NumPy 2.1 on, and legacy before."""

import ctypes
import gc
import subprocess
import sys
import threading
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import mirrored
from mirrored import READ, WRITE, BusyError

IS_VERSIONED = np.lib.NumpyVersion(np.__version__) >= "2.1.0"
TYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8", "c8", "c16"]
ONE_DEVICE = pytest.mark.parametrize("device", ["debug"])


def on_host(array, access=None):
    return np.from_dlpack(array.export(access, "host"))


def write(view, values):
    """Older NumPy marks all that it imports as read-only."""
    data = np.asarray(values, view.dtype)
    ctypes.memmove(view.ctypes.data, data.ctypes.data, data.nbytes)


class Legacy:
    """An array as a library from before DLPack 1.0 offers it."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


# ---- From NumPy ----


@pytest.mark.parametrize("offer", [np.asarray, Legacy, lambda x: x.__dlpack__()])
def test_each_sees_the_other_s_writes(copies, offer):
    x = np.arange(10.0)
    a = mirrored.from_dlpack(offer(x[3:7]))
    assert_array_equal(a, [3, 4, 5, 6])
    copies.expect()
    a *= 2
    assert_array_equal(x, [0, 1, 2, 6, 8, 10, 12, 7, 8, 9])
    x[3] = 1
    a *= 2
    assert_array_equal(x[3:7], [2, 16, 20, 24])
    copies.expect(to_device=64, to_host=64)
    a.fill(0)
    assert not x[3:7].any()
    x[4] = 5
    del a
    assert x[4] == 5


@pytest.mark.parametrize("device", ["opencl"])
def test_a_device_with_one_buffer_works_in_place_and_has_finished(copies):
    x = np.ones(1 << 18)
    a = mirrored.from_dlpack(x)
    a *= 2
    assert x[-1] == 2
    del a
    b = mirrored.asarray(x)
    b *= 2
    assert np.from_dlpack(b)[-1] == 4
    copies.expect()


@ONE_DEVICE
@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (1, 3, 1, 2)])
def test_every_type_and_shape_goes_there_and_back(context, shape):
    for dtype in TYPES:
        x = np.arange(np.prod(shape)).astype(dtype).reshape(shape)
        back = np.from_dlpack(mirrored.from_dlpack(x))
        assert (back.dtype, back.shape) == (x.dtype, x.shape)
        assert_array_equal(back, x)
        assert np.shares_memory(back, x) == bool(x.size)


def test_the_producer_lives_as_long_as_any_user_of_its_memory(context):
    x = np.arange(4.0)
    alive = weakref.ref(x)
    view = mirrored.from_dlpack(x)[1:]
    dat = mirrored.Dat(mirrored.Set(3), view)
    del x, view
    assert alive() is not None
    del dat
    gc.collect()
    assert alive() is None


def test_read_only_memory_stays_so(context):
    x = np.arange(3.0)
    x.flags.writeable = False
    if not IS_VERSIONED:
        with pytest.raises(BufferError):
            mirrored.from_dlpack(x)
        return
    a = mirrored.from_dlpack(x)
    assert a.sum() == 3
    for attempt in (
        lambda: a.fill(0),
        lambda: a.__imul__(2),
        lambda: a.__setitem__(0, 1),
        lambda: a.write().__enter__(),
        lambda: on_host(a, WRITE),
    ):
        with pytest.raises(mirrored.ArgumentError, match="read-only"):
            attempt()
    assert not on_host(a).flags.writeable
    with pytest.raises(BufferError, match="cannot mark an array as read-only"):
        a.__dlpack__()
    mirrored.from_dlpack(x, copy=True).fill(0)
    assert_array_equal(x, [0, 1, 2])


@ONE_DEVICE
@pytest.mark.parametrize(
    ("select", "cause"),
    [
        (lambda x: x.T, "stride 1 is 4"),
        (lambda x: x[::-1], "stride 0 is -4"),
        (lambda x: x[:, 1::2], "stride 1 is 2"),
        (lambda x: np.lib.stride_tricks.as_strided(x, (2, 4), (0, 8)), "stride 0 is 0"),
        (lambda x: x.view("u1").ravel()[1:17].view("i8"), "not aligned to the 8 bytes"),
    ],
)
def test_other_layouts_are_refused_or_copied_on_request(context, select, cause):
    x = select(np.arange(12).reshape(3, 4))
    with pytest.raises(BufferError, match=f"{cause}.*copy=None") as refusal:
        mirrored.from_dlpack(x)
    assert isinstance(refusal.value, mirrored.ArgumentError)
    assert_array_equal(mirrored.from_dlpack(x, copy=None), x)


@ONE_DEVICE
def test_only_a_copy_that_is_needed_or_demanded_is_made(context):
    x = np.zeros(2)
    shared, copied = (mirrored.from_dlpack(x, copy=copy) for copy in (None, True))
    same, other = (mirrored.from_dlpack(shared, copy=copy) for copy in (False, True))
    x[0] = 1
    assert [a[0] for a in (shared, copied, same, other)] == [1, 0, 1, 0]


@ONE_DEVICE
def test_a_capsule_is_used_once_and_a_refusal_does_not_use_it(context):
    x = np.arange(4.0)
    count = sys.getrefcount(x)
    capsule = x[::2].__dlpack__()
    with pytest.raises(BufferError):
        mirrored.from_dlpack(capsule)
    assert_array_equal(mirrored.from_dlpack(capsule, copy=True), [0, 2])
    with pytest.raises(ValueError, match="used already"):
        mirrored.from_dlpack(capsule)
    del capsule
    assert sys.getrefcount(x) == count


@ONE_DEVICE
def test_bad_arguments_are_named(context):
    a = mirrored.zeros(2)
    for error, cause, attempt in [
        (TypeError, "list.*neither __dlpack__", lambda: mirrored.from_dlpack([1])),
        (TypeError, "copy must be", lambda: mirrored.from_dlpack(a, copy="yes")),
        (BufferError, "float16", lambda: mirrored.from_dlpack(np.zeros(2, "f2"), copy=True)),
        (BufferError, "stream must be None", lambda: a.__dlpack__(stream=1)),
        (BufferError, r"dl_device is \(2, 0\)", lambda: a.__dlpack__(dl_device=(2, 0))),
        (ValueError, "a side is", lambda: a.export(side="gpu")),
    ]:
        with pytest.raises(error, match=cause):
            attempt()
    assert not hasattr(a, "__cuda_array_interface__")
    assert not hasattr(a.export(), "__cuda_array_interface__")


def test_asarray_copies_what_has_only_the_protocol(context):
    x = np.arange(4.0)
    a = mirrored.asarray(Legacy(x[::2]), "f4", name="a")
    x[0] = 9
    assert (a.dtype, "'a'" in repr(a)) == ("f4", True)
    assert_array_equal(a, [0, 2])


# ---- To NumPy ----


def test_a_view_is_current_and_its_writes_arrive(copies):
    a = mirrored.asarray(np.arange(4.0))
    a *= 2
    view = on_host(a[1:3])
    assert_array_equal(view, [2, 4])
    copies.expect(to_device=32, to_host=16)
    write(view, [7, 8])
    with pytest.raises(BusyError):
        a *= 2
    a[3:] *= 2
    del view
    a *= 2
    copies.expect(to_device=16)
    assert_array_equal(a, [0, 14, 16, 24])


def test_only_an_active_cuda_device_is_offered_unasked(context):
    a = mirrored.asarray([1.0, 2.0])
    assert a.__dlpack_device__() == ((2, 0) if context.resource == "cuda:0" else (1, 0))
    with mirrored.offloading(False):
        assert_array_equal(np.from_dlpack(a), [1, 2])
    if IS_VERSIONED:
        assert_array_equal(np.from_dlpack(a, device="cpu"), [1, 2])


def test_read_only_exports_overlap_and_keep_the_device_side(copies):
    a = mirrored.asarray([1.0, 2.0])
    a *= 2
    if not IS_VERSIONED:
        with pytest.raises(BufferError, match="read-only"):
            on_host(a, READ)
        return
    first, second = on_host(a, READ), on_host(a, READ)
    assert np.shares_memory(first, second)
    assert not first.flags.writeable
    with pytest.raises(BusyError):
        a.fill(1)
    assert a.availability == "both"
    copies.expect(to_device=16, to_host=16)


@pytest.mark.parametrize("side", ["host", "device"])
@pytest.mark.parametrize("version", [None, (0, 8), (1, 0), (2, 0)])
def test_either_side_is_shared_or_copied_in_either_version(context, side, version):
    a = mirrored.asarray([1.0, 2.0])
    capsule = a.export(READ, side).__dlpack__(max_version=version, copy=True)
    assert ("versioned" in repr(capsule)) == (version is not None and version[0] > 0)
    copy = mirrored.from_dlpack(capsule)
    copy *= 2
    shared = mirrored.from_dlpack(a.export(side=side).__dlpack__(max_version=version))
    shared *= 3
    del shared
    assert_array_equal(a, [3, 6])
    assert_array_equal(copy, [2, 4])


def test_a_view_outlives_its_array_and_context_and_ends_on_any_thread(device):
    context = mirrored.Context(device)
    views = [on_host(mirrored.asarray([1.0, 2.0], context=context))]
    del context
    gc.collect()
    assert_array_equal(views[0], [1, 2])
    thread = threading.Thread(target=views.clear)
    thread.start()
    thread.join()


@ONE_DEVICE
def test_an_unused_capsule_lets_go_even_while_an_exception_is_pending(context):
    a = mirrored.from_dlpack(np.zeros(2))
    with pytest.raises(ZeroDivisionError):
        _ = a.__dlpack__(), 1 / 0
    a.fill(1)


@ONE_DEVICE
def test_a_deleter_may_run_on_a_thread_that_python_does_not_know(context):
    x = np.zeros(2)
    alive = weakref.ref(x)
    address, _ = mirrored._capsules.take(mirrored.from_dlpack(x).__dlpack__(max_version=(1, 0)))
    del x
    assert alive() is not None
    deleter, thread, libc = (
        ctypes.c_void_p.from_address(address + 16),
        ctypes.c_ulong(),
        ctypes.CDLL(None),
    )
    assert libc.pthread_create(ctypes.byref(thread), None, deleter, ctypes.c_void_p(address)) == 0
    libc.pthread_join(thread, None)
    assert alive() is None


AT_EXIT = """
import ctypes, numpy as np, mirrored
mirrored.set_default_context(mirrored.Context("debug"))
chain = np.from_dlpack(mirrored.from_dlpack(np.ones(2)))
cycle = [mirrored.zeros(2).__dlpack__(), mirrored.from_dlpack(np.ones(2))]
cycle.append(cycle)
address, _ = mirrored._capsules.take(mirrored.zeros(2).__dlpack__(max_version=(1, 0)))
deleter = ctypes.c_void_p.from_address(address + 16)
ctypes.CDLL(None)["__cxa_atexit"](deleter, ctypes.c_void_p(address), None)
"""


def test_tensors_may_last_until_the_interpreter_exits_and_beyond():
    done = subprocess.run([sys.executable, "-c", AT_EXIT], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (0, b"")
