"""Operators and ufuncs, against NumPy. Most run on `debug` only, since each is a kernel."""

import itertools
import operator

import numpy as np
import pytest

import mirrored
from mirrored import _formulas, _promotion

on_debug = pytest.mark.parametrize("device", ["debug"])

UFUNCS = sorted({*_formulas._WRITTEN, *(u for u, _ in _formulas._CALLED)}, key=lambda u: u.__name__)
COMPLEX = [np.multiply, np.divide, np.power, np.absolute, np.conjugate, np.arcsinh]
CASES = [(u, "f8") for u in UFUNCS if _formulas.has_formula(u, np.dtype("f8"))]
CASES += [(u, "i4") for u in UFUNCS if _formulas.has_formula(u, np.dtype("i4"))]
CASES += [(u, "c8") for u in COMPLEX] + [(np.floor_divide, "u1"), (np.remainder, "f4")]
ON_EVERY_DEVICE = [(np.remainder, "f4"), (np.floor_divide, "i4"), (np.power, "c8")]


def samples(dtype):
    if dtype.kind == "c":
        return np.array([1 + 2j, -0.5 + 0.25j, 3, -2 - 1j], dtype)
    if dtype.kind == "f":
        return np.array([0, -0.0, 0.1, 0.5, 1, -1, -2.5, 7, 1e9, np.inf, -np.inf, np.nan], dtype)
    limits = np.iinfo(dtype)
    ends = np.array([limits.min, limits.max], dtype)
    return np.concatenate([np.array([0, 1, 2, 7, -1, -3]).astype(dtype), ends])


def check_ufunc(ufunc, code):
    """On every pair of samples. A wider output takes it past the library's own kernels."""
    dtype = np.dtype(code)
    values = samples(dtype)
    others = values[values >= 0] if ufunc is np.power and dtype.kind == "i" else values
    operands = [grid.ravel() for grid in np.meshgrid(values, others)][: ufunc.nin]
    with np.errstate(all="ignore"):
        expected = ufunc(*operands)
    wide = {"u1": "u2", "i4": "i8", "f4": "f8", "f8": "c16", "c8": "c16"}
    out = mirrored.zeros(expected.shape, wide[code])
    assert ufunc(*map(mirrored.asarray, operands), out=out) is out
    found = np.asarray(out)
    if expected.dtype.kind in "iu":
        assert np.array_equal(found, expected)
    else:
        found = found if expected.dtype.kind == "c" else found.real
        np.testing.assert_allclose(found, expected, rtol=16 * np.finfo(dtype).eps)
    if ufunc in (np.remainder, np.floor_divide, np.negative, np.absolute):
        zero = expected == 0
        assert np.array_equal(np.signbit(found[zero].real), np.signbit(expected[zero]))


def label(value):
    return getattr(value, "__name__", value)


@on_debug
@pytest.mark.parametrize(("ufunc", "code"), CASES, ids=label)
def test_each_ufunc_agrees_with_numpy(context, ufunc, code):
    check_ufunc(ufunc, code)


@pytest.mark.parametrize(("ufunc", "code"), ON_EVERY_DEVICE, ids=label)
def test_ufuncs_agree_on_every_device(context, ufunc, code):
    check_ufunc(ufunc, code)


@pytest.mark.parametrize(
    ("ufunc", "operands", "result"),
    [
        (np.add, ("f4", 2.0), "f4"),
        (np.add, ("f4", 1j), "c8"),
        (np.add, ("f4", np.float64(2)), "f8"),
        (np.add, ("i1", 2), "i1"),
        (np.add, ("i1", np.int64(2)), "i8"),
        (np.add, ("i1", 2.0), "f8"),
        (np.add, ("i1", 1j), "c16"),
        (np.divide, ("i1", 2), "f8"),
        (np.hypot, ("i2", np.uint16(2)), "f4"),
        (np.sqrt, ("i1",), "f4"),
        (np.absolute, ("c8",), "f4"),
    ],
)
def test_python_numbers_are_weak_and_numpys_are_not(ufunc, operands, result):
    kinds = [_promotion.kind_of(np.zeros(1, x) if type(x) is str else x) for x in operands]
    assert _promotion.loop_types(ufunc, tuple(kinds), None)[1] == result


def test_two_arrays_promote_as_in_numpy():
    arrays = [np.ones(2, code) for code in "bBhHiIlLfdFD"]
    for ufunc, x, y in itertools.product([np.add, np.divide, np.power], arrays, arrays):
        kinds = (_promotion.kind_of(x), _promotion.kind_of(y))
        assert _promotion.loop_types(ufunc, kinds, None)[1] == ufunc(x, y).dtype


def test_arithmetic_stays_on_the_device(copies):
    def compute(x, n):
        y = np.sqrt(2 * x + x) - x
        y += x
        y *= 2
        return y, n / 2

    inputs = np.array([[1.0, 2.0], [3.0, 4.0]]), np.array([1, -3], np.int32)
    found = compute(*map(mirrored.asarray, inputs))
    copies.expect(to_device=40)
    for a, expected in zip(found, compute(*inputs), strict=True):
        assert isinstance(a, mirrored.Array) and a.dtype == expected.dtype
        np.testing.assert_allclose(a, expected, rtol=1e-14)
    copies.expect(to_host=48)


