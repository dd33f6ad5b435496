"""Kernel matrices as SciPy operators, against dense matrices."""

import io
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator, cg, eigsh
from scipy.spatial.distance import cdist

import mirrored
from mirrored import _pair_product, _progress
from mirrored.pairwise import Formula, Gaussian, KernelMatrix, Laplacian, Linear, Matern, Polynomial

N, M = 23, 17
rng = np.random.default_rng(1)
X, Y = rng.random((N, 2)), rng.random((M, 2))
V, W = rng.random((M, 3)), rng.random((N, 3))
on_debug = pytest.mark.parametrize("device", ["debug"])


def gaussian(x=X, y=Y, sigma=0.5):
    return np.exp(-cdist(x, y, "sqeuclidean") / (2 * sigma**2))


def close(found, expected, rtol=1e-12):
    assert found.shape == expected.shape
    assert_allclose(np.asarray(found), expected, rtol=rtol)


@pytest.fixture
def K(context):
    return KernelMatrix(Gaussian(0.5), X, Y)


def test_importing_the_package_loads_no_optional_one():
    optional = {"scipy", "tqdm", "mpi4py", "petsc4py", "pyopencl"}
    code = f"import sys, mirrored; assert not {optional} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_points_are_uploaded_once(K, copies):
    v, w = V[:, 0], W[:, 0]
    close(K @ v, gaussian() @ v)
    first = copies.take()
    close(K @ v, gaussian() @ v)
    copies.expect(to_device=v.nbytes, to_host=w.nbytes)
    assert first[0] == 0 or first[0] >= X.nbytes + Y.nbytes + v.nbytes
    close(K.T @ w, gaussian().T @ w)
    copies.take()
    close(K.T @ w, gaussian().T @ w)
    copies.expect(to_device=w.nbytes, to_host=v.nbytes)


def test_arrays_stay_on_the_device(K, copies):
    v = mirrored.asarray(V[:, 0])
    K.T @ (K @ v)
    copies.take()
    results = [K.T @ (K @ v), K.rmatvec(K.matvec(v)), K.H.dot(K * v), (K @ v) @ K]
    copies.expect()
    for result in results:
        assert isinstance(result, mirrored.Array)
        close(result, gaussian().T @ gaussian() @ V[:, 0])


R = cdist(X / [0.5, 2], Y / [0.5, 2])
SKEWED = "void skewed(double *k, const double *x, const double *y, const double *p) {"
SKEWED += " *k = p[0] * x[0] + p[1] * y[DIMENSIONS - 1]; }"


@on_debug
def test_each_kernel_on_the_same_points(K, copies):
    K @ V
    for kernel, dense in [
        (Gaussian([0.5, 2]), np.exp(-(R**2) / 2)),
        (Laplacian(np.array([0.5, 2])), np.exp(-R)),
        (Matern((0.5, 2), nu=2.5), (1 + 5**0.5 * R + 5 * R**2 / 3) * np.exp(-(5**0.5) * R)),
        (Linear(2, 3), 2 * X @ Y.T + 3),
        (Polynomial(3, scale=2, offset=1), (2 * X @ Y.T + 1) ** 3),
        (Formula(SKEWED, "skewed", [2, 5]), 2 * X[:, :1] + 5 * Y[:, 1]),
    ]:
        K.kernel = kernel
        copies.take()
        close(K @ V, dense @ V)
        assert V.nbytes <= copies.take()[0] < V.nbytes + Y.nbytes
    close(K.T @ W, dense.T @ W)


@on_debug
def test_normal_product(K, context):
    dense = gaussian()
    close(K.normal(V), dense.T @ dense @ V)
    close(K.normal(V, 1j * W), dense.T @ (dense @ V + 1j * W))
    close(K.normal(mirrored.asarray(V), W), dense.T @ (dense @ V + W))
    totals = set()
    followed = KernelMatrix(Gaussian(0.5), X, Y, progress=lambda done, total: totals.add(total))
    close((followed.T @ followed).T @ V, dense.T @ dense @ V)
    assert totals == {2 * N * M}  # one call of the library
    close((K @ K.T) @ W, dense @ dense.T @ W)
    other = KernelMatrix(Gaussian(2), X, Y)
    close((other.T @ K) @ V, gaussian(sigma=2).T @ dense @ V)


