"""What the tests of generated kernels share. meson.build sets the environment."""

import os
import unittest

import numpy as np
import scipy.sparse
from binding import Context, take_cuda_findings

DEVICE = os.environ["TEST_DEVICE"]
ON_CUDA_DOUBLE = DEVICE.startswith("cuda")
TOLERANCE = 1e-12


class FormTest(unittest.TestCase):
    def setUp(self):
        self.context = Context(DEVICE)
        self.random = np.random.default_rng(6)

    def tearDown(self):
        self.context.destroy()
        if ON_CUDA_DOUBLE:
            self.assertEqual(take_cuda_findings(), "")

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
