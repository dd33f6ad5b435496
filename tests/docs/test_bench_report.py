"""The scripts that turn the benchmarks' records into a table, JSON and the manual's page."""

import json
import subprocess
import sys
import tempfile
import unittest
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

ROOT = Path(__file__).parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "scripts/lib"))

import performance_page  # noqa: E402
import report  # noqa: E402

PAGE = "Before\n<!-- bench: sums -->\nold\n<!-- end -->\nAfter\n"


def record(what, **fields):
    return json.dumps({"record": what, **fields})


def row(**fields):
    usual = {"work": "dot", "device": "host", "kind": "speed", "peer_name": "BLAS"}
    return record("row", **{**usual, "ours": [1e-3], "peer": [2e-3], **fields})


def read(*lines):
    return report.read_records([record("benchmark", name="sums"), *lines])


def cells(**fields):
    return report.cells(read(row(**fields)).rows[0])


class Rows(unittest.TestCase):
    def test_the_ratio_and_its_quartiles_come_from_pairs_of_rounds(self):
        # The pairs give 5, 1, 2, 4 and 0.5. The medians alone would give 5 / 3.
        shown = cells(ours=[1, 2, 3, 4, 8], peer=[5, 2, 6, 16, 4], target=1.9)
        self.assertEqual(
            [shown[name] for name in ("Ours", "Peer", "Ratio", "Quartiles", "Target", "Verdict")],
            ["3.00 s", "BLAS: 5.00 s", "2.00 × speed", "1.00 to 4.00", "≥ 1.9", "met"],
        )

    def test_verdicts(self):
        for verdict, fields in [
            ("met", {"target": 2}),
            ("MISSED", {"target": 2.1}),
            ("met", {"kind": "time", "target": 0.5}),
            ("MISSED", {"kind": "time", "target": 0.4}),
            ("MISSED", {"kind": "size", "ours": [9], "peer": [4], "target": 2}),
            ("met", {"kind": "count", "ours": [0], "peer": [0]}),
            ("MISSED", {"kind": "count", "ours": [25], "peer": [24], "small": True}),
            ("NOT MEASURED", {"peer": [], "target": 2}),
            ("NOT MEASURED", {"ours": []}),
            ("small: means nothing", {"target": 2, "small": True}),
            ("", {}),
        ]:
            with self.subTest(fields):
                self.assertEqual(cells(**fields)["Verdict"], verdict)

    def test_a_miss_never_rounds_to_its_target(self):
        self.assertEqual(cells(ours=[1], peer=[1.1996], target=1.2)["Ratio"], "1.1996 × speed")

    def test_the_share_is_of_the_nearer_limit_in_the_right_precision(self):
        peaks = {"bytes": 4e10, "float32": 2e11, "float64": 1e11}
        results = read(
            row(bytes=1e7, flops=4e7, precision="float32"),
            row(bytes=1e7, flops=4e7, precision="float64"),
            row(),
            *(record("peak", name=name, per_second=rate) for name, rate in peaks.items()),
        )
        shares = [report.share_text(each) for each in results.rows]
        self.assertEqual(shares, ["25% of memory", "40% of float64", ""])

    def test_a_failure_or_a_bad_record_discards_only_that_benchmark(self):
        for bad in (record("failure"), "Warning", "3", row(ours=[1, 2]), row(ours=[0])):
            with self.subTest(bad), redirect_stderr(StringIO()):
                rows = read(row(), record("benchmark", name="other"), row(), bad).rows
                found = [(each.benchmark, each.verdict) for each in rows]
                self.assertEqual(found, [("sums", ""), ("other", "FAILED")])

    def test_passes_pool_their_rounds(self):
        again = record("benchmark", name="sums")
        results = read(
            *(row(ours=[1], peer=[1], target=2), row(work="sum", ours=[1], peer=[7]), again),
            *(row(ours=[1, 2], peer=[3, 8], peer_name="PETSc", target=2), row(work="sum")),
        )
        self.assertEqual((results.passes, [each.ratio for each in results.rows]), (2, [3, 4.5]))
        shown = report.cells(results.rows[0])
        self.assertEqual((shown["Peer"], shown["Verdict"]), ("BLAS or PETSc: 3.00 s", "met"))

    def test_passes_that_differ_are_not_pooled(self):
        again = record("benchmark", name="sums")
        for second in ([row(work="sum")], [row(), row()], [], [row(peer=[])]):
            with self.subTest(second):
                rows = read(row(), again, *second).rows
                self.assertEqual([each.verdict for each in rows], ["FAILED"])


class Page(unittest.TestCase):
    def test_json_goes_into_the_page_with_misses_in_bold(self):
        lines = [record("benchmark", name="sums"), row(target=1), row(device="opencl", target=3)]
        with tempfile.TemporaryDirectory() as folder:
            results, page = Path(folder, "results.json"), Path(folder, "page.md")
            command = [sys.executable, "-B", report.__file__, "--json"]
            results.write_bytes(subprocess.check_output(command, input="\n".join(lines).encode()))
            page.write_text(PAGE)
            subprocess.check_call([sys.executable, "-B", performance_page.__file__, results, page])
            self.assertEqual(
                page.read_text("utf-8"),
                PAGE.replace(
                    "old\n",
                    "\n| Benchmark | Work | Device | Ours | Peer | Ratio | Target |\n"
                    "|---|---|---|---|---|---|---|\n"
                    "| `sums` | dot | host | 1.00 ms | BLAS: 2.00 ms | 2.00 × speed | ≥ 1 |\n"
                    "|   |   | opencl | 1.00 ms | BLAS: 2.00 ms | **2.00 × speed** | ≥ 3 |\n\n",
                ),
            )

    def test_the_page_gives_the_range_of_the_hops(self):
        results = read(*(record("hop", seconds=time) for time in (5e-8, 2.25e-7, 3.5e-8)))
        results.hardware = report.find_hardware()
        text = performance_page.machine_text(results).replace("\n", " ")
        self.assertIn("from 35.0 ns to 225 ns", text)

    def test_takes_only_a_whole_run(self):
        for results, page, reason in [
            (read(row(small=True)), PAGE, "--small"),
            (report.Results(read(row()).rows, filtered=True), PAGE, "--work"),
            (read(record("failure")), PAGE, '"sums" failed'),
            (read(), PAGE, '"sums", which was not run'),
            (read(row()), "", '0 places for "sums"'),
            (read(row()), PAGE + PAGE, '2 places for "sums"'),
        ]:
            with self.subTest(reason), self.assertRaisesRegex(ValueError, reason):
                performance_page.check(results, page)

    def test_the_manual_has_one_place_for_each_benchmark(self):
        names = (ROOT / "scripts/bench").read_text().split("BENCHMARKS=(")[1].split(")")[0].split()
        places = performance_page.slots((ROOT / "docs/performance.md").read_text("utf-8"))
        self.assertCountEqual(places, [*names, "machine", "plot"])


if __name__ == "__main__":
    unittest.main()
