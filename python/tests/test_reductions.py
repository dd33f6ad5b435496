"""Reductions, products, and NumPy's other functions."""

import numpy as np
import pytest

import mirrored

on_debug = pytest.mark.parametrize("device", ["debug"])


def same(found, expected):
    assert type(found) is type(expected)
    np.testing.assert_allclose(found, expected, rtol=1e-6 if found.itemsize == 4 else 1e-14)


def test_reductions_copy_only_their_results(copies):
    x = np.random.default_rng(1).normal(1, 1, size=100)
    a = mirrored.asarray(x)
    calls = [np.sum, np.mean, np.min, np.max, np.linalg.norm, np.add.reduce, lambda v: v @ v]
    calls += [lambda v: np.dot(v, v), lambda v: v.dot(v), lambda v: v.sum(axis=-1)]
    calls += [lambda v: v.mean(), lambda v: v.min(), lambda v: v.max(0)]
    for call in calls:
        same(call(a), call(x))
    copies.expect(to_device=800, to_host=8 * len(calls))


@on_debug
def test_results_have_numpys_types(context):
    for x in (np.array([100, 100, -7], np.int8), np.array([2**63, 2**62], np.uint64)):
        a = mirrored.asarray(x)
        for call in (np.sum, np.max, lambda v: v @ v):
            assert type(call(a)) is type(call(x)) and call(a) == call(x)
        for call in (np.mean, np.linalg.norm, lambda v: v.sum(dtype=float)):
            same(call(a), call(x))
    x = np.array([1.5, 2], np.float32)
    same(mirrored.asarray(x).mean(), x.mean())
    same(mirrored.asarray(x) @ [1, 2], x @ [1, 2])


@on_debug
def test_only_vdot_conjugates(context):
    x, y = np.array([1 + 2j, 3 - 1j]), np.array([2j, 1 + 1j])
    a, b = mirrored.asarray(x), mirrored.asarray(y)
    for call in (np.dot, np.vdot, np.matmul, lambda u, v: np.linalg.norm(u)):
        same(call(a, b), call(x, y))
    with pytest.raises(TypeError, match="complex128"):
        a.max()


@on_debug
def test_norms(context):
    x = np.array([[3.0, -4.0], [1.0, 2.0]])
    a = mirrored.asarray(x)
    for order in (1, 2, np.inf):
        same(np.linalg.norm(a[0], order), np.linalg.norm(x[0], order))
        with pytest.raises(NotImplementedError, match=f"ord={order}"):
            np.linalg.norm(a, order)
    same(np.linalg.norm(a, "fro"), np.linalg.norm(x))


def test_empty_arrays_and_nan(context):
    empty = mirrored.zeros((0, 2))
    assert empty.sum() == 0 and np.linalg.norm(empty) == 0
    with pytest.warns(RuntimeWarning):
        assert np.isnan(empty.mean())
    for call in (empty.min, empty.max):
        with pytest.raises(ValueError, match="zero-size"):
            call()
    assert np.isnan(mirrored.asarray([1, np.nan, 2]).max())


def test_work_along_an_axis_stays_on_the_device(copies):
    x = np.random.default_rng(2).integers(-9, 9, (2, 70, 3)).astype(float)
    a = mirrored.asarray(x)
    calls = [np.add.reduce, lambda v: v.sum(1), lambda v: np.sum(v, (0, -1), keepdims=True)]
    calls += [lambda v: v[0, :2].sum(1), lambda v: v[:1].sum(0), lambda v: v.sum(())]
    calls += [lambda v: v[:0].sum(0), lambda v: v[:0].sum(1), lambda v: v + v.sum(1, keepdims=True)]
    found = [call(a) for call in calls]
    copies.expect(to_device=x.nbytes)
    for call, result in zip(calls, found, strict=True):
        assert isinstance(result, mirrored.Array) and np.array_equal(result, call(x))


@on_debug
def test_each_reduction_takes_an_axis(context):
    x = np.array([[1.0, np.nan, 3.0], [-4.0, 5.0, 6.0]])
    whole = np.array([[100, 100], [-7, 100]], np.int8)
    for call, values in [
        (np.min, x),
        (np.max, x),
        (np.mean, x),
        (np.linalg.norm, x),
        (np.sum, whole),
    ]:
        for axis in (0, 1):
            found, expected = call(mirrored.asarray(values), axis=axis), call(values, axis=axis)
            assert found.dtype == expected.dtype
            np.testing.assert_allclose(np.asarray(found), expected, rtol=1e-15)
    with pytest.raises(ValueError, match="zero-size"):
        mirrored.zeros((0, 2)).max(0)
    grid, column = mirrored.zeros((2, 3, 2, 2)), np.arange(6.0).reshape(3, 1, 2)
    grid[...] = mirrored.asarray(column)
    assert grid.tolist() == np.broadcast_to(column, grid.shape).tolist()


