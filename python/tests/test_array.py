"""Making, indexing, copying and describing arrays."""

import copy
import itertools
import pickle

import numpy as np
import pytest

import mirrored

TYPES = [np.dtype(code) for code in "i1 u1 i2 u2 i4 u4 i8 u8 f4 f8 c8 c16".split()]  # noqa: SIM905
on_debug = pytest.mark.parametrize("device", ["debug"])


@pytest.mark.parametrize("dtype", TYPES, ids=str)
def test_values_survive_a_round_trip(copies, dtype):
    values = np.arange(6).astype(dtype).reshape(3, 2)
    a = mirrored.asarray(values)
    assert (a.dtype, a.shape, a.ndim, a.size, len(a)) == (dtype, (3, 2), 2, 6, 3)
    copies.expect()
    a.drop("host")
    assert np.array_equal(a, values)
    copies.expect(to_device=a.nbytes, to_host=values.nbytes)


@on_debug
def test_asarray_copies_all_but_an_array(context):
    values = np.arange(4.0)
    a = mirrored.asarray(values)
    values[0] = 9
    assert a[0] == 0
    assert mirrored.asarray(a) is a and mirrored.asarray(a, "f8", context=context) is a
    assert mirrored.asarray(a, np.float32).dtype == np.float32
    other = mirrored.Context("host")
    moved = mirrored.asarray(a, context=other)
    assert moved.context == other != context and list(moved) == [0, 1, 2, 3]
    assert mirrored.asarray(moved) is moved


@on_debug
@pytest.mark.parametrize(
    "values",
    [np.arange(12.0).reshape(3, 4).T, np.arange(6)[::-2], np.arange(3, dtype=">i4"), 2.5, [], [[]]],
    ids=["transposed", "strided", "swapped", "number", "empty", "no columns"],
)
def test_asarray_takes_any_layout(context, values):
    assert np.asarray(mirrored.asarray(values)).tolist() == np.asarray(values).tolist()


@on_debug
def test_bad_shapes_and_types_are_refused(context):
    for dtype in (bool, np.float16, object, "U1", ">f8"):
        with pytest.raises(TypeError, match="an Array cannot hold"):
            mirrored.zeros(2, dtype)
    for shape in (-1, (2, -1), 2**70, (2**40, 2**40)):
        with pytest.raises((ValueError, MemoryError)):
            mirrored.zeros(shape)
    for make in (
        lambda: mirrored.zeros(2.0),
        lambda: mirrored.zeros(2, context="host"),
        lambda: mirrored.Array([1]),
        lambda: len(mirrored.zeros(())),
        lambda: hash(mirrored.zeros(1)),
    ):
        with pytest.raises(TypeError):
            make()
    with pytest.raises(AttributeError):
        mirrored.zeros(2).shape = (1, 2)
    assert mirrored.zeros(np.array([2, 3])).shape == (2, 3)


@on_debug
def test_numpy_gets_a_copy_that_is_writable_only_on_request(context):
    a = mirrored.asarray([1.0, 2.0])
    with pytest.raises(ValueError, match="read-only"):
        np.asarray(a)[0] = 5
    mine = np.array(a)
    mine[0] = 5
    assert a[0] == 1 and np.asarray(a, np.int8).dtype == np.int8
    with pytest.raises(ValueError, match="only copy"):
        a.__array__(copy=False)


@on_debug
def test_every_index_gives_numpys_view_or_is_refused(context):
    values = np.arange(24.0).reshape(4, 3, 2)
    a = mirrored.asarray(values)
    parts = [0, -1, np.int8(1), 4, None, ...]
    parts += [slice(*s) for s in [(None,), (1, 3), (-1, 9), (3, 1), (0, 4, 2), (1, 0, -1)]]
    views = 0
    for key in itertools.chain(*(itertools.product(parts, repeat=n) for n in range(4))):
        try:
            expected = values[key]
        except IndexError:
            with pytest.raises(IndexError):
                a[key]
            continue
        if not expected.flags.c_contiguous:
            with pytest.raises(NotImplementedError, match="needs strides"):
                a[key]
            continue
        found = a[key]
        assert isinstance(found, mirrored.Array) == isinstance(expected, np.ndarray), key
        assert found.shape == expected.shape and np.array_equal(found, expected), key
        views += 1
    assert views > 500


@on_debug
def test_other_indices_are_refused(context):
    a = mirrored.zeros(3)
    for key in ([0, 1], np.array([True, False, True]), True, mirrored.zeros(1, int)):
        with pytest.raises(NotImplementedError, match="list or a mask"):
            a[key] = 1
    with pytest.raises(IndexError, match="1.0"):
        a[1.0]


