"""What mirrored-poisson prints and writes."""

import contextlib
import json
import math
import os
import pty
import subprocess
import unittest
from xml.etree import ElementTree

from meshes import box, gmsh_text, moved, shuffled
from support import ProgramTest


def rows(values, width):
    return [tuple(values[at : at + width]) for at in range(0, len(values), width)]


def signed_volume(origin, *others):
    edges = [[x - x0 for x, x0 in zip(point, origin)] for point in others]
    a, b, c = [*edges, [0, 0, 1]][:3]
    determinant = sum(a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3))
    return determinant / math.factorial(len(others))


class Vtu(ProgramTest):
    def solve_to_file(self, mesh, *arguments):
        name = self.write("mesh.msh", gmsh_text(*mesh))
        report = self.solve(name, "--output", "out put.vtu", *arguments)
        piece = ElementTree.parse(self.folder / "out put.vtu").find("UnstructuredGrid/Piece")
        self.assertEqual(int(piece.get("NumberOfPoints")), report["dofs"])
        self.assertEqual(int(piece.get("NumberOfCells")), report["cells"])
        arrays = {}
        for array in piece.iter("DataArray"):
            convert = float if array.get("type") == "Float64" else int
            arrays[array.get("Name")] = [convert(word) for word in array.text.split()]
        return report, arrays

    def test_holds_the_mesh_and_the_linear_solution(self):
        for dimension, vtk_type in (2, 5), (3, 10):
            mesh = moved(shuffled(box(dimension, 3)), lambda x, y, z: (4 * x + 9, 4 * y, 4 * z))
            report, arrays = self.solve_to_file(mesh, "--solution", "linear")
            corners, count = dimension + 1, report["cells"]
            points, cells = rows(arrays["points"], 3), rows(arrays["connectivity"], corners)
            self.assertEqual(points, mesh[0])
            self.assertEqual([sorted(cell) for cell in cells], [sorted(cell) for cell in mesh[1]])
            self.assertEqual(arrays["offsets"], [corners * (i + 1) for i in range(count)])
            self.assertEqual(arrays["types"], [vtk_type] * count)
            self.assertEqual(len(arrays["solution"]), len(points))
            for (x, y, z), value in zip(points, arrays["solution"]):
                self.assertAlmostEqual(value, 1 + (0.5 * (x - 9) - 0.3 * y + 0.2 * z) / 4, 10)

    def test_refined_cells_fill_the_domain_with_positive_volumes(self):
        for dimension in 2, 3:
            _, arrays = self.solve_to_file(shuffled(box(dimension, 2)), "--refine", 1)
            points, cells = rows(arrays["points"], 3), rows(arrays["connectivity"], dimension + 1)
            volumes = [signed_volume(*(points[node] for node in cell)) for cell in cells]
            self.assertGreater(min(volumes), 0)
            self.assertAlmostEqual(sum(volumes), 1, 12)

    def test_the_reported_error_is_that_of_the_written_solution(self):
        report, arrays = self.solve_to_file(shuffled(box(2, 20)))
        exact = [
            math.sin(7 * x + 0.2) * math.sin(7 * y + 0.5) for x, y, _ in rows(arrays["points"], 3)
        ]
        errors = [u - known for u, known in zip(arrays["solution"], exact)]
        for name, expected in ("exact", exact), ("error", errors):
            self.assertEqual(len(arrays[name]), report["dofs"])
            self.assertLess(max(abs(a - b) for a, b in zip(arrays[name], expected)), 1e-14)
        self.assertAlmostEqual(report["max_error"], max(map(abs, errors)), 13)
        self.assertAlmostEqual(report["rms_error"], math.hypot(*errors) / len(errors) ** 0.5, 13)
        self.assertTrue(1e-4 < report["max_error"] < 3e-2)

    def test_the_file_and_the_report_are_the_same_in_turkish(self):
        turkish = {"LOCPATH": os.environ["LOCALES"], "LC_ALL": "tr_TR.ISO-8859-9"}
        sign = subprocess.check_output(["locale", "decimal_point"], env={**os.environ, **turkish})
        self.assertEqual(sign, b",\n", "localedef needs the package locales")
        name, results = self.write("mesh.msh", gmsh_text(*box(2, 3))), []
        for locale in {"LC_ALL": "C"}, turkish:
            report = self.solve(name, "--output", "out.vtu", environment=locale)
            results.append((report["max_error"], (self.folder / "out.vtu").read_bytes()))
        self.assertEqual(*results)


class Console(ProgramTest):
    def test_the_report_has_device_error_time_and_bytes(self):
        text = self.output_of("POISSON", environment={"MIRRORED_DEVICE": "debug"})
        self.assertRegex(
            text, r"(?s)device +debug.*max error +\d.*time +\d.*to device +[1-9].*to host +[1-9]"
        )
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_progress_shows_on_a_terminal_and_stays_out_of_the_json(self):
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        command = [os.environ["POISSON"], "--device", "host", "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
            os.close(terminal)
            shown = b""
            with contextlib.suppress(OSError):  # how Linux ends the input from a closed terminal
                while chunk := os.read(reader, 4096):
                    shown += chunk
            self.assertGreater(json.load(process.stdout)["iterations"], 0)
        self.assertRegex(shown, rb"iteration \d+: residual.* \r\Z")

    def test_shares_no_scratch_folder_with_other_runs(self):
        blocked = {"OMPI_MCA_orte_top_session_dir": f"{os.devnull}/session"}
        self.output_of("POISSON", "--device", "host", environment=blocked)

    def test_help(self):
        self.assertRegex(self.output_of("POISSON", "--help"), r"\AUsage: mirrored-poisson")


if __name__ == "__main__":
    unittest.main()
