"""The accuracy and the copies of the Allen-Cahn example."""

import math
import os
import re
import unittest

from support import DEVICE, SEPARATE_MEMORY, ProgramTest

IMPLICIT = "-ts_type", "cn", "-ts_dt", 0.1
IMPLICIT += "-options_suppress_deprecated_warnings", "-options_left", 0  # 3.25 renamed -ts_dt

# Open MPI leaks as it starts, so PETSc's own check, -malloc_dump, stands in for LeakSanitizer.
NO_LEAK_CHECK = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}


class ReactionTest(ProgramTest):
    def solve_with(self, *arguments, ranks=1):
        """The error, and the bytes of one step to the device and to the host."""
        options = "-mirrored_device", DEVICE, "-malloc_dump", *arguments
        text = self.output_of("REACTION", *options, environment=NO_LEAK_CHECK, ranks=ranks)
        self.assertEqual(len(text.splitlines()), 4, text)
        found = re.search(r"time 1\.?\nmax error +(\S+)\neach step +(\d+) bytes.*, (\d+) to", text)
        self.assertTrue(found, text)
        return float(found[1]), int(found[2]), int(found[3])


class OnEachDevice(ReactionTest):
    def test_explicit_steps_copy_only_halos(self):
        error, *copied = self.solve_with()
        self.assertLess(error, 1e-3)
        self.assertEqual(copied, [0, 0])

        shared_error, to_device, to_host = self.solve_with(ranks=3)
        self.assertAlmostEqual(shared_error, error, delta=1e-9)
        self.assertEqual(to_device, to_host)
        # Three stages update and sum the ghosts, which lie on two or three cuts of 17 nodes.
        self.assertEqual(3 * 16 * 17 < to_host < 3 * 16 * 3 * 17, SEPARATE_MEMORY)

    def test_implicit_steps_copy_only_scalars(self):
        error, to_device, to_host = self.solve_with(*IMPLICIT)
        self.assertLess(error, 2e-3)
        self.assertEqual(to_device, 0)
        self.assertLess(to_host, 8 * 17**2)


class OnTheHost(ReactionTest):
    def test_the_error_is_of_second_order(self):
        coarse = self.solve_with("-dm_plex_box_faces", "8,8")[0]
        fine = self.solve_with("-dm_plex_box_faces", "8,8", "-dm_refine", 1)[0]
        self.assertAlmostEqual(math.log2(coarse / fine), 2, delta=0.1)

    def test_three_ranks_take_implicit_steps_and_write_the_solution(self):
        error = self.solve_with(*IMPLICIT, "-solution_view", "ascii:u.m:ascii_matlab", ranks=3)[0]
        values = re.findall(r"^-?\d\.\d+e.\d+$", (self.folder / "u.m").read_text(), re.M)
        self.assertLess(error, 2e-3)
        self.assertEqual(len(values), 17**2)
        self.assertAlmostEqual(max(map(float, values)), math.cos(1), delta=2e-3)


if __name__ == "__main__":
    unittest.main(defaultTest=None if DEVICE == "host" else "OnEachDevice")
