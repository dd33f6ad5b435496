"""Files as Gmsh itself writes them."""

import os
import unittest
from pathlib import Path

from support import ProgramTest

BLOCK = """SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 2, 1, 1};
Cylinder(2) = {1, 0.5, -1, 0, 0, 3, 0.25};
BooleanDifference(3) = {Volume{1}; Delete;}{Volume{2}; Delete;};
Mesh.MeshSizeMax = 0.2;
"""
SQUARE = """SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 1, 1};
Mesh.MeshSizeMax = 0.2;
"""


class Gmsh(ProgramTest):
    def mesh(self, geometry, *options):
        result = self.run_program("GMSH", self.write("m.geo", geometry), "-o", "m.msh", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return "m.msh"

    def assert_same(self, report, expected):
        self.assertEqual((report["cells"], report["dofs"]), (expected["cells"], expected["dofs"]))
        self.assertAlmostEqual(report["max_error"] / expected["max_error"], 1, 8)

    def test_every_format_gives_one_answer(self):
        expected = self.solve(self.mesh(BLOCK, "-3", "-format", "msh41"))
        self.assertLess(self.solve("m.msh", "--solution", "linear")["max_error"], 1e-7)
        for options in ["msh22"], ["msh22", "-bin"], ["msh41", "-bin"]:
            self.assert_same(self.solve(self.mesh(BLOCK, "-3", "-format", *options)), expected)

    def test_every_format_of_an_untidy_mesh_gives_the_tidy_ones_answer(self):
        """It is turned over, has its boundary, and has nodes that are in no cell."""
        script = """Point(101) = {2, 2, 0}; Point(102) = {3, 2, 1}; Line(101) = {101, 102};
                    Physical Surface(1) = {1}; Mesh 2; Save "tidy.msh";
                    ReverseMesh Surface{1}; Mesh 1; Mesh 2; Mesh.SaveAll = 1;"""
        forms = {f"{v}-{binary}.msh": (v, binary) for v in (2.2, 4.1) for binary in (0, 1)}
        for name, (version, binary) in forms.items():
            script += f'Mesh.MshFileVersion = {version}; Mesh.Binary = {binary}; Save "{name}";\n'
        self.output_of("GMSH", self.write("m.geo", SQUARE + script), "-v", 1, "-parse_and_exit")
        expected = self.solve("tidy.msh")
        lines = (self.folder / "2.2-0.msh").read_text().splitlines()
        self.assertGreater(int(lines[lines.index("$Nodes") + 1]), expected["dofs"])
        self.assertGreater(int(lines[lines.index("$Elements") + 1]), expected["cells"])

        for name, (version, binary) in forms.items():
            content = (self.folder / name).read_bytes()
            self.assertIn(f"{version} {binary} 8\n".encode(), content)
            if not binary:
                self.write(name, content.replace(b"\n", b"\r\n" if version == 4.1 else b"\r"))
            self.assert_same(self.solve(name), expected)

    def test_physical_groups_and_higher_order_change_nothing(self):
        groups = """Physical Surface("plate") = {1}; Physical Surface("the same again") = {1};
                    Physical Curve("one side") = {1}; Physical Point("corner") = {1};"""
        expected = self.solve(self.mesh(SQUARE, "-2"))
        for version in "msh22", "msh41":
            report = self.solve(self.mesh(SQUARE + groups, "-2", "-format", version))
            self.assert_same(report, expected)
        self.assert_same(self.solve(self.mesh(SQUARE, "-2", "-order", "2")), expected)

    def test_periodic_sides_are_boundary(self):
        periodic = """Transfinite Curve{1:4} = 6;
                      Periodic Curve{3} = {1} Translate{0, 1, 0};
                      Periodic Curve{2} = {4} Translate{1, 0, 0};"""
        report = self.solve(self.mesh(SQUARE + periodic, "-2"), "--solution", "linear")
        self.assertIn("$Periodic", (self.folder / "m.msh").read_text())
        self.assertEqual(report["dofs"] - report["unknowns"], 4 * 5)
        self.assertLess(report["max_error"], 1e-7)

    def test_the_default_mesh_comes_from_its_geometry(self):
        folder = Path(os.environ["EXAMPLES"], "poisson", "meshes")
        built_in = self.solve()
        self.assert_same(self.solve(folder / "gear.msh"), built_in)
        fresh = self.solve(self.mesh((folder / "gear.geo").read_text(), "-2"))
        self.assertAlmostEqual(fresh["cells"] / built_in["cells"], 1, delta=0.1)

    def test_refuses_the_surface_of_a_solid(self):
        self.assert_refused("no boundary", "POISSON", self.mesh(BLOCK, "-2"))

    def test_names_the_forms_that_petsc_cannot_read_and_the_advice_works(self):
        for cause, *options in (
            ("format 1", "-format", "msh1"),
            ("partitioned", "-part", "2"),
            ("parametric", "-save_parametric", "-format", "msh22"),
        ):
            advice = "-save -format msh22 -o NEW.msh"
            self.assert_refused(f"{cause}.*{advice}", "POISSON", self.mesh(SQUARE, "-2", *options))
            self.output_of("GMSH", "m.msh", "-v", 1, *advice.split())
            self.assertLess(self.solve("NEW.msh", "--solution", "linear")["max_error"], 1e-7)

    def test_refuses_a_binary_file_that_is_cut_or_was_taken_for_text(self):
        whole = (self.folder / self.mesh(SQUARE, "-2", "-bin")).read_bytes()
        self.assert_refused("truncated", "POISSON", self.write("cut.msh", whole[:-200]))
        converted = self.write("dos.msh", whole.replace(b"\n", b"\r\n"))
        self.assert_refused("binary.*Windows line ends", "POISSON", converted)


if __name__ == "__main__":
    unittest.main()
