"""What the tests of generated kernels share. scripts/test-python sets the environment."""

import ctypes
import gc
import os
import unittest

import numpy as np
import scipy.sparse

import mirrored
from mirrored._native import lib

DEVICE = os.environ["TEST_DEVICE"]
ON_CUDA_DOUBLE = DEVICE.startswith("cuda")
TOLERANCE = 1e-12

# Without mpiexec there is one rank, which does not start MPI.
COMM, RANK, RANKS = None, 0, 1
if "OMPI_COMM_WORLD_SIZE" in os.environ:
    from mpi4py.MPI import COMM_WORLD

    COMM, RANK, RANKS = COMM_WORLD, COMM_WORLD.rank, COMM_WORLD.size


def take_cuda_findings():
    """The faults and races that the CUDA double has seen, by the last control in its double.h."""
    controls = (ctypes.c_void_p * 7).in_dll(ctypes.CDLL("libcuda.so.1"), "cuda_double")
    return ctypes.CFUNCTYPE(ctypes.c_char_p)(controls[6])().decode()


class FormTest(unittest.TestCase):
    def setUp(self):
        self.context = mirrored.Context(DEVICE)
        mirrored.set_default_context(self.context)
        self.random = np.random.default_rng(6)

    def tearDown(self):
        self.context.synchronize()
        mirrored.set_default_context(None)
        self.context = self.forms = None
        gc.collect()
        if ON_CUDA_DOUBLE:
            self.assertEqual(take_cuda_findings(), "")

    def copied(self, size):
        """The bytes that a copy of that size counts as."""
        shared = lib.MIRRORED_PROPERTY_ONE_BUFFER
        return 0 if lib.mirrored_context_property(self.context._handle, shared) else size

    def values(self, space, dtype=float):
        """A random function, as a flat array."""
        real, imaginary = self.random.uniform(1, 2, (2, len(space.points) * space.components))
        return real + 1j * imaginary if dtype is complex else real

    def assert_close(self, found, expected, rows=...):
        """No value is out by more than the tolerance, relative to the largest expected one."""
        expected = expected.toarray() if scipy.sparse.issparse(expected) else expected
        expected = np.atleast_1d(expected)
        self.assertEqual(found.shape, expected[rows].shape)
        self.assertLess(abs(found - expected[rows]).max() / abs(expected).max(), TOLERANCE)

    def assert_assembles(self, tensor, expected):
        self.assert_close(tensor.assemble().read(), expected, tensor.rows)
