"""The first example, on one device."""

import os
import unittest
from pathlib import Path

from support import DEVICE, SEPARATE_MEMORY, ProgramTest


class First(ProgramTest):
    def test_ten_runs_double_ten_times_and_copy_once_each_way(self):
        values, copies = self.output_of("FIRST", DEVICE).splitlines()
        self.assertEqual(values, "1024 2048 3072 4096")
        size = 4 * 8 if SEPARATE_MEMORY else 0
        self.assertEqual(copies, f"{size} bytes to the device, {size} back")

    def test_fits_in_forty_lines(self):
        source = Path(os.environ["EXAMPLES"], "first.c").read_text()
        self.assertLessEqual(len(source.splitlines()), 40)


if __name__ == "__main__":
    unittest.main()
