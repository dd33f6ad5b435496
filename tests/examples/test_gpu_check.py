"""scripts/gpu-check and the two programs that it runs, through the double of the CUDA driver."""

import os
import re
import shutil
import unittest
from pathlib import Path

from support import ProgramTest, failed_checks

CUPY_STAND_IN = Path(__file__).with_name("cupy_stand_in.py").read_text()
NO_CUPY = "raise ImportError('not installed')"


class DoubleTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("cupy.py", NO_CUPY)

    def run_program(self, program, *arguments, environment=None):
        only_the_double = {
            "CUDA_DOUBLE_DEVICES": "1",
            "OCL_ICD_FILENAMES": "",
            "OCL_ICD_VENDORS": str(self.folder),
            "PYTHONPATH": str(self.folder),
        }
        settings = {**only_the_double, **(environment or {})}
        return super().run_program(program, *arguments, environment=settings)


class Script(DoubleTest):
    """Meson is a stub that logs its arguments, and the programs are those of this build."""

    def setUp(self):
        super().setUp()
        self.link("build-gpu/src/tools/mirrored-info", os.environ["INFO"])
        self.link("build-gpu/benchmarks/gpu/bench-gpu", os.environ["BENCH_GPU"])
        self.write("meson", '#!/bin/sh\necho "$@" >>meson.log\n')
        (self.folder / "meson").chmod(0o755)

    def link(self, name, target):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).symlink_to(target)

    def run_script(self, *arguments, **variables):
        settings = {
            "MIRRORED_BUILD_ROOT": str(self.folder),
            "PATH": f"{self.folder}:{os.environ['PATH']}",
            **variables,
        }
        return self.run_program("GPU_CHECK", *arguments, environment=settings)

    def test_checks_and_measures_a_device_with_no_host_compiler_or_download(self):
        result = self.run_script("--tiny", MIRRORED_CC=str(self.folder / "absent"))
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertEqual(re.findall(r"^Checking ([\w:]+)", result.stdout, re.M), ["cuda:0"])
        self.assertRegex(result.stdout, r"\n\d\d passed, 0 failed\n")
        self.assertRegex(result.stdout, r"\ncuda:0: passed the check\n\Z")
        self.assertIn("--wrap-mode=nofallback", (self.folder / "meson.log").read_text())
        # The double prints any race or fault that it finds without an indent.
        self.assertNotRegex(result.stderr, re.compile(r"^(?!Building in )\S", re.M))

        rows = re.findall(r"^\| cuda:0 .*", result.stdout, re.M)
        peers = {"device copy": 6, "CuPy: missing": 6, "raw pinned copy": 2, "atomic kernel": 2}
        peers["tiled kernel"] = 2
        peers |= {"raw copies": 1, "all resident": 1}
        self.assertEqual({peer: sum(peer in row for row in rows) for peer in peers}, peers)
        for row in rows:
            verdict = "NOT MEASURED" if "CuPy" in row else "small: means nothing"
            self.assertRegex(row, rf"\| {verdict} +\|$")

    def test_a_device_that_fails_the_check_is_not_measured(self):
        result = self.run_script("--tiny", CUDA_DOUBLE_FAIL="cuMemcpyDtoHAsync_v2:1:999")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(failed_checks(result.stdout)[0], "round trip.*cuMemcpyDtoHAsync")
        self.assertRegex(result.stdout, r" failed\n\ncuda:0: FAILED the check\n\Z")

    def test_fails_with_no_gpu(self):
        result = self.run_script(CUDA_DOUBLE_DEVICES="0")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, r"\ncuda +unavailable: ")
        self.assertIn("there is no usable GPU", result.stderr)

    def test_names_the_missing_tools(self):
        for tool in ("bash", "cc", "dirname", "python3"):
            self.link(f"tools/{tool}", shutil.which(tool))
        result = self.run_script(PATH=str(self.folder / "tools"), CC="cc", NINJA="")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"not on the PATH:\n  Meson .*\n  Ninja\n\S")


class Benchmarks(DoubleTest):
    def test_races_cupy_where_it_imports(self):
        self.write("cupy.py", CUPY_STAND_IN)
        result = self.run_program("BENCH_GPU", "--tiny")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("Its times mean nothing", result.stderr)
        self.assertEqual(len(re.findall(r'"CuPy", "peer": \[\d', result.stdout)), 6)

    def test_a_wrong_result_stops_them(self):
        self.write("cupy.py", CUPY_STAND_IN + "\ndef dot(x, y): return x.sum()\n")
        result = self.run_program("BENCH_GPU", "--tiny")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"CuPy's dot: got .*, expected")
        self.assertNotIn("dot", result.stdout)

    def test_refuses_other_devices(self):
        result = self.run_program("BENCH_GPU", "--tiny", "host")
        self.assertEqual((result.returncode, result.stderr), (1, "host is not a CUDA device\n"))


if __name__ == "__main__":
    unittest.main()