def test_arithmetic_stays_on_the_host_without_offloading(copies):
    a = mirrored.asarray([1.0, 2.0])
    with mirrored.offloading(False):
        b = 2 * a + a
        assert b.sum() == 9 and list(b) == [3, 6]
    copies.expect()


@on_debug
@pytest.mark.parametrize("name", ["sub", "truediv", "floordiv", "mod", "pow", "and", "or", "xor"])
def test_each_operator_is_forward_reflected_and_in_place(context, name):
    plain, in_place = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
    dtype = np.int32 if name in ("and", "or", "xor") else float
    x, y = np.array([7, 2, 5], dtype), np.array([3, 4, 6], dtype)
    a = mirrored.asarray(x)
    for found, expected in [(plain(a, y), plain(x, y)), (plain(y, a), plain(y, x))]:
        assert isinstance(found, mirrored.Array)
        np.testing.assert_allclose(found, expected, rtol=1e-14)
    np.testing.assert_allclose(getattr(a, f"__r{name}__")(y), plain(y, x), rtol=1e-14)
    assert in_place(a, mirrored.asarray(y)) is a
    np.testing.assert_allclose(a, plain(x, y), rtol=1e-14)


@on_debug
def test_any_kind_of_operand(context):
    a = mirrored.asarray([1.0, 4.0])
    assert list(-a) == [-1, -4] and list(abs(-a)) == list(+a) == [1, 4]
    assert list(a**2) == [1, 16] and list(a**0.5) == [1, 2] and list(a**-1) == [1, 0.25]
    for two in (2, 2.0, np.float32(2), np.array([2]), [2, 2], mirrored.asarray(2.0)):
        assert isinstance(two * a, mirrored.Array) and list(two * a) == [2, 8]
    x = before = np.ones(2)
    x += a
    assert x is before and x.tolist() == [2, 5]
    assert (mirrored.zeros((0, 2)) + a).shape == (0, 2)
    small = mirrored.asarray([100], np.int8)
    assert (small + 100)[0] == -56 and np.add(small, 100, dtype=np.int32)[0] == 200


@on_debug
def test_broadcasting_rows_stays_on_the_device(copies):
    x = np.arange(30.0).reshape(5, 3, 2)
    a = mirrored.asarray(x)
    found = a + a[1], a + a[0, 1].reshape(1, 2)
    copies.expect(to_device=x.nbytes)
    assert np.array_equal(found[0], x + x[1]) and np.array_equal(found[1], x + x[0, 1])
    assert np.array_equal(a + x[:, :, :1], x + x[:, :, :1])


def test_overlapping_operands_are_read_first(context):
    expected = np.arange(1.0, 200.0)
    a = mirrored.asarray(expected)
    for x in (expected, a):
        x[1:] += x[:-1]
        x[:-1] += x[1:]
        np.multiply(2, x[:-1], out=x[1:])
        np.multiply(x[:1], x, out=x)
    assert np.array_equal(a, expected)


@on_debug
def test_mistakes_are_refused_and_change_nothing(context):
    a, n = mirrored.asarray([[1.0, 2.0, 3.0]] * 2), mirrored.asarray([1, 2], np.uint8)
    with pytest.raises(ValueError, match=r"\(2, 3\) and \(3, 2\)"):
        a + a.reshape(3, 2)
    with pytest.raises(ValueError, match=r"output of shape \(3,\)"):
        a[0] += a
    with pytest.raises(TypeError, match="float64 result of divide to uint8"):
        n /= 2
    with pytest.raises(OverflowError, match="-1 out of bounds for uint8"):
        n += -1
    for exponent in (-1, mirrored.asarray([1, -1], np.int32)):
        with pytest.raises(ValueError, match="negative integer powers"):
            mirrored.asarray([2, 2]) ** exponent
    with pytest.raises(ValueError, match="another context"):
        a += mirrored.zeros((2, 3), context=mirrored.Context("host"))
    for other in ("text", None, np.ma.masked_all((2, 3))):
        with pytest.raises(TypeError, match="in place"):
            a += other
    with pytest.raises(TypeError):
        a & a
    assert np.asarray(a).tolist() == [[1, 2, 3]] * 2 and list(n) == [1, 2]


@on_debug
def test_other_classes_keep_their_own_arithmetic(context):
    class Other:
        def __radd__(self, left):
            return "other"

    a = mirrored.asarray([1.0, 2.0])
    assert a + Other() == "other"
    assert (a + np.ma.array([1, 1], mask=[True, False])).tolist() == [None, 3]


@on_debug
def test_comparisons_give_numpy_booleans(context):
    a = mirrored.asarray([1.0, 2.0, np.nan])
    assert (a == a).tolist() == [True, True, False] and (a != 2).tolist() == [True, False, True]
    assert [(a < 2).sum(), (a <= 2).sum(), (a > 2).sum(), (a >= 2).sum()] == [1, 2, 0, 1]


@on_debug
def test_arithmetic_keeps_no_memory(context):
    def used():
        return context.counters()["device_bytes_used"]

    before = used()
    a = mirrored.asarray(np.ones(10_000))
    b = a[:1] * (2 * a)
    assert used() >= before + 2 * a.nbytes
    del a, b
    assert used() <= before
