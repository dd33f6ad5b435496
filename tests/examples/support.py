"""What the tests of the programs share. meson.build names each program in the environment."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DEVICE = os.environ.get("TEST_DEVICE", "host")
SEPARATE_MEMORY = DEVICE.startswith(("debug", "cuda")) or "zero_copy=off" in DEVICE
ON_CUDA_DOUBLE = DEVICE.startswith("cuda") and os.environ.get("TEST_CUDA_DRIVER") != "real"

# The double prints its findings, and a program that succeeds must print no errors.
if DEVICE.startswith("cuda"):
    folders = [os.environ["CUDA_DOUBLE"]] if ON_CUDA_DOUBLE else []
    folders += [os.environ["CUDA_LIBRARIES"], os.environ.get("LD_LIBRARY_PATH")]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


def failed_checks(output):
    """Of mirrored-info --check."""
    return re.findall(r"^FAILED (.*)", output, re.M)


class ProgramTest(unittest.TestCase):
    """Runs programs in an empty folder whose name has a space."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="mirrored test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run_program(self, program, *arguments, environment=None):
        return subprocess.run(
            [os.environ[program], *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )

    def output_of(self, program, *arguments, **settings):
        result = self.run_program(program, *arguments, **settings)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def assert_refused(self, cause, program, *arguments, **settings):
        """The program prints one line that matches `cause`, and fails without a signal."""
        result = self.run_program(program, *arguments, **settings)
        self.assertRegex(result.stderr, r"\Amirrored-\w+: .+\n\Z")
        self.assertRegex(result.stderr, cause)
        self.assertEqual(result.stdout, "")
        self.assertIn(result.returncode, (1, 2))

    def solve(self, *arguments, device=DEVICE):
        text = self.output_of("POISSON", "--json", "--device", device, *arguments)
        return json.loads(text, parse_constant=refuse_constant)
