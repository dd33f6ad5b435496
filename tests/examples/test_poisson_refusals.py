"""Bad meshes, options and outputs each get one line that names the cause."""

import itertools
import math
import os
import unittest

from meshes import box, gmsh_text, moved
from support import ProgramTest

POINTS, CELLS = SQUARE = box(2, 4)
TEXT = gmsh_text(*SQUARE)
CORNERS = box(3, 1)[0]  # of the unit cube, with z the fastest
QUAD = (0, 4, 6, 2)


class BadFiles(ProgramTest):
    def refused(self, cause, content):
        self.assert_refused(f"bad.msh: .*{cause}", "POISSON", self.write("bad.msh", content))

    def test_missing(self):
        self.assert_refused("absent.msh: .*No such file", "POISSON", "absent.msh", "--json")
        self.assert_refused("two lines.msh", "POISSON", "two\nlines.msh")

    def test_not_a_file(self):
        self.assert_refused("directory", "POISSON", ".")
        os.mkfifo(self.folder / "fifo")
        self.assert_refused("pipe", "POISSON", "fifo")

    def test_empty(self):
        self.refused("empty", "")

    def test_not_gmsh(self):
        self.refused("not a Gmsh mesh", "Point(1) = {0, 0, 0};\n")
        self.refused("not a Gmsh mesh", bytes(range(256)) * 64)
        self.refused("UTF-16", TEXT.encode("utf-16"))

    def test_truncated(self):
        for length in 14, 200, TEXT.index("$Elements"), len(TEXT) - 40, len(TEXT) - 5:
            self.refused("truncated", TEXT[:length])

    def test_comments_that_never_end(self):
        self.refused("EndComments", TEXT.replace("$Nodes", "$Comments\n$Nodes"))

    def test_unsupported_version(self):
        self.refused("version 5.0", TEXT.replace("2.2 0 8", "5.0 0 8"))

    def test_decimal_commas(self):
        self.refused("line 6 has a comma", TEXT.replace("0.", "0,"))

    def test_wrong_count(self):
        self.refused("damaged", TEXT.replace("$Nodes\n25\n", "$Nodes\n30\n"))

    def test_node_number_out_of_range(self):
        self.refused("damaged", gmsh_text(POINTS, [*CELLS, (0, 1, 2_000_000_000)]))

    def test_no_cells(self):
        self.refused("no elements", gmsh_text(POINTS, []))
        self.refused("only lines", gmsh_text(POINTS, [], line=[(0, 1), (1, 2)]))

    def test_other_shapes(self):
        self.refused("quadrilaterals", gmsh_text(CORNERS, [], quad=[QUAD]))
        self.refused("hexahedra", gmsh_text(CORNERS, [], hex=[QUAD + (1, 5, 7, 3)]))

    def test_mixed_shapes(self):
        points = [*CORNERS, (2.0, 0.0, 0.0)]
        self.refused("quadrilaterals", gmsh_text(points, [(4, 8, 6)], quad=[QUAD]))
        self.refused("prisms", gmsh_text(points, [(4, 8, 6, 5)], prism=[(0, 4, 2, 1, 5, 3)]))

    def test_closed_surface(self):
        self.refused("no boundary", gmsh_text(CORNERS, itertools.combinations((0, 1, 2, 4), 3)))

    def test_curved_surface(self):
        self.refused("one plane", gmsh_text(*moved(SQUARE, lambda x, y, z: (x, y, x * y))))

    def test_degenerate_cells(self):
        self.refused("degenerate.*no area", gmsh_text(POINTS, [*CELLS, (0, 1, 2)]))
        self.refused("degenerate.*no volume", gmsh_text(CORNERS, [QUAD]))
        self.refused("degenerate.*same node twice", gmsh_text(POINTS, [*CELLS, (0, 1, 1)]))

    def test_coordinate_that_is_not_a_number(self):
        self.refused("coordinate nan", gmsh_text([(math.nan, 0.0, 0.0), *POINTS[1:]], CELLS))

    def test_tangled(self):
        for points, cells in SQUARE, box(3, 4):
            middle = len(points) // 2
            stray = (0.97, *points[middle][1:])
            text = gmsh_text([*points[:middle], stray, *points[middle + 1 :]], cells)
            self.refused("overlap", text)


class BadOptions(ProgramTest):
    def test_unknown(self):
        self.assert_refused('"--fast".*--refine', "POISSON", "--fast")
        self.assert_refused('"--ref"', "POISSON", "--ref", "1")
        self.assert_refused("one mesh", "POISSON", "a.msh", "b.msh")

    def test_missing_value(self):
        self.assert_refused("--refine needs a value", "POISSON", "--refine")
        self.assert_refused("--output needs a value", "POISSON", "--output", "--json")

    def test_bad_value(self):
        for value in "-1", "1.5", "two", "99999999999999999999":
            self.assert_refused(f'--refine .*"{value}"', "POISSON", "--refine", value)
        self.assert_refused("linear or smooth.*cubic", "POISSON", "--solution", "cubic")
        self.assert_refused("abacus", "POISSON", "--device", "abacus")

    def test_too_fine(self):
        self.assert_refused("--refine 14 would make", "POISSON", "--refine", "14")

    def test_unwritable_output(self):
        self.assert_refused("out.vtu: .*No such file", "POISSON", "--output", "nowhere/out.vtu")
        self.assert_refused("Is a directory", "POISSON", "--output", ".")
        self.assert_refused("No space", "POISSON", "--device", "host", "--output", "/dev/full")

    def test_a_failure_leaves_files_alone(self):
        mesh = self.write("mesh.msh", TEXT)
        self.assert_refused("overwrite the mesh", "POISSON", mesh, "--output", "./mesh.msh")
        self.assert_refused("absent", "POISSON", "absent.msh", "--output", mesh)
        self.assert_refused("absent", "POISSON", "absent.msh", "--output", "new.vtu")
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], [TEXT])


if __name__ == "__main__":
    unittest.main()
