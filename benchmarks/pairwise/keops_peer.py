"""KeOps's side of main.c. Usage: keops_peer.py POINTS SIGMA

It compiles the product for each way of summing, checks them against NumPy, and answers with the
number of points. Then a line with the number of a way runs it, and gets the seconds.
"""

import os
import sys
import time

import numpy as np

# What the other sides get. KeOps reads this when it is imported, and adds -O3 and OpenMP.
FLAGS = "-march=native -ffast-math"
# The default sums in blocks, which keeps the compiler from vectorising its loop.
SUM_SCHEMES = ("auto", "direct_sum")


def main() -> None:
    points, sigma = int(sys.argv[1]), float(sys.argv[2])
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # KeOps and its compiler both print
    os.environ.update(
        CXXFLAGS=FLAGS,
        KEOPS_CACHE_FOLDER=os.path.join(sys.prefix, "cache"),
        KEOPS_VERBOSE="0",
        PYKEOPS_VERBOSE="0",
    )
    import pykeops
    from pykeops.numpy import Genred

    random = np.random.default_rng(1)
    x, y, v = (random.random((points, width), np.float32) for width in (3, 3, 1))
    rate = np.array([-0.5 / sigma**2], np.float32)
    products = [
        Genred(
            "Exp(rate * SqDist(x, y)) * v",
            ["x = Vi(3)", "y = Vj(3)", "v = Vj(1)", "rate = Pm(1)"],
            reduction_op="Sum",
            axis=1,
            sum_scheme=scheme,
        )
        for scheme in SUM_SCHEMES
    ]
    results = [product(x, y, v, rate, backend="CPU") for product in products]
    for row in range(0, points, points // 61):
        squared = ((x[row].astype(np.float64) - y) ** 2).sum(axis=1)
        exact = np.exp(-0.5 * squared / sigma**2) @ v[:, 0]
        if not all(abs(result[row, 0] - exact) < 1e-5 * exact for result in results):
            sys.exit(f"KeOps is wrong in row {row}")
    print(f"  KeOps {pykeops.__version__}, with {FLAGS}", file=sys.stderr)
    print(points, file=answers, flush=True)
    for line in sys.stdin:
        product = products[int(line)]
        start = time.perf_counter()
        product(x, y, v, rate, backend="CPU")
        print(time.perf_counter() - start, file=answers, flush=True)


if __name__ == "__main__":
    main()
