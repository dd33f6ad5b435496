"""The regression example, on a device with memory of its own."""

import re
import unittest

from support import DEVICE, ON_CUDA_DOUBLE, ProgramTest

POINTS, CENTRES = (400, 20) if ON_CUDA_DOUBLE else (4000, 40)


class Regression(ProgramTest):
    def learn(self, *devices):
        """The iterations, the error, and each device's peak and bytes copied each way."""
        text = self.output_of("REGRESSION", POINTS, CENTRES, *devices)
        figures = re.findall(r"peak of (\d+) bytes; copied (\d+) to it and (\d+) back", text)
        return (
            int(re.findall(r"iterations +(\d+)", text)[0]),
            float(re.findall(r"held-out error (\S+)", text)[0]),
            [tuple(map(int, device)) for device in figures],
        )

    def test_it_sees_through_the_noise_and_reads_the_points_once_for_each_product(self):
        iterations, error, [(peak, up, down)] = self.learn(DEVICE)
        self.assertLess(error, 0.1 if ON_CUDA_DOUBLE else 0.03)
        self.assertLess(iterations, 35)
        self.assertLessEqual(peak, POINTS * 32 // 8)
        products, held_out = iterations + 1, POINTS // 10
        points = 24 * (products * POINTS + held_out + CENTRES)
        self.assertEqual(up, points + 8 * (POINTS + products * CENTRES))
        self.assertEqual(down, 8 * (products * CENTRES + held_out))

    def test_two_devices_learn_the_same(self):
        _, error, _ = self.learn("debug")
        _, shared_error, devices = self.learn("debug,deterministic=on", DEVICE)
        self.assertAlmostEqual(shared_error, error, delta=1e-3)
        for peak, up, _ in devices:
            self.assertLessEqual(peak, POINTS * 32 // 8)
            self.assertGreater(up, POINTS * 24)

    def test_the_log_names_the_array_and_the_product_of_each_copy(self):
        log = {"MIRRORED_LOG": "copies"}
        lines = self.run_program("REGRESSION", 400, 20, "debug", environment=log).stderr
        self.assertRegex(lines, r'"points" bytes .*, for a streamed block in pairwise product "')
        self.assertNotIn("block in a streamed block", lines)

    def test_more_centres_than_points_are_refused(self):
        result = self.run_program("REGRESSION", 300, 301)
        self.assertEqual(result.returncode, 1)
        self.assertIn("centres must be a whole number from 1 to 300", result.stderr)


if __name__ == "__main__":
    unittest.main()
