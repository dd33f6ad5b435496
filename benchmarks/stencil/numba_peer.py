"""Numba's side of main.c. Usage: numba_peer.py TYPE SIZE

It compiles its ways to take the mean, checks them against NumPy, and answers with their number.
Then a line with the number of a way runs it, and gets the seconds.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

Way = Callable[[np.ndarray, np.ndarray], None]

tuned = numba.njit(parallel=True, fastmath=True, error_model="numpy", boundscheck=False)


@numba.njit(inline="always")
def byte_ninth(total: np.int16) -> np.int8:
    return np.int8(np.uint16(np.uint16(total + 9 * 128) // np.uint16(9)) - 128)


@numba.njit(inline="always")
def float_ninth(total: np.float32) -> np.float32:
    return total * np.float32(1 / 9)


def ways(widen: type, ninth: Callable[[Any], np.number]) -> list[Way]:
    """Sums are cast at each step, or Numba would take them in 64 bits."""

    @numba.njit(inline="always")
    def three(a: np.number, b: np.number, c: np.number) -> np.number:
        return widen(widen(a) + widen(b) + widen(c))

    @tuned
    def by_rows(image: np.ndarray, out: np.ndarray) -> None:
        height, width = image.shape
        for y in numba.prange(1, height - 1):
            above, row, below, result = image[y - 1], image[y], image[y + 1], out[y]
            for x in range(width - 2):  # from 0, so that no index can be negative
                total = three(
                    three(above[x], above[x + 1], above[x + 2]),
                    three(row[x], row[x + 1], row[x + 2]),
                    three(below[x], below[x + 1], below[x + 2]),
                )
                result[x + 1] = ninth(total)

    @tuned
    def by_column_sums(image: np.ndarray, out: np.ndarray) -> None:
        height, width = image.shape
        parts = 16 * numba.get_num_threads()
        for part in numba.prange(parts):
            sums = np.empty(width, widen)
            first, end = (height - 2) * part // parts, (height - 2) * (part + 1) // parts
            for y in range(first, end):
                above, row, below, result = image[y], image[y + 1], image[y + 2], out[y + 1]
                for x in range(width):
                    sums[x] = three(above[x], row[x], below[x])
                for x in range(width - 2):
                    result[x + 1] = ninth(three(sums[x], sums[x + 1], sums[x + 2]))

    @tuned
    def by_pairs_of_rows(image: np.ndarray, out: np.ndarray) -> None:
        height, width = image.shape
        for pair in numba.prange((height - 2) // 2):
            y = 2 * pair
            a, b, c, d = image[y], image[y + 1], image[y + 2], image[y + 3]
            upper, lower = out[y + 1], out[y + 2]
            for x in range(width - 2):
                shared = widen(three(b[x], b[x + 1], b[x + 2]) + three(c[x], c[x + 1], c[x + 2]))
                upper[x + 1] = ninth(widen(shared + three(a[x], a[x + 1], a[x + 2])))
                lower[x + 1] = ninth(widen(shared + three(d[x], d[x + 1], d[x + 2])))

    return [by_rows, by_column_sums, by_pairs_of_rows]


def check(way: Way, image: np.ndarray, out: np.ndarray) -> None:
    """Row by row, to need little memory."""
    out.fill(0)
    way(image, out)
    for y in range(1, len(image) - 1):
        columns = image[y - 1 : y + 2].sum(axis=0, dtype=np.float64)
        mean = (columns[:-2] + columns[1:-1] + columns[2:]) / 9
        exact = np.floor(mean) if image.dtype == np.int8 else mean
        if not np.abs(out[y, 1:-1] - exact).max() < 1e-4:
            sys.exit(f"Numba's {way.__name__} is wrong in row {y}")


def main() -> None:
    dtype, size = np.dtype(sys.argv[1]), int(sys.argv[2])
    image = np.random.default_rng(1).integers(-128, 128, (size, size), np.int8).astype(dtype)
    out = np.empty_like(image)
    compiled = ways(np.int16, byte_ninth) if dtype == np.int8 else ways(np.float32, float_ninth)
    for way in compiled:
        check(way, image, out)
    print(f"  Numba {numba.__version__}, on {numba.threading_layer()} threads", file=sys.stderr)
    print(len(compiled), flush=True)
    for line in sys.stdin:
        start = time.perf_counter()
        compiled[int(line)](image, out)
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
