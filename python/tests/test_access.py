"""NumPy views of the host side. On `debug`, a use of memory that is not held crashes."""

import contextlib
import gc
import io
import pdb
import sys
import weakref

import numpy as np
import pytest

import mirrored

# Each keeps the address of a view's memory, and has a way to index it.
ESCAPES = {
    "list": (lambda x: [x], lambda kept: kept[0]),
    "slice in a list": (lambda x: [x[:2]], lambda kept: kept[0]),
    "memoryview": (memoryview, lambda kept: kept),
    "memoryview of a slice": (lambda x: memoryview(x[:2]), lambda kept: kept),
    "frombuffer": (lambda x: np.frombuffer(x.data), lambda kept: kept),
    "flat": (lambda x: x.flat, lambda kept: kept),
    "subclass": (lambda x: x.view(np.recarray), lambda kept: kept),
    "as_strided": (np.lib.stride_tricks.as_strided, lambda kept: kept),
    "dlpack": (np.from_dlpack, lambda kept: kept),
    "base": (lambda x: x.base, lambda kept: kept),
}


def on_device(values):
    a = mirrored.asarray(values)
    a.prefetch("device")
    a.drop("host")
    return a


def test_each_mode_copies_only_what_it_needs(copies):
    a = on_device([1.0, 2.0, 3.0])
    copies.take()
    with a.write() as x:
        x[:] = [4, 5, 6]
    copies.expect()
    a.drop("host")
    copies.expect(to_device=24)
    with a[1:].read() as x:
        assert x.tolist() == [5, 6]
    copies.expect(to_host=16)
    with a.read_write() as x:
        x += 1
    copies.expect(to_host=8)
    assert a.sum() == 18
    copies.expect(to_device=24, to_host=8)


@pytest.mark.parametrize("shape", [(), (0,), (3, 0), (2, 3, 4)])
def test_a_view_has_the_shape_and_type(context, shape):
    values = np.arange(np.prod(shape)).astype(np.int16).reshape(shape)
    a = mirrored.zeros(shape, np.int16)
    with a.write() as x:
        x[...] = values
    with a.read() as x:
        assert type(x) is np.ndarray and x.dtype == np.int16 and not x.flags.writeable
        assert np.array_equal(x, values)


def test_a_view_is_the_memory_itself(context):
    a = mirrored.asarray([1.0, 2.0])
    with a.read() as x, a[1:].read() as y:
        assert y.ctypes.data == x.ctypes.data + 8


def test_read_only_cannot_be_undone(context):
    a = mirrored.asarray([1.0, 2.0])
    with a.read() as x:
        for view in (x, x.base, x[:], x.view(np.uint8), np.frombuffer(x), np.asarray(x.data)):
            with pytest.raises(ValueError, match="WRITEABLE"):
                view.flags.writeable = True
            with pytest.raises(ValueError, match="read-only"):
                view[0] = 0
        with pytest.raises(TypeError, match="read-only"):
            memoryview(x)[0] = 0.0
        with pytest.raises(TypeError):
            memoryview(x.base.base)
        assert x.tolist() == [1, 2]


def test_the_block_closes_the_views_that_variables_name(context):
    a = mirrored.zeros((2, 2))
    with a.read_write() as x:
        alias, flipped = x, x.T
        for row in x:
            row[:] = [1, 2]
        total = lambda: x.sum()  # noqa: E731
        kept = x.copy()
    a += a
    assert np.asarray(a).tolist() == [[2, 4], [2, 4]] and kept.tolist() == [[1, 2], [1, 2]]
    for view in (x, alias, flipped, row):
        assert "closed at the end of its with block" in repr(view)
        with pytest.raises(ValueError, match="read-only"):
            view[...] = 9
        with pytest.raises(IndexError):
            view[0]
        for use in (len, float, list, np.sum, np.negative, lambda v: v + 1, lambda v: kept + v):
            with pytest.raises((TypeError, ValueError)):
                use(view)
    with pytest.raises(TypeError):
        total()
    for use in (bool, lambda v: v.astype(float), lambda v: v.tolist() == (0,)):
        with pytest.raises(ValueError, match="closed at the end"):
            use(x)


