"""The stencil example, on one device. It compares its result with the exact means itself."""

import re
import unittest

from support import DEVICE, SEPARATE_MEMORY, ProgramTest


class Stencil(ProgramTest):
    def measure(self, height, width, *type_name):
        """The bytes copied each way by a resident run and by one with transfers, and the error."""
        text = self.output_of("STENCIL", DEVICE, height, width, *type_name)
        copies = re.findall(r"ms, (\d+) bytes to the device, (\d+) back", text)
        return [tuple(map(int, pair)) for pair in copies], float(text.split()[-1])

    def copied(self, size):
        return [(0, 0), (size, size) if SEPARATE_MEMORY else (0, 0)]

    def test_only_the_run_with_transfers_copies_and_each_image_crosses_once(self):
        copies, error = self.measure(11, 45)
        self.assertEqual(copies, self.copied(11 * 45 * 4))
        self.assertLess(error, 2e-5)

    def test_bytes_are_exact_also_where_all_is_border_or_nothing(self):
        for height, width in (11, 45), (11, 1), (11, 2), (0, 5), (5, 0):
            with self.subTest(height=height, width=width):
                result = self.measure(height, width, "int8")
                self.assertEqual(result, (self.copied(height * width), 0))

    def test_a_bad_size_is_refused(self):
        result = self.run_program("STENCIL", DEVICE, "-1", 5)
        self.assertEqual(result.returncode, 1)
        self.assertIn("whole numbers", result.stderr)


if __name__ == "__main__":
    unittest.main()
