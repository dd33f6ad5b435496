"""CuPy's side of vectors.c. Usage: cupy_peer.py DEVICE COUNT

It first answers 1, or 0 if there is no usable CuPy. Then a line that names an operation runs it
and gets the seconds, and the line "result" gets the sum of the last result and clears z.
"""

import sys
import time


def prepare(device, count):
    import cupy

    cupy.cuda.Device(device).use()
    x = (cupy.arange(count) % 1021 + 1) / 1024
    y = (cupy.arange(count) % 509 + 1) / 512
    z = cupy.zeros(count)
    # One pass, where z += 0.5 * x would make two.
    axpy = cupy.ElementwiseKernel("float64 a, float64 x", "float64 z", "z += a * x", "axpy")

    def copy():
        cupy.copyto(z, x)
        return z

    operations = {
        "copy": copy,
        "axpy": lambda: axpy(0.5, x, z),
        "multiply": lambda: cupy.multiply(x, y, out=z),
        "sum": x.sum,
        "dot": lambda: cupy.dot(x, y),
        "2-norm": lambda: cupy.linalg.norm(x),
    }
    for operation in operations.values():
        operation()
    z.fill(0)
    return operations, z, cupy.cuda.Device(device).synchronize


def main():
    try:
        operations, z, synchronize = prepare(int(sys.argv[1]), int(sys.argv[2]))
    except Exception as error:  # a CuPy for another CUDA imports, and fails later
        print(f"  CuPy is not measured: {type(error).__name__}: {error}", file=sys.stderr)
        print(0)
        return
    print(1, flush=True)
    result = z
    for line in sys.stdin:
        if line == "result\n":
            print(float(result.sum()), flush=True)
            z.fill(0)
            continue
        operation = operations[line.strip()]
        synchronize()
        start = time.perf_counter()
        result = operation()
        synchronize()
        print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
