"""A program that is linked only to PETSc gets our Vecs from its command line."""

import os
import re
import subprocess
import unittest

TYPES = ["-vec_type", "mirrored", "-dm_vec_type", "mirrored"]
OURS = ["-dll_append", os.environ["LIBRARY"], *TYPES]


def run(ranks, *options, device="host"):
    command = [os.environ["MPIEXEC"], "-n", str(ranks), os.environ["PROGRAM"], *options]
    return subprocess.run(
        [*command, "-snes_rtol", "1e-12"],
        env={**os.environ, "MIRRORED_DEVICE": device},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )


class Unmodified(unittest.TestCase):
    def solve(self, ranks, *options, device="host"):
        """Returns the Vecs' type, the iterations, and the count of each of our events."""
        result = run(ranks, *options, device=device)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertEqual(result.stderr, "")
        found = re.match(r"type (\w+), iterations (\S+), error (\S+)\n", result.stdout)
        assert found, result.stdout
        self.assertLess(float(found[3]), 1e-10)
        events = re.findall(r"^(Mirrored\w+) +(\d+) ", result.stdout, re.MULTILINE)
        return found[1], found[2], {name: int(count) for name, count in events}

    def test_the_option_names_the_device_and_the_iterations_are_the_same(self):
        standard, expected, _ = self.solve(2)
        ours, iterations, events = self.solve(2, *OURS, "-mirrored_device", "debug", "-log_view")
        self.assertEqual((standard, ours, iterations), ("mpi", "mirrored", expected))
        self.assertGreater(events["MirroredToDevice"], 0)
        self.assertGreater(events["MirroredToHost"], 0)

    def test_the_environment_names_the_device(self):
        for device in ["host", "debug"]:
            ours, _, events = self.solve(1, *OURS, "-log_view", device=device)
            self.assertEqual(ours, "mirrored")
            self.assertEqual("MirroredToDevice" in events, device == "debug")

    def test_a_bad_device_is_an_error_that_names_it(self):
        result = run(1, *OURS, "-mirrored_device", "abacus")
        self.assertNotEqual(result.returncode, 0)
        self.assertRegex(result.stderr, r'PETSC ERROR: .*"abacus"')
        self.assertNotIn("iterations", result.stdout)


if __name__ == "__main__":
    unittest.main()
