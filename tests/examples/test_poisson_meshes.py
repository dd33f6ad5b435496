"""Valid meshes of every kind give the right answer."""

import math
import unittest

from meshes import box, gmsh_text, moved, shuffled
from support import ProgramTest

SQUARE = box(2, 8)
CUBE = box(3, 4)


class AwkwardShapes(ProgramTest):
    def assert_exact(self, mesh, *arguments):
        name = self.write("mesh.msh", gmsh_text(*mesh))
        report = self.solve(name, "--solution", "linear", *arguments)
        self.assertGreater(report["iterations"], 0)
        self.assertLess(report["max_error"], 1e-7)
        return report

    def test_graded_over_nine_decades(self):
        for mesh in box(2, 32, 0), box(3, 8, 0):
            self.assert_exact(moved(mesh, lambda *point: [x and 1e-9 ** (1 - x) for x in point]))

    def test_a_layer_of_slivers_inside(self):
        def squeeze(x, y, z):
            return x, y - (0.125 - 1e-9 if y > 0.5 else 0), z

        self.assert_exact(moved(box(2, 8, 0), squeeze))

    def test_a_long_thin_strip(self):
        self.assert_exact(moved(SQUARE, lambda x, y, z: (1e6 * x, y, z)))

    def test_triangles_in_any_plane(self):
        self.assert_exact(moved(SQUARE, lambda x, y, z: (3.0, x, y)))
        self.assert_exact(moved(SQUARE, lambda x, y, z: (x + y, x - y, 0.7 * x + 5)), "--refine", 1)

    def test_separate_pieces(self):
        points, cells = SQUARE
        beside = [(x + 2, y, z) for x, y, z in points]
        more = [tuple(node + len(points) for node in cell) for cell in cells]
        self.assertEqual(self.assert_exact((points + beside, cells + more))["unknowns"], 2 * 7 * 7)


class SameMesh(ProgramTest):
    """The smooth solution's error is a fingerprint of the mesh that was solved on."""

    def assert_same(self, mesh, *texts, digits=9):
        expected = self.solve(self.write("plain.msh", gmsh_text(*mesh)))
        for text in texts:
            report = self.solve(self.write("other form.msh", text))
            for key in "cells", "dofs", "unknowns":
                self.assertEqual(report[key], expected[key])
            self.assertAlmostEqual(report["max_error"] / expected["max_error"], 1, digits)

    def test_any_scale(self):
        for mesh in SQUARE, CUBE:
            tiny = moved(mesh, lambda *point: [math.ldexp(x, -700) for x in point])
            huge = moved(mesh, lambda *point: [1e150 * x for x in point])
            self.assert_same(mesh, gmsh_text(*tiny), gmsh_text(*huge))

    def test_far_from_the_origin(self):
        for mesh in SQUARE, CUBE:
            far = moved(mesh, lambda x, y, z: (x + 1e9, y - 4e8, z + 7e8))
            self.assert_same(mesh, gmsh_text(*far), digits=4)
            report = self.solve("other form.msh", "--solution", "linear", "--refine", 1)
            self.assertLess(report["max_error"], 1e-7)

    def test_any_order_and_orientation(self):
        for mesh in SQUARE, CUBE:
            self.assert_same(mesh, gmsh_text(*shuffled(mesh)))

    def test_unused_nodes_and_lower_elements_are_ignored(self):
        for points, cells in SQUARE, CUBE:
            extra, n = [(50.0, 0.0, 3.0), (60.0, 1.0, 0.0), (-9.0, 0.0, 0.0)], len(points)
            text = gmsh_text(points + extra, cells, point=[(n,)], line=[(0, 1), (n, n + 1)])
            self.assert_same((points, cells), text)

    def test_text_as_other_systems_save_it(self):
        text = gmsh_text(*SQUARE)
        comment = "$Comments\nmade by a test\n$EndComments\n"
        windows = "\ufeff" + text.replace("\n", "\r\n")
        self.assert_same(SQUARE, windows, text.rstrip(), comment + text)


if __name__ == "__main__":
    unittest.main()
