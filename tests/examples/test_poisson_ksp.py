"""mirrored-poisson with PETSc's KSP, against its own CG."""

import unittest

from meshes import box, gmsh_text, shuffled
from support import DEVICE, SEPARATE_MEMORY, ProgramTest


class KspTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.mesh = self.write("square.msh", gmsh_text(*shuffled(box(2, 12))))

    def assert_copies_only_halos_and_scalars(self, report):
        """CG has three reductions and one product in each iteration, and at most that before."""
        halos, scalars = report["total_halo_bytes_per_iteration"], 24 * report["ranks"]
        for member, each in (
            ("solve_bytes_to_device", halos),
            ("solve_bytes_to_host", halos + scalars),
        ):
            each *= SEPARATE_MEMORY
            self.assertGreaterEqual(report[member], each * report["iterations"])
            self.assertLessEqual(report[member], each * (report["iterations"] + 1))


class OnEachDevice(KspTest):
    def test_both_operators_give_the_answer_of_the_built_in_cg(self):
        own = self.solve(self.mesh)
        self.assertEqual(own["solver"], "built-in CG")
        reports = {
            "matrix-free": self.solve("-ksp_type", "cg", self.mesh),
            "assembled": self.solve(self.mesh, "--operator", "assembled"),
        }
        for operator, report in reports.items():
            self.assertEqual(report["solver"], f"KSP cg with jacobi, {operator}")
            self.assertAlmostEqual(report["max_error"], own["max_error"], delta=1e-10)
            self.assertAlmostEqual(report["iterations"], own["iterations"], delta=20)
            self.assert_copies_only_halos_and_scalars(report)

    def test_three_ranks_copy_their_halos(self):
        for operator, exchanges in ("matrix-free", 2), ("assembled", 1):
            report = self.solve(self.mesh, "--solution=linear", "--operator", operator, ranks=3)
            self.assertLess(report["max_error"], 1e-10)
            self.assertEqual(report["halo_exchanges_per_iteration"], exchanges)
            self.assertGreater(report["total_halo_bytes_per_iteration"], 0)
            self.assert_copies_only_halos_and_scalars(report)

    def test_multigrid_needs_few_iterations(self):
        options = "-pc_type", "gamg", "-mg_levels_ksp_max_it", 3
        report = self.solve("--solution=linear", *options, ranks=2)
        self.assertLess(report["max_error"], 1e-9)
        self.assertLess(report["iterations"], 25)


class OnTheHost(KspTest):
    """The device makes no difference to these."""

    def test_a_direct_solve_on_tetrahedra(self):
        cube = self.write("cube.msh", gmsh_text(*shuffled(box(3, 4))))
        report = self.solve(cube, "--solution=linear", "-ksp_type", "preonly", "-pc_type", "lu")
        self.assertEqual(report["iterations"], 1)
        self.assertLess(report["max_error"], 1e-12)

    def test_more_ranks_than_cells(self):
        mesh = self.write("two.msh", gmsh_text(*box(2, 1)))
        report = self.solve(mesh, "-ksp_type", "gmres", "-pc_type", "bjacobi", ranks=3)
        self.assertLess(report["max_error"], 1e-12)

    def test_monitors_and_the_profile_show_one_solve(self):
        options = "-ksp_converged_reason", self.mesh, "-ksp_monitor", "-log_view"
        text = self.output_of("POISSON", "--device", "host", *options)
        self.assertEqual(text.count("  0 KSP Residual norm"), 1)
        self.assertRegex(text, r"(?s)CONVERGED_RTOL.*square.msh.*solver +KSP cg.*MirroredLoop")

    def test_the_profile_alone_keeps_the_built_in_cg(self):
        text = self.output_of("POISSON", "--device", "host", self.mesh, "-log_view")
        self.assertIn("MirroredLoop", text)
        self.assertNotIn("KSP", text)

    def test_a_petscrc_file_changes_nothing(self):
        self.write(".petscrc", "-ksp_max_it 1\n")
        self.assertGreater(self.solve(self.mesh, "-pc_type", "none")["iterations"], 1)

    def test_a_failure_is_one_line(self):
        for cause, arguments in [
            ("after 3 iterations.*DIVERGED_(ITS|MAX_IT)", ["-ksp_max_it", 3]),
            ('"-pc_tpye".*misspelt', ["-pc_tpye", "gamg"]),
            ("abacus", ["-ksp_type", "abacus"]),
            ('unknown option "-kps_type"', ["-kps_type", "cg"]),
            ("matrix-free or assembled", ["--operator", "dense"]),
        ]:
            with self.subTest(cause):
                self.assert_refused(cause, "POISSON", "--device", "host", self.mesh, *arguments)
        self.assert_refused("misspelt", "POISSON", "--device", "host", "-ksp_rtl", 1, ranks=2)


if __name__ == "__main__":
    unittest.main(defaultTest=None if DEVICE == "host" else "OnEachDevice")