def test_views_share_values_and_move_only_their_rows(copies):
    a = mirrored.asarray(np.arange(8.0).reshape(4, 2))
    middle = a[1:-1]
    middle += middle
    copies.expect(to_device=32)
    assert a.reshape(-1)[3] == 6
    copies.expect(to_host=8)
    del middle
    assert [list(row) for row in a] == [[0, 1], [4, 6], [8, 10], [6, 7]]
    copies.expect(to_host=24)


def test_assignment_follows_numpy(context):
    expected = np.arange(12.0).reshape(6, 2)
    a = mirrored.asarray(expected)
    for x in (expected, a):
        x[0] = 7
        x[1:3] = [[1, 2], [3, 4]]
        x[3:5] = np.array([[8], [9]], np.int8)
        x[1:] = x[:-1]
        x[:-2] = x[2:]
        x[-1, 0], x[0, 1] = x[0, 1], x[-1, 0]
        x[2, 0] += 0.5
        x[2:] = x[2]
        x[1] = x[:1]
        x[:0] = 1
    assert np.array_equal(a, expected)


def test_assignment_copies_nothing_between_the_sides(copies):
    a = mirrored.zeros((3, 2))
    a[0] = 1.5
    a[1] = a[0]
    a[2] = [3, 4]
    b = a[:2].copy()
    b.fill(2)
    copies.expect()
    assert np.asarray(a).tolist() == [[1.5, 1.5], [1.5, 1.5], [3, 4]]
    copies.expect(to_host=32)


@on_debug
def test_bad_assignments_change_nothing(context):
    a = mirrored.asarray([[1, 2, 3], [4, 5, 6]])
    for values in (np.zeros((3, 2)), np.zeros(6), mirrored.zeros((3, 2), int), [1, 2]):
        with pytest.raises(ValueError, match=r"into shape \(2, 3\)"):
            a[:] = values
    with pytest.raises(OverflowError):
        a.fill(2**70)
    with pytest.raises(ValueError):
        a.fill([1, 2, 3])
    with pytest.raises(TypeError):
        a[0] = 1j
    with pytest.raises(ValueError, match="another context"):
        a[0] = mirrored.zeros(3, int, context=mirrored.Context("host"))
    assert np.asarray(a).tolist() == [[1, 2, 3], [4, 5, 6]]


@on_debug
def test_fill_keeps_every_bit(context):
    big, zero = mirrored.zeros(2, np.uint64), mirrored.zeros(2)
    big.fill(2**64 - 1)
    zero.fill(-0.0)
    assert big[1] == 2**64 - 1 and np.signbit(zero[1])


@on_debug
def test_reshape_is_a_view(context):
    a = mirrored.zeros(6)
    a.reshape(2, -1)[1, 0] = 4
    assert a[3] == 4 and a.reshape((3, 2)).shape == (3, 2) and a[3:4].reshape(()).item() == 4
    for shape in ((4,), (-1, 4), (-1, -1), (-2, -3), (0, -1)):
        with pytest.raises(ValueError, match="cannot reshape"):
            a.reshape(shape)


def test_astype_converts_on_the_active_side(copies):
    a = mirrored.asarray([-1.5, 2.5, 1e9])
    b = a.astype(np.int16)
    copies.expect(to_device=24)
    assert b.dtype == np.int16 and list(b) == [-1, 2, 32767]
    assert a.astype(float, copy=False) is a and a.astype(float) is not a


@on_debug
def test_losing_imaginary_parts_warns(context):
    with pytest.warns(Warning, match="imaginary"):
        assert mirrored.asarray([1 + 2j]).astype(float)[0] == 1


def test_copies_and_pickles_are_independent(context):
    a = mirrored.asarray([[1.0, 2.0], [3.0, 4.0]])[1:]
    others = [a.copy(), copy.copy(a), copy.deepcopy([a])[0], pickle.loads(pickle.dumps(a))]
    a.fill(0)
    for b in others:
        assert b.context == context and np.asarray(b).tolist() == [[3, 4]]


@on_debug
def test_one_element_is_a_number(context):
    assert bool(mirrored.asarray([2])) and not mirrored.zeros(())
    assert (int(mirrored.asarray(2.5)), float(mirrored.asarray(3))) == (2, 3.0)
    assert complex(mirrored.asarray(1j)) == 1j and 4 in mirrored.asarray([[3, 4]])
    for size in (0, 2):
        with pytest.raises(ValueError, match="truth value"):
            bool(mirrored.zeros(size))


@on_debug
def test_repr_shows_availability_and_copies_nothing(copies):
    a = mirrored.asarray([1, 2], np.int8, name="flags")
    assert repr(a) == (
        "<mirrored.Array 'flags' shape=(2,) dtype=int8 context=debug availability=host>"
    )
    a.prefetch("device")
    assert a.availability == "both"
    a.drop("host")
    assert "availability=device" in str(a)
    a[:1] = [5]
    assert "availability=split" in repr(a) and a[1:].availability == "device"
    copies.expect(to_device=2)
    with pytest.raises(ValueError, match="'gpu'"):
        a.prefetch("gpu")
