"""What the tests of the programs share. meson.build names each program in the environment."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DEVICE = os.environ.get("TEST_DEVICE", "host")
ON_CUDA_DOUBLE = DEVICE.startswith("cuda") and os.environ.get("TEST_CUDA_DRIVER") != "real"

OPEN_MPI = (Path(__file__).resolve().parents[2] / "scripts/lib/open_mpi.env").read_text("utf-8")
UNDER_MPIEXEC = {
    **dict(re.findall(r"^(\w+)=(.*)", OPEN_MPI, re.M)),
    "MPIEXEC_TIMEOUT": "120",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_orte_execute_quiet": "1",  # no notice of its own after a failure
}

# Open MPI 5 prints this after a failure even when it is told to be quiet.
LAUNCHERS_NOTICE = re.compile(r"^-{70,}\nprterun detected that .*?^-{70,}\n", re.M | re.S)

# Meson has malloc fill its blocks, and PoCL takes 256 MiB for each binary that it hands out.
if DEVICE.startswith("opencl"):
    os.environ.pop("MALLOC_PERTURB_", None)

# The double prints its findings, and a program that succeeds must print no errors.
if DEVICE.startswith("cuda"):
    folders = [os.environ["CUDA_DOUBLE"]] if ON_CUDA_DOUBLE else []
    folders += [os.environ["CUDA_LIBRARIES"], os.environ.get("LD_LIBRARY_PATH")]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))


def has_separate_memory():
    """An OpenCL device decides for itself, unless it is told."""
    if DEVICE.startswith("opencl") and "zero_copy=off" not in DEVICE:
        return b"one buffer" not in subprocess.check_output([os.environ["INFO"], DEVICE])
    return not DEVICE.startswith("host")


SEPARATE_MEMORY = has_separate_memory()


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

    def run_program(self, program, *arguments, environment=None, ranks=None):
        launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks else []
        result = subprocess.run(
            [*launcher, os.environ[program], *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(UNDER_MPIEXEC if ranks else {}), **(environment or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
        if ranks and result.returncode:
            result.stderr = LAUNCHERS_NOTICE.sub("", result.stderr)
        return result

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

    def solve(self, *arguments, device=DEVICE, **settings):
        text = self.output_of("POISSON", "--json", "--device", device, *arguments, **settings)
        return json.loads(text, parse_constant=refuse_constant)
