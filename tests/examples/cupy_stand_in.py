"""The few names of CuPy that benchmarks/gpu/cupy_peer.py uses, on lists."""

import math
from types import SimpleNamespace


class Array(list):
    def __add__(self, number):
        return Array(value + number for value in self)

    def __mod__(self, number):
        return Array(value % number for value in self)

    def __truediv__(self, number):
        return Array(value / number for value in self)

    def __float__(self):
        (value,) = self
        return float(value)

    def fill(self, number):
        self[:] = [number] * len(self)

    def sum(self):
        return Array([math.fsum(self)])


def arange(count):
    return Array(range(count))


def zeros(count):
    return Array([0.0] * count)


def copyto(to, values):
    to[:] = values


def multiply(x, y, out):
    out[:] = (a * b for a, b in zip(x, y))
    return out


def dot(x, y):
    return multiply(x, y, Array()).sum()


def ElementwiseKernel(inputs, outputs, operation, name):
    assert operation == "z += a * x"

    def run(a, x, z):
        z[:] = [old + a * value for old, value in zip(z, x)]
        return z

    return run


linalg = SimpleNamespace(norm=lambda x: Array([math.sqrt(dot(x, x))]))
cuda = SimpleNamespace(Device=lambda _: SimpleNamespace(use=lambda: None, synchronize=lambda: None))
