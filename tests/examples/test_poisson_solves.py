"""The accuracy and the copies of mirrored-poisson, on one device."""

import math
import unittest

from meshes import box, gmsh_text, shuffled
from support import DEVICE, ON_CUDA_DOUBLE, SEPARATE_MEMORY, ProgramTest


class Solves(ProgramTest):
    def assert_copies_only_scalars(self, report):
        self.assertGreater(report["iterations"], 0)
        copied = report["solve_bytes_to_device"] + report["solve_bytes_to_host"]
        self.assertLessEqual(copied, 64 * report["iterations"])
        if SEPARATE_MEMORY:
            self.assertEqual(report["solve_bytes_to_device"], 0)
            self.assertEqual(report["solve_bytes_to_host"], 8 * report["iterations"] // 10)
            self.assertGreaterEqual(report["total_bytes_to_device"], 16 * report["dofs"])
            self.assertGreaterEqual(report["total_bytes_to_host"], 8 * report["dofs"])

    def assert_second_order(self, coarse, fine):
        self.assertEqual(fine["cells"], coarse["cells"] * 2 ** coarse["dimension"])
        for error in "max_error", "rms_error":
            self.assertAlmostEqual(math.log2(coarse[error] / fine[error]), 2, delta=0.3)

    def test_linear_is_exact_on_the_default_mesh(self):
        report = self.solve("--solution", "linear")
        self.assertEqual(report["device"].split(":")[0], DEVICE.split(",")[0])
        self.assertLess(report["max_error"], 1e-7)
        self.assert_copies_only_scalars(report)

    def test_linear_is_exact_on_tetrahedra(self):
        mesh = self.write("cube.msh", gmsh_text(*shuffled(box(3, 7))))
        report = self.solve(mesh, "--solution", "linear")
        counts = report["cells"], report["dofs"], report["unknowns"]
        self.assertEqual(counts, (6 * 7**3, 8**3, 6**3))
        self.assertLess(report["max_error"], 1e-7)
        self.assert_copies_only_scalars(report)

    def test_smooth_is_second_order_on_the_default_mesh(self):
        levels = (0, 1) if ON_CUDA_DOUBLE else (1, 2)
        coarse, fine = (self.solve("--refine", level) for level in levels)
        self.assert_second_order(coarse, fine)
        self.assert_copies_only_scalars(fine)

    def test_smooth_is_second_order_on_tetrahedra(self):
        mesh = self.write("cube.msh", gmsh_text(*box(3, 4)))
        self.assert_second_order(*(self.solve(mesh, "--refine", level) for level in (1, 2)))

    def test_a_mesh_with_no_inner_node_needs_no_iteration(self):
        report = self.solve(self.write("two.msh", gmsh_text(*box(2, 1))))
        self.assertEqual((report["unknowns"], report["iterations"]), (0, 0))
        self.assertEqual((report["max_error"], report["solve_bytes_to_host"]), (0, 0))

    def test_iterating_past_an_exact_answer_keeps_it(self):
        report = self.solve(self.write("one.msh", gmsh_text(*box(2, 2, 0))), "--solution=linear")
        self.assertEqual(report["unknowns"], 1)
        self.assertLess(report["max_error"], 1e-7)


if __name__ == "__main__":
    unittest.main()