@on_debug
def test_options_with_no_kernel_are_refused_by_name(context):
    a = mirrored.zeros((2, 2))
    for name, call in [
        ("initial=", lambda: np.max(a, initial=5)),
        ("where=", lambda: np.add(a, a, where=False)),
        ("out=", lambda: np.dot(a, a, out=a)),
        ("order=", lambda: np.ravel(a, order="F")),
        ("3 arguments", lambda: np.reshape(a, 4, "F")),
        ("add.at", lambda: np.add.at(a, [0], 1)),
        ("cumsum", lambda: np.cumsum(a, 0, out=a)),
        ("shares_memory", lambda: np.shares_memory(a, a)),
    ]:
        with pytest.raises(NotImplementedError, match=name):
            call()
    with pytest.raises(ValueError, match="axis 2"):
        a.sum(2)
    assert a.sum((0, 1)) == 0


def test_matrix_products_stay_on_the_device(device):
    # Our own kernel, since CLBlast takes seconds to compile.
    context = mirrored.Context(device + ",deterministic=on")
    x, y = np.arange(6.0).reshape(2, 3), np.arange(12.0).reshape(3, 4)
    a, b = (mirrored.asarray(v, context=context) for v in (x, y))
    found = [a @ b, a @ a[1], a[1] @ b, x @ b, np.dot(a, y), a[:0] @ b]
    assert context.counters()["bytes_to_host"] == 0
    expected = [x @ y, x @ x[1], x[1] @ y, x @ y, x @ y, x[:0] @ y]
    for product, wanted in zip(found, expected, strict=True):
        assert isinstance(product, mirrored.Array) and np.array_equal(product, wanted)


@on_debug
def test_products_check_their_operands(context):
    x = np.arange(4.0).reshape(2, 2)
    a = before = mirrored.asarray(x)
    a @= a
    assert a is before and np.array_equal(a, x @ x) and np.array_equal(np.dot(2, a), 2 * x @ x)
    assert np.array_equal(mirrored.zeros((2, 0)) @ mirrored.zeros((0, 3)), np.zeros((2, 3)))
    for other in (mirrored.zeros(4), 2):
        with pytest.raises(ValueError, match="not aligned"):
            a @ other
    with pytest.raises(ValueError, match="shape"):
        a @= a[0]
    with pytest.raises(NotImplementedError, match="vectors and matrices"):
        a @ mirrored.zeros((2, 2, 2))
    with pytest.raises(NotImplementedError, match="int64"):
        mirrored.zeros((2, 2), int) @ [1, 2]


def test_numpys_makers_and_queries_copy_nothing(copies):
    a = mirrored.zeros((2, 3))
    a.fill(4)
    made = [np.zeros_like(a), np.ones_like(a), np.full_like(a, 2.5), np.copy(a)]
    np.copyto(made[0], 3)
    assert np.empty_like(a, "i4", shape=5).shape == (5,) and np.ravel(a).shape == (6,)
    assert np.reshape(a, (3, 2)).shape == (3, 2) and np.result_type(a, "f4") == "f8"
    assert (np.shape(a), np.ndim(a), np.size(a, 1), np.iscomplexobj(a)) == ((2, 3), 2, 3, False)
    copies.expect()
    assert [b.sum() for b in made] == [18, 6, 15, 24]


@on_debug
def test_other_functions_run_on_a_read_only_copy(context):
    x = np.array([3.0, -1.0, 2.0])
    a = mirrored.asarray(x)
    for call in (np.sort, np.sign, np.cumsum, np.multiply.reduce, lambda v: np.stack([v, x])):
        assert type(call(a)) is type(call(x)) and np.array_equal(call(a), call(x))
    assert np.array_equal(np.full_like(x, a), x) and np.isnan(a, order="C").sum() == 0
    for write in (lambda: np.put(a, 0, 1), lambda: np.flip(a).fill(0)):
        with pytest.raises(ValueError, match="read-only"):
            write()
    assert np.sign(a, out=a) is a and list(a) == [1, -1, 1]
    a += a
    with mirrored.forbid_copies(), pytest.raises(mirrored.ForbiddenError):
        np.sort(a)