@on_debug
def test_scipy_solves_with_it(context, copies):
    K, dense = KernelMatrix(Gaussian(0.5), X), gaussian(X, X)
    assert isinstance(K, LinearOperator) and K.shape == (N, N)
    values = eigsh(K, 3, v0=np.ones(N), return_eigenvectors=False)
    close(np.sort(values), np.linalg.eigvalsh(dense)[-3:], 1e-10)
    up, down = copies.take()
    assert X.nbytes <= up - down < 2 * X.nbytes  # each product is a vector each way
    solution, failed = cg(K + aslinearoperator(sparse.identity(N)), W[:, 0], atol=0)
    assert not failed
    assert_allclose(solution, np.linalg.solve(dense + np.eye(N), W[:, 0]), atol=1e-4)


@on_debug
@pytest.mark.parametrize(
    "v",
    [
        np.asfortranarray(V),
        V[::-1, ::2],
        V[:, :1],
        V[:, :0],
        V.astype(">f8"),
        V.astype(np.float32),
        (9 * V).astype(np.int16),
        V > 0.5,
        V[:, 0] + 1j * V[:, 1],
        np.asfortranarray(V - 2j * V[::-1]).astype(np.complex64),
        V[:, 0].tolist(),
    ],
)
def test_operands_of_any_type_and_order(K, v):
    expected = gaussian() @ v
    close(K @ v, expected)
    assert (K @ v).dtype == expected.dtype
    close(np.transpose(v) @ K.T, expected.T)


@on_debug
def test_arrays_of_other_types_and_on_the_left(K, copies):
    for v in [(9 * V).astype(np.int32), V - 2j * V[::-1]]:
        array = mirrored.asarray(v)
        result = K @ array
        assert copies.take()[1] == 0
        close(result, gaussian() @ v)
        copies.take()
    close(mirrored.asarray(W.T) @ K, W.T @ gaussian())


@on_debug
def test_points_of_any_kind(context):
    holes = X * (X > 0.4)
    twice = sparse.coo_matrix(([50, 70], ([0, 0], [1, 1])), (M, 2), np.int8)
    summed = np.zeros((M, 2))
    summed[0, 1] = 120
    for x, y, dense in [
        (sparse.csc_matrix(holes), Y, gaussian(holes, Y, 50)),
        (sparse.csr_array(holes), twice, gaussian(holes, summed, 50)),
        (np.asfortranarray(X), Y.tolist(), gaussian(X, Y, 50)),
        (np.arange(N), Y[:, 0], gaussian(np.arange(N)[:, None], Y[:, :1], 50)),
        (X[:0], Y, np.zeros((0, M))),
    ]:
        close(KernelMatrix(Gaussian(50), x, y) @ V, dense @ V)
    close(KernelMatrix(Gaussian(), X, Y[:0]) @ V[:0], np.zeros((N, 3)))


@on_debug
def test_array_points_are_shared_and_others_copied(context):
    shared, y = mirrored.asarray(X), Y.copy()
    K = KernelMatrix(Gaussian(0.5), shared, y)
    K @ V
    with shared.write() as x:
        x[:] = 2 * X
    y[:] = 0
    del shared
    close(K @ V, gaussian(2 * X) @ V)


@on_debug
def test_wide_summation_keeps_what_float32_loses(context):
    ones = np.ones((100, 1), np.float32)
    v = np.array([2.0**24] + [1] * 98 + [-(2.0**24)])
    result = KernelMatrix(Linear(), ones[:1], ones, summation="wide") @ v
    assert result.dtype == np.float32 and result == [98]


@on_debug
def test_several_devices_share_the_work(context, copies):
    devices = [mirrored.Context("debug,deterministic=on") for _ in range(2)]
    x = np.tile(X, (40, 1))
    close(KernelMatrix(Gaussian(0.5), x, Y, devices=devices) @ V, gaussian(x) @ V)
    assert all(device.counters()["kernel_launches"] for device in devices)
    copies.expect()


@on_debug
def test_threads_take_turns(K):
    with ThreadPoolExecutor(4) as pool:
        for scale, result in enumerate(pool.map(lambda s: K @ (s * V), range(40))):
            close(result, scale * gaussian() @ V)