def test_a_block_at_the_top_of_a_module_closes_its_views(context):
    names = {"a": mirrored.zeros(2)}
    exec("with a.write() as x:\n  y = x[:]\n  y[:] = 3\ntotal = a.sum()", names)
    assert names["total"] == 6


def test_a_block_closes_its_views_under_a_debugger(context):
    a = mirrored.zeros(2)
    with a.write() as x:
        x[:] = 3
        shown = sys._getframe().f_locals  # a debugger keeps this
    assert a.sum() == 6 and shown["a"] is a


@pytest.mark.parametrize("device", ["debug"])
def test_a_block_at_a_debuggers_prompt_leaves_the_programs_variables(context):
    def peek():
        with mirrored.asarray([7]).read() as x:
            return x

    def stopped():
        number, shown = 5, io.StringIO()
        typed = io.StringIO("up\np peek()\ncontinue\n")
        pdb.Pdb(stdin=typed, stdout=shown, nosigint=True, readrc=False).set_trace()
        return number, shown.getvalue()

    def program(peek):
        return stopped()

    number, shown = program(peek)
    assert number == 5 and "array([7])" in shown


def test_blocks_work_through_other_context_managers(context):
    @contextlib.contextmanager
    def opened(array):
        with array.read_write() as inner:
            yield inner

    a = mirrored.zeros(2)
    with opened(a) as x:
        x += 1
    with contextlib.ExitStack() as stack:
        y = stack.enter_context(a.read_write())
        y += 1
    assert a.sum() == 4


def test_an_exception_frees_the_array(context):
    def fail(values):
        values[0] = 5
        raise KeyError

    a = mirrored.zeros(2)
    with pytest.raises(KeyError) as caught, a.read_write() as x:
        fail(x)
    assert caught.tb is not None and a.sum() == 5


def test_a_block_keeps_no_other_variable_alive(context):
    other = mirrored.zeros(1)
    watched = weakref.ref(other)
    with mirrored.zeros(1).read() as x:
        assert x[0] == 0
    del other
    assert watched() is None


@pytest.mark.parametrize("escape", [name for name in ESCAPES if name != "dlpack"])
def test_a_write_through_an_escaped_view_is_kept(context, escape):
    keep, index = ESCAPES[escape]
    a = on_device([1.0, 2.0, 3.0])
    with a.read_write() as x:
        kept = keep(x)
    with pytest.raises(mirrored.BusyError, match="host pointer.*NumPy view"):
        a.sum()
    index(kept)[0] = 10.0
    del kept, x
    assert a.sum() == 15


@pytest.mark.parametrize("escape", ESCAPES)
def test_an_escaped_view_outlives_everything(device, escape):
    keep, index = ESCAPES[escape]
    a = mirrored.asarray([1.0, 2.0, 3.0], context=mirrored.Context(device))
    with a.read_write() as x:
        x = keep(x)  # the view has one reference again, but not from a variable
    with contextlib.suppress(mirrored.BusyError):
        a.drop("host")
    with pytest.raises(mirrored.BusyError):
        a.fill(0)
    other = a.context
    del a
    assert mirrored.asarray([7.0, 8.0, 9.0], context=other)[0] == 7
    del other
    assert index(x)[0] == 1 and index(x)[1] == 2


def test_a_returned_view_blocks_only_writes(context):
    def peek(array):
        with array.read() as x:
            return x

    a = mirrored.asarray([1.0, 2.0])
    gc.disable()
    try:
        seen = peek(a)
        assert a.sum() == 3 and seen.tolist() == [1, 2]
        with pytest.raises(BufferError):
            a += a
        del seen
        a += a
    finally:
        gc.enable()
    assert a.sum() == 6


def test_only_overlapping_blocks_conflict(context):
    a = mirrored.zeros(4)
    with a[:2].write() as low, a[2:].write() as high:
        low[:], high[:] = 1, 2
        with pytest.raises(mirrored.BusyError), a[1:3].read():
            pass
    assert np.asarray(a).tolist() == [1, 1, 2, 2]
