"""mirrored-poisson with kernels in the shapes that a GPU runs."""

import unittest

from support import DEVICE, ProgramTest


class Strategies(ProgramTest):
    def test_each_gives_the_same_answer_and_copies_only_the_residual(self):
        expected = self.solve()["max_error"]
        for strategy in "atomics", "colours":
            report = self.solve(device=f"{DEVICE},strategy={strategy}")
            self.assertAlmostEqual(report["max_error"], expected, 11)
            self.assertEqual(report["solve_bytes_to_device"], 0)
            self.assertEqual(report["solve_bytes_to_host"], 8 * report["iterations"] // 10)


if __name__ == "__main__":
    unittest.main()
