"""mirrored-info --check, on the host and with planted faults."""

import re
import unittest

from support import ProgramTest, failed_checks

TYPES = [
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    *("float32", "float64", "complex64", "complex128"),
]


class Check(ProgramTest):
    def test_the_default_device_passes_with_every_type_and_strategy(self):
        output = self.output_of("INFO", "--check", environment={"MIRRORED_DEVICE": "host"})
        heading, *lines, total = output.splitlines()
        self.assertRegex(heading, r"\AChecking host")
        self.assertEqual({line.split()[0] for line in lines}, {"ok"})
        self.assertEqual(total, f"{len(lines)} passed, 0 failed")
        for word in [*TYPES, "blocks", "atomics", "colours", "sparse", "pairwise"]:
            self.assertRegex(output, rf"\b{word}\b")

    def test_each_silent_fault_fails_its_own_check_and_is_described(self):
        result = self.run_program("FAULTY_INFO", "--check", "debug")
        self.assertEqual((result.returncode, result.stderr), (1, ""))
        differs = r"\[\d+\] is \S+, expected \S+; \d+ of \d+ differ"
        expected = [
            r"arrays: prefetching: .*copied 0 bytes to the device .*expected 100003 and 0",
            r"algebra: cast, .*: copied \d+ bytes to the device",
            r"algebra: scale, .*: memory just after the result was changed",
            rf"algebra: axpy, .*: the result{differs}",
            r"algebra: dot, .*: the result is \S+i, expected \S+i",
            rf"algebra: gemm, complex64: .*c{differs}",
            rf"algebra: gemm, complex64, with no BLAS: .*c{differs}",
            rf"loops: blocks, ordered mesh: INC.*: sums{differs}",
            r"loops: colours, deterministic .*: run 3 gave other bits in totals",
        ]
        failures = failed_checks(result.stdout)
        self.assertEqual(len(failures), len(expected), result.stdout)
        for failure, pattern in zip(failures, expected):
            self.assertRegex(failure, pattern)
        self.assertRegex(result.stdout, rf"\n\d+ passed, {len(expected)} failed\n\Z")

    def test_says_that_host_kernels_need_a_compiler(self):
        no_compiler = {"MIRRORED_CC": str(self.folder / "absent")}
        result = self.run_program("INFO", "--check", "host", environment=no_compiler)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stdout, re.compile(r"^ok +arrays: views", re.M))
        self.assertGreater(len(failed_checks(result.stdout)), 40)
        for failure in failed_checks(result.stdout):
            self.assertIn("compiler", failure)

    def test_refuses_bad_arguments(self):
        self.assert_refused("--check takes at most one", "INFO", "--check", "host", "debug")
        self.assert_refused("abacus.*host", "INFO", "--check", "abacus")


if __name__ == "__main__":
    unittest.main()
