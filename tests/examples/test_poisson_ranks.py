"""mirrored-poisson under mpiexec, against its own serial run."""

import os
import unittest
from xml.etree import ElementTree

from meshes import box, gmsh_text, shuffled
from support import DEVICE, SEPARATE_MEMORY, ProgramTest

HALO_MEMBERS = [
    "halo_exchanges_per_iteration",
    "max_messages_per_iteration",
    "total_messages_per_iteration",
    "max_halo_bytes_per_iteration",
    "total_halo_bytes_per_iteration",
]


class RanksTest(ProgramTest):
    def solve_to_file(self, *arguments, ranks=None):
        report = self.solve(*arguments, "--output", "u.vtu", ranks=ranks)
        arrays = ElementTree.parse(self.folder / "u.vtu").iter("DataArray")
        (self.folder / "u.vtu").unlink()
        return report, {a.get("Name"): [float(word) for word in a.text.split()] for a in arrays}

    def assert_serial_answer(self, ranks, *arguments):
        serial, expected = self.solve_to_file(*arguments)
        report, found = self.solve_to_file(*arguments, ranks=ranks)
        self.assertEqual((serial["ranks"], report["ranks"]), (1, ranks))
        self.assertEqual(serial["total_halo_bytes_per_iteration"], 0)
        for count in "dimension", "cells", "dofs", "unknowns":
            self.assertEqual(report[count], serial[count])
        self.assertAlmostEqual(report["iterations"], serial["iterations"], delta=10)
        for error in "max_error", "rms_error":
            self.assertAlmostEqual(report[error], serial[error], delta=1e-11)
        for name in "points", "connectivity", "exact":
            self.assertEqual(found[name], expected[name])
        self.assertEqual(len(found["solution"]), serial["dofs"])
        self.assertLess(
            max(abs(a - b) for a, b in zip(found["solution"], expected["solution"])), 1e-11
        )
        return report

    def assert_copies_only_halos_and_scalars(self, report):
        halos, scalars = report["total_halo_bytes_per_iteration"], 48 * report["ranks"]
        for member in "solve_bytes_to_device", "solve_bytes_to_host":
            if SEPARATE_MEMORY:
                self.assertGreater(report[member], halos * report["iterations"])
                self.assertLessEqual(report[member], (halos + scalars) * report["iterations"])
            else:
                self.assertEqual(report[member], 0)


class OnEachDevice(RanksTest):
    def test_two_ranks_on_the_default_mesh(self):
        report = self.assert_serial_answer(2)
        self.assert_copies_only_halos_and_scalars(report)
        self.assertEqual(report["halo_exchanges_per_iteration"], 2)
        self.assertLess(report["max_rank_dofs"], 0.6 * report["dofs"])
        self.assertLess(report["total_halo_bytes_per_iteration"], 16 * report["dofs"] / 10)

    def test_three_ranks_on_refined_tetrahedra(self):
        mesh = self.write("cube.msh", gmsh_text(*shuffled(box(3, 4))))
        self.assert_copies_only_halos_and_scalars(self.assert_serial_answer(3, mesh, "--refine", 1))

    def test_more_ranks_than_cells(self):
        self.assert_serial_answer(3, self.write("two.msh", gmsh_text(*box(2, 1))))


class OnTheHost(RanksTest):
    """The device makes no difference to these."""

    def test_a_fan_of_three_cells_sends_what_its_picture_says(self):
        """Each rank has one cell. The centre has two ghosts and each corner one: five, which travel
        both ways. The highest rank owns what it shares, so each pair talks once each way."""
        points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0.3, 0.3, 0)]
        mesh = self.write("fan.msh", gmsh_text(points, [(0, 1, 3), (1, 2, 3), (2, 0, 3)]))
        report = self.assert_serial_answer(3, mesh)
        self.assertEqual([report[member] for member in HALO_MEMBERS], [2, 2, 6, 32, 80])

    def summary_on(self, ranks):
        mesh = self.write("square.msh", gmsh_text(*box(2, 4)))
        log = {"MIRRORED_LOG": "summary"}
        result = self.run_program(
            "POISSON", "--device", "debug", mesh, environment=log, ranks=ranks
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def test_the_summary_has_no_halos_on_one_rank_and_no_advice_on_what_ranks_combine(self):
        self.assertIn("\nHalos: none\n", self.summary_on(1))
        summary = self.summary_on(2)
        self.assertRegex(summary, r' \d\d+ +\S+ \w+ +\d\d+ .*"sums"\n')
        self.assertNotIn("Halos: none", summary)
        self.assertNotIn("Advice", summary)

    def test_a_failure_is_one_line(self):
        for cause, arguments in [
            ("unknown option", ["--fast"]),
            ("not a Gmsh mesh", [self.write("bad.msh", "Point(1) = {0, 0, 0};\n")]),
            ("cannot write the output", ["--output", "/dev/full"]),
        ]:
            with self.subTest(cause):
                self.assert_refused(cause, "POISSON", "--device", "host", *arguments, ranks=2)

    def test_a_failure_of_the_last_rank_alone_is_one_line(self):
        last = [":", "-n", 1, os.environ["POISSON"], "--device", "abacus"]
        self.assert_refused("abacus", "POISSON", "--device", "host", *last, ranks=2)


if __name__ == "__main__":
    unittest.main(defaultTest=None if DEVICE == "host" else "OnEachDevice")
