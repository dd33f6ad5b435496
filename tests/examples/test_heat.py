"""The heat example, and the walk-through that quotes it."""

import math
import os
import re
import subprocess
import sys
import textwrap
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import DEVICE, ProgramTest

ROOT = Path(os.environ["EXAMPLES"]).parent
GUIDE = (ROOT / "docs/finding-copies.md").read_text()


def mean_temperature(side, steps):
    cells = [[0.0] * side for _ in range(side)]

    def at(row, column):
        return cells[min(max(row, 0), side - 1)][min(max(column, 0), side - 1)]

    for step in range(steps):
        cells[0] = [100 * math.exp(-((8 * i / side - 0.1 * step) ** 2)) for i in range(side)]
        cells = [
            [
                0.2 * (at(r, c) + at(r - 1, c) + at(r + 1, c) + at(r, c - 1) + at(r, c + 1))
                for c in range(side)
            ]
            for r in range(side)
        ]
    return sum(map(sum, cells)) / side**2


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.M | re.S)


def pattern_of(quotation):
    """A line of dots stands for any lines, and dots within one for a time and a rate."""
    varying = r"[\d.]+ [num]?s +[\d.]+ [kMGT]?B/s"
    parts = [
        varying.join(r"\s*".join(map(re.escape, ["", *piece.split(), ""])) for piece in pieces)
        for pieces in (part.split(" ... ") for part in quotation.split("...\n"))
    ]
    return re.compile(".*".join(parts), re.S)


class Heat(ProgramTest):
    def test_both_ways_give_the_answer_of_a_plain_stencil(self):
        for way in ("whole", "edge"):
            output = self.output_of("HEAT", way, 7, 5, environment={"MIRRORED_DEVICE": DEVICE})
            self.assertAlmostEqual(float(output.split()[-1]), mean_temperature(7, 5), places=6)

    def test_the_guide_quotes_the_source(self):
        source = (ROOT / "examples/heat.c").read_text()
        lines = "\n".join(line.strip() for line in source.splitlines())
        self.assertGreater(len(blocks("c")), 1)
        for code in blocks("c"):
            self.assertIn("\n".join(map(str.strip, textwrap.dedent(code).splitlines())), lines)

    def test_the_guide_s_commands_print_what_it_shows(self):
        self.assertGreater(len(blocks("console")), 2)
        for block in blocks("console"):
            command, quotation = block.split("\n", 1)
            before, arguments = command.removeprefix("$ ").split(" build/examples/heat ")
            variables = dict(word.split("=") for word in before.split())
            result = self.run_program("HEAT", *arguments.split(), environment=variables)
            self.assertRegex(result.stderr, pattern_of(quotation))
            self.assertEqual("Advice" in result.stderr, "Advice" in quotation)

    def test_the_picture_can_be_drawn(self):
        variables = {"MIRRORED_DEVICE": DEVICE, "MIRRORED_TRACE": "<whole>.json"}
        self.output_of("HEAT", "whole", 8, 9, environment=variables)
        script = str(ROOT / "scripts/draw_timeline.py")
        command = [sys.executable, script, 'loop "conduct"', "<whole>.json"]
        picture = subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout
        shapes = list(ElementTree.fromstring(picture))
        self.assertLessEqual({"<whole>", "compute", "copies to host"}, {s.text for s in shapes})
        self.assertEqual([shape.get("fill") for shape in shapes].count("#ef9a9a"), 3)

    def test_refuses_bad_arguments(self):
        for arguments in ([], ["all"], ["edge", "0"], ["edge", "4x"], ["edge", 4, 4, 4]):
            result = self.run_program("HEAT", *arguments)
            self.assertEqual((result.returncode, result.stderr[:6]), (2, "usage:"))


if __name__ == "__main__":
    unittest.main()
