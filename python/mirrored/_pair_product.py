"""A MirroredPairwise: its points, and its products with Arrays."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from ._arrays import Array, asarray, zeros
from ._context import Context, resolve
from ._errors import ArgumentError
from ._native import Handle, check, create, ffi, lib
from ._pair_kernels import PairKernel
from ._progress import Progress, follow

_SUMMATIONS = {
    "plain": lib.MIRRORED_SUMMATION_PLAIN,
    "compensated": lib.MIRRORED_SUMMATION_COMPENSATED,
    "wide": lib.MIRRORED_SUMMATION_WIDE,
}

# Following a product cuts it into pieces and waits for each, which only a long one can afford.
# These are operations: some tens of milliseconds of them.
LONG_ON_A_CPU = 2**29
LONG_ON_A_GPU = 2**36
_OPERATIONS_IN_A_KERNEL = 16


def _as_points(given: Any, name: str) -> Any:
    points = given if isinstance(given, Array) or sparse.issparse(given) else np.asarray(given)
    if points.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {points.dtype}")
    if len(points.shape) not in (1, 2):
        raise ArgumentError(f"{name} must have a row for each point, not the shape {points.shape}")
    return points


def _choose_dtype(sets: list[Any]) -> np.dtype[Any]:
    """Arrays are shared, so they decide."""
    for points in sets:
        if isinstance(points, Array):
            return points.dtype
    is_single = all(points.dtype.kind == "f" and points.dtype.itemsize <= 4 for points in sets)
    return np.dtype(np.float32 if is_single else np.float64)


def _upload_sparse(points: Any, dtype: DTypeLike, context: Context) -> Handle:
    rows = points.reshape(points.shape[0], 1) if len(points.shape) == 1 else points
    rows = rows.astype(dtype).tocsr()  # a copy, so the user's is left as it was
    rows.check_format()
    rows.sum_duplicates()
    sets = [
        create("MirroredSet", lib.mirrored_set_create, lib.mirrored_set_destroy, context._handle, n)
        for n in rows.shape
    ]
    parts = [asarray(part, context=context) for part in (rows.indptr, rows.indices, rows.data)]
    make, destroy = lib.mirrored_matrix_create, lib.mirrored_matrix_destroy
    return create("MirroredMatrix", make, destroy, *sets, *(part._handle for part in parts))


class Product:
    """What K, K.T and K.T @ K share. Threads take turns, since the library allows only one."""

    kernel: PairKernel
    progress: Progress = None

    def __init__(self, x: Any, y: Any, context: Context | None) -> None:
        sets = [_as_points(x, "x")]
        if y is not None and y is not x:
            sets.append(_as_points(y, "y"))
        widths = [points.shape[1] if len(points.shape) == 2 else 1 for points in sets]
        if widths[0] != widths[-1]:
            raise ArgumentError(f"x has {widths[0]} dimensions, but y has {widths[-1]}")
        self._shared = [points for points in sets if isinstance(points, Array)]
        if context is None and self._shared:
            context = self._shared[0].context
        self.context = resolve(context)
        self.dtype = _choose_dtype(sets)
        self.shape: tuple[int, int] = sets[0].shape[0], sets[-1].shape[0]
        self._devices = [self.context]
        self._width = widths[0]
        self._lock = threading.RLock()
        make, destroy = lib.mirrored_pairwise_create, lib.mirrored_pairwise_destroy
        self._handle = create("MirroredPairwise", make, destroy, self.context._handle, b"K")

        both = [lib.MIRRORED_POINTS_X1, lib.MIRRORED_POINTS_X2]
        self._set_points(sets[0], both if len(sets) == 1 else both[:1])
        if len(sets) == 2:
            self._set_points(sets[1], both[1:])

    def _set_points(self, points: Any, places: list[int]) -> None:
        if sparse.issparse(points):
            matrix = _upload_sparse(points, self.dtype, self.context)
            for place in places:
                check(lib.mirrored_pairwise_set_sparse_points(self._handle, place, matrix))
            return
        if not isinstance(points, Array):
            points = asarray(points, self.dtype, context=self.context)
        elif points.dtype != self.dtype:
            raise ArgumentError(f"x is an Array of {self.dtype}, but y is one of {points.dtype}")
        order = lib.MIRRORED_ORDER_ROWS
        for place in places:
            check(lib.mirrored_pairwise_set_points(self._handle, place, points._handle, order))

    def set_kernel(self, kernel: PairKernel) -> None:
        if not isinstance(kernel, PairKernel):
            raise TypeError(f"the kernel must be such as Gaussian(0.5), not {kernel!r}")
        with self._lock:
            kernel._give_to(self._handle)
            self.kernel = kernel

    def set_summation(self, name: str) -> None:
        if name not in _SUMMATIONS:
            raise ArgumentError(f"summation is {name!r}, not one of {', '.join(_SUMMATIONS)}")
        check(lib.mirrored_pairwise_set_summation(self._handle, _SUMMATIONS[name]))

    def set_devices(self, devices: Sequence[Context]) -> None:
        if not isinstance(devices, Sequence) or not all(isinstance(d, Context) for d in devices):
            raise TypeError(f"devices must be a list of mirrored.Context, not {devices!r}")
        handles = [device._handle for device in devices]
        check(lib.mirrored_pairwise_set_devices(self._handle, len(handles), handles))
        self._devices = list(devices)

    def _is_long(self, columns: int) -> bool:
        on_gpus = all(
            device.is_offloading
            and not lib.mirrored_context_property(device._handle, lib.MIRRORED_PROPERTY_IS_CPU)
            for device in self._devices
        )
        each = self._width + columns + _OPERATIONS_IN_A_KERNEL
        return self.shape[0] * self.shape[1] * each >= (LONG_ON_A_GPU if on_gpus else LONG_ON_A_CPU)

    def multiply(
        self, v: Array | None, w: Array | None, *, is_normal: bool, by_columns: bool
    ) -> Array:
        """K v, or K.T (K v + w), for Arrays of the points' type. by_columns transposes all."""
        weights = w if v is None else v
        assert weights is not None
        rows = self.shape[is_normal]
        rest = weights.shape[:-1] if by_columns else weights.shape[1:]
        shape = (*rest, rows) if by_columns else (rows, *rest)
        result = zeros(shape, self.dtype, context=self.context)

        order = lib.MIRRORED_ORDER_COLUMNS if by_columns else lib.MIRRORED_ORDER_ROWS
        handles = [ffi.NULL if each is None else each._handle for each in (v, w)]
        place = ffi.new("MirroredArray **", result._handle)

        def run(report: Handle) -> Any:
            check(lib.mirrored_pairwise_set_orders(self._handle, order, order))
            check(lib.mirrored_pairwise_set_progress(self._handle, report, ffi.NULL))
            if is_normal:
                return lib.mirrored_pairwise_multiply_normal(self._handle, *handles, place)
            return lib.mirrored_pairwise_multiply(self._handle, handles[0], place)

        with self._lock:
            if callable(self.progress) or self._is_long(rest[0] if rest else 1):
                follow(run, self.progress, "pairwise")
            else:
                check(run(ffi.NULL))
        return result