@on_debug
def test_mistakes_are_named_and_change_nothing(K, context):
    elsewhere = mirrored.asarray(V, context=mirrored.Context("host"))
    single = mirrored.asarray(Y, np.float32)
    for error, words, call in [
        (ValueError, "2 dimensions, but y has 3", lambda: KernelMatrix(Linear(), X, V)),
        (TypeError, "real numbers, not complex", lambda: KernelMatrix(Linear(), 1j * X)),
        (ValueError, r"shape \(1, 23, 2\)", lambda: KernelMatrix(Linear(), X[None])),
        (ValueError, "one of float32", lambda: KernelMatrix(Linear(), mirrored.asarray(X), single)),
        (TypeError, "such as Gaussian", lambda: KernelMatrix("gaussian", X)),
        (ValueError, "'kahan'", lambda: KernelMatrix(Linear(), X, summation="kahan")),
        (TypeError, "list of", lambda: KernelMatrix(Linear(), X, devices=["host"])),
        (TypeError, "progress", lambda: KernelMatrix(Linear(), X, progress="yes")),
        (ValueError, "sigma 0 is -1", lambda: setattr(K, "kernel", Gaussian(-1))),
        (ValueError, "nu is 1", lambda: setattr(K, "kernel", Matern(nu=1))),
        (ValueError, "degree is -1", lambda: setattr(K, "kernel", Polynomial(-1))),
        (ValueError, r"\(23, 3\), not \(17,\)", lambda: K @ mirrored.asarray(W)),
        (ValueError, r"w has the shape \(23,\)", lambda: K.normal(V, W[:, 0])),
        (ValueError, "context", lambda: K @ elsewhere),
        (TypeError, "must hold numbers", lambda: K @ V.astype(str)),
        (mirrored.CompileError, "f:1:", lambda: KernelMatrix(Formula("oops", "f"), X) @ W),
    ]:
        with pytest.raises(error, match=words):
            call()
    assert K.kernel == Gaussian(0.5)
    close(K @ V, gaussian() @ V)


# ---- Progress ----

MANY = np.tile(X, (8, 1))
ONES = np.ones(len(MANY))


def test_a_callable_follows_and_its_exception_cancels(context):
    reports, failure = [], LookupError("enough")

    def follow(done, total):
        reports.append((done, total))
        if failure:
            raise failure

    K = KernelMatrix(Gaussian(0.5), MANY, progress=follow)
    with pytest.raises(LookupError) as caught:
        K @ ONES
    assert caught.value is failure and caught.value.__context__ is None
    assert caught.traceback[-1].name == "follow" and len(reports) == 1
    reports, failure = [], None
    close(K @ ONES, gaussian(MANY, MANY).sum(axis=1))
    assert len(reports) > 10 and reports == sorted(reports) and reports[-1] == (ONES.size**2,) * 2


@on_debug
def test_a_callable_that_uses_the_matrix_is_refused(context):
    K = KernelMatrix(Gaussian(0.5), MANY, progress=lambda done, total: K @ ONES)
    with pytest.raises(mirrored.BusyError, match="middle of a product"):
        K @ ONES


@on_debug
def test_ctrl_c_cancels_a_long_product_that_shows_nothing(context):
    def launches():
        return context.counters()["kernel_launches"]

    def interrupt(start):
        while launches() == start and not is_over.wait(0.001):
            pass
        os.kill(os.getpid(), signal.SIGINT)

    x = np.random.default_rng(2).random((100_000, 2))  # many seconds, if it went on
    K, is_over = KernelMatrix(Gaussian(0.5), x, progress=False), threading.Event()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=interrupt, args=[launches()])
    with pytest.raises(KeyboardInterrupt) as caught:
        thread.start()
        K @ x[:, 0]
    is_over.set()
    thread.join()
    signal.signal(signal.SIGINT, before)
    assert caught.traceback[-1].name in ("go_on", "__call__")  # and not after the product


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@on_debug
@pytest.mark.parametrize(
    ("stream", "progress", "delay", "has_tqdm", "is_shown"),
    [
        (Terminal, None, 0, True, True),
        (Notebook, None, 0, True, True),
        (io.StringIO, True, 0, True, True),
        (io.StringIO, None, 0, True, False),
        (Terminal, False, 0, True, False),
        (Terminal, None, 3600, True, False),
        (Terminal, None, 0, False, False),
    ],
)
def test_when_the_bar_appears(context, monkeypatch, stream, progress, delay, has_tqdm, is_shown):
    monkeypatch.setattr(_pair_product, "LONG_ON_A_CPU", 0)
    monkeypatch.setattr(_progress, "BAR_DELAY_SECONDS", delay)
    monkeypatch.setattr(sys, "stderr", stream())
    if not has_tqdm:
        monkeypatch.setitem(sys.modules, "tqdm", None)
    result = KernelMatrix(Gaussian(0.5), MANY, progress=progress) @ ONES
    close(result, gaussian(MANY, MANY).sum(axis=1))
    assert ("pairs/s" in sys.stderr.getvalue()) if is_shown else not sys.stderr.getvalue()
