"""What the tests of the Euler and the extruded example share."""

import math
import re

from support import DEVICE, ProgramTest


def triangles(size):
    """The corners of each cell of their mesh, in the order of the cells' numbers."""

    def shaken(along, across):
        noise = math.sin(along * (7 * across + 3) + across**2)
        return (along + (0.15 * noise if 0 < along < size else 0)) / size

    return [
        [(shaken(column + i, row + j), shaken(row + j, column + i)) for i, j in corners]
        for row in range(size)
        for corners in ([(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)])
        for column in range(size)
    ]


class StripTest(ProgramTest):
    program = ""

    def figures(self, *arguments, device=DEVICE, ranks=1):
        """The numbers on each line of the report, by the line's label."""
        text = self.output_of(self.program, "--device", device, *arguments, ranks=ranks)
        self.assertNotRegex(text, "nan|inf")
        lines = (line.split("  ", 1) for line in text.splitlines())
        return {
            label: [float(number) for number in re.findall(r"-?\d[\d.e+-]*", rest)]
            for label, rest in lines
        }

    def assert_conserves(self, figures):
        drifts = [numbers[0] for label, numbers in figures.items() if label.endswith("drift")]
        self.assertLess(max(map(abs, drifts)), 1e-12)

    def assert_same(self, found, expected):
        self.assert_conserves(found)
        for label, numbers in expected.items():
            if label != "last step":
                for number, wanted in zip(found[label], numbers, strict=True):
                    self.assertAlmostEqual(number, wanted, delta=1e-11, msg=label)

    def assert_colours_agree(self):
        """Atomics, the other shape for GPUs, are what the run on CUDA uses."""
        found = self.figures("--size", 5, device="debug,strategy=colours", ranks=3)
        self.assert_same(found, self.figures("--size", 5))
