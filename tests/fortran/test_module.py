"""The module against the C headers, as the two compilers see them, and against its baseline."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import names

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = ROOT / "include"
MODULE = Path(os.environ["MODULE"])


def compile_c(lines):
    """Returns what the compiler has against these assertions."""
    source = "#include <stddef.h>\n#include <mirrored/mirrored.h>\n" + "\n".join(lines)
    command = [*os.environ["CC"].split(), "-fsyntax-only", "-I", INCLUDE, "-xc", "-"]
    return subprocess.run(command, input=source, text=True, capture_output=True).stderr


def holds(condition):
    return f'_Static_assert({condition}, "{condition}");'


class Module(unittest.TestCase):
    def test_constants_have_the_values_of_c(self):
        constants = re.findall(r"parameter, \w+ :: (MIRRORED_\w+) = (\d+)", MODULE.read_text())
        self.assertGreater(len(constants), 70)
        self.assertEqual(compile_c(holds(f"{name} == {value}") for name, value in constants), "")
        self.assertIn("MIRRORED_OK == 1", compile_c([holds("MIRRORED_OK == 1")]))

    def test_structs_have_the_layouts_of_c(self):
        with tempfile.TemporaryDirectory() as folder:
            command = [*os.environ["FC"].split(), "-fc-prototypes", "-fsyntax-only", MODULE]
            in_c = subprocess.check_output(command, cwd=folder, text=True)
        for struct in ("MirroredPointer", "MirroredScalar"):
            twin = struct.lower()
            definition = re.search(rf"typedef struct {twin} .*? {twin};", in_c, re.S)[0]
            lines = [definition, holds(f"sizeof({twin}) == sizeof({struct})")]
            for member in re.findall(r"(\w+)(?:\[\d+\])?;\n", definition):
                for measure in ("offsetof({}, {})", "sizeof((({} *)0)->{})"):
                    ours, theirs = (measure.format(name, member) for name in (twin, struct))
                    lines.append(holds(f"{ours} == {theirs}"))
            self.assertGreater(len(lines), 10)
            self.assertEqual(compile_c(lines), "")

    def test_released_names_keep_their_arguments(self):
        def broken(old="", new=""):
            files = MODULE, ROOT / "fortran/mirrored_mpi.f90"
            sources = [file.read_text().replace(old, new) for file in files]
            lines = {line for source in sources for line in names.fortran_names(source)}
            return [line.partition("(")[0] for line in names.broken("fortran", lines)]

        self.assertEqual(broken(), [])
        self.assertEqual(broken(", mirrored_dat_dot\n", "\n"), ["mirrored.mirrored_dat_dot"])
        self.assertIn("mirrored.mirrored_parloop_run", broken(", optional :: stat", " :: stat"))

    def test_a_failure_with_no_stat_stops_with_its_message(self):
        result = subprocess.run([os.environ["EXAMPLE"], "nowhere"], capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn('there is no backend "nowhere"', result.stderr)


if __name__ == "__main__":
    unittest.main()
