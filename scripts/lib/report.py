#!/usr/bin/env python3
"""Turns the benchmarks' records, on standard input, into one Markdown table or one JSON document.

A record is a JSON object on one line, and its "record" says what it is:

  benchmark  "name": the records up to the next of these are that benchmark's
  row        a measurement, as benchmarks/harness/rows.c writes it
  absent     "why" the benchmark could not be run
  failure    it stopped with an error, so its rows are discarded
  peak       "name" and "per_second" of what the machine can do
  hop        the "seconds" that a line of the cache took from one core to another
  version    "name" and "version" of some software

A benchmark that is named again makes another pass, whose rounds join those of the same rows.

It fails if a benchmark did, or if there is no row, but not on a missed target.
"""

from __future__ import annotations

import argparse
import datetime
import json
import os
import platform
import statistics
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

MET, MISSED, UNMEASURED, FAILED = "met", "MISSED", "NOT MEASURED", "FAILED"
SMALL = "small: means nothing"
HEADING = ["Benchmark", "Work", "Device", "Ours", "Peer", "Ratio", "Quartiles", "Target", "Verdict"]


@dataclass
class Row:
    """kind is "speed" (the peer's time over ours), "time" or "size" (ours over the peer's), or
    "count" (the two must be equal). The rounds of the two sides are in pairs."""

    benchmark: str
    work: str
    kind: str = "speed"
    detail: str | None = None
    device: str | None = None
    ours: float | None = None
    peer_name: str | None = None
    peer: float | None = None
    ratio: float | None = None
    quartiles: list[float] | None = None
    target: float | None = None
    verdict: str = UNMEASURED
    bytes: float | None = None
    flops: float | None = None
    precision: str | None = None
    bandwidth_share: float | None = None
    arithmetic_share: float | None = None
    small: bool = False
    our_rounds: list[float] = field(default_factory=list)
    peer_rounds: list[float] = field(default_factory=list)


@dataclass
class Results:
    rows: list[Row] = field(default_factory=list)
    peaks: dict[str, float] = field(default_factory=dict)
    hops: list[float] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    hardware: dict[str, str] = field(default_factory=dict)
    date: str = ""
    passes: int = 1
    filtered: bool = False


# ---- From records to results ----


def make_row(benchmark: str, record: dict[str, Any]) -> Row:
    ours, peer = record.pop("ours"), record.pop("peer")
    return judged(Row(benchmark, our_rounds=ours, peer_rounds=peer, **record))


def judged(row: Row) -> Row:
    """Fills in what follows from its rounds."""
    ours, peer = row.our_rounds, row.peer_rounds
    if row.kind not in ("speed", "time", "size", "count"):
        raise ValueError(f'there is no kind "{row.kind}"')
    row.ours, row.peer = (statistics.median(side) if side else None for side in (ours, peer))
    if not ours or not peer:
        return row
    if len(ours) != len(peer):
        raise ValueError(f"{len(ours)} rounds of ours cannot be paired with {len(peer)}")
    if row.kind == "count":
        row.verdict = MET if ours == peer else MISSED
        return row
    ratios = [b / a if row.kind == "speed" else a / b for a, b in zip(ours, peer)]
    row.ratio = statistics.median(ratios)
    if len(ratios) > 1:
        row.quartiles = statistics.quantiles(ratios, n=4, method="inclusive")[::2]
    if row.small:
        row.verdict = SMALL
    elif row.target is None:
        row.verdict = ""
    else:
        row.verdict = MET if meets(row, row.ratio) else MISSED
    return row


def meets(row: Row, ratio: float) -> bool:
    assert row.target is not None
    return ratio >= row.target if row.kind == "speed" else ratio <= row.target


def pooled(passes: Sequence[list[Row]]) -> list[Row]:
    """One benchmark's rows, each with the rounds of every pass. The fastest peer may vary."""
    if len({tuple((r.work, r.detail, r.device, r.kind) for r in rows) for rows in passes}) > 1:
        raise ValueError("its passes measured different rows")
    rows = []
    for same in zip(*passes):
        ours = [time for row in same for time in row.our_rounds]
        peer = [time for row in same for time in row.peer_rounds]
        name = " or ".join(dict.fromkeys(row.peer_name for row in same if row.peer_name)) or None
        rows.append(judged(replace(same[0], our_rounds=ours, peer_rounds=peer, peer_name=name)))
    return rows


def add_shares(row: Row, peaks: dict[str, float]) -> None:
    if not row.ours or row.small:
        return
    if row.bytes and "bytes" in peaks:
        row.bandwidth_share = row.bytes / row.ours / peaks["bytes"]
    if row.flops and row.precision is not None and row.precision in peaks:
        row.arithmetic_share = row.flops / row.ours / peaks[row.precision]


def read_records(lines: Iterable[str]) -> Results:
    results, benchmark, failed = Results(), "", {}
    rows: list[Row] = []
    passes = {benchmark: [rows]}
    for line in filter(str.strip, lines):
        try:
            record = dict(json.loads(line))
            what = record.pop("record")
            if what == "benchmark":
                benchmark, rows = record["name"], []
                passes.setdefault(benchmark, []).append(rows)
            elif what == "row":
                rows.append(make_row(benchmark, record))
            elif what == "absent":
                rows.append(Row(benchmark, record["why"]))
            elif what == "failure":
                failed[benchmark] = "stopped by the error above"
            elif what == "peak":
                best = results.peaks.get(record["name"], 0.0)
                results.peaks[record["name"]] = max(best, record["per_second"])
            elif what == "hop":
                results.hops.append(float(record["seconds"]))
            elif what == "version":
                results.versions[record["name"]] = record["version"]
            else:
                raise ValueError(f'there is no record "{what}"')
        except (ArithmeticError, KeyError, TypeError, ValueError) as error:
            print(f"{benchmark} printed {line.strip()!r}: {error!r}", file=sys.stderr)
            failed[benchmark] = "printed the bad record above"
    for name, its_passes in passes.items():
        try:
            results.rows += [] if name in failed else pooled(its_passes)
        except ValueError as error:
            failed[name] = str(error)
    results.passes = min((len(passes[row.benchmark]) for row in results.rows), default=1)
    results.rows += [Row(name, why, verdict=FAILED) for name, why in failed.items()]
    for row in results.rows:
        add_shares(row, results.peaks)
    return results


def find_hardware() -> dict[str, str]:
    """Names it as Linux does."""
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    cpu = {key.strip(): value.strip() for key, _, value in lines}
    name = cpu.get("model name", platform.machine())
    if "cpu family" in cpu:
        name += f" (family {cpu['cpu family']}, model {cpu['model']})"
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cores = len(os.sched_getaffinity(0))
    return {"processor": name, "cores": str(cores), "memory": f"{memory / 2**30:.0f} GiB"}


def find_versions(build: Path) -> dict[str, str]:
    """Of the peers that Meson found, and of those in the build's virtual environments."""
    names = {"clblast": "CLBlast", "openblas": "OpenBLAS", "ompi-c": "Open MPI", "mpich": "MPICH"}
    names |= {"petsc": "PETSc", "ceed": "libCEED", "numba": "Numba", "pykeops": "KeOps"}
    dependencies = json.loads((build / "meson-info/intro-dependencies.json").read_text())
    found = [(entry["name"].lower(), entry["version"]) for entry in dependencies]
    found += [path.stem.partition("-")[::2] for path in build.glob("*/lib/*/*/*.dist-info")]
    return {names[name]: version for name, version in found if name in names}


def load(path: Path) -> Results:
    """Reads what --json printed."""
    document = json.loads(path.read_text())
    return Results(**{**document, "rows": [Row(**row) for row in document["rows"]]})


# ---- From results to text ----


def figure(value: float, digits: int = 3) -> str:
    """Keeps trailing zeros, and has no exponent."""
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    return f"{value:,.{max(digits - 1 - exponent, 0)}f}"


def amount(value: float | None, kind: str) -> str:
    if value is None:
        return "missing"
    if kind == "count":
        return f"{value:,.0f}"
    if kind == "size":
        return f"{value / 1e6:.1f} MB"
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
    scale, unit = next((unit for unit in units if value >= unit[0]), units[-1])
    return f"{figure(value / scale)} {unit}"


def ratio_text(row: Row) -> str:
    """With enough digits that a miss does not round to its target."""
    if row.ratio is None:
        return ""
    text, digits = figure(row.ratio), 3
    while row.verdict == MISSED and meets(row, float(text.replace(",", ""))):
        digits += 1
        text = figure(row.ratio, digits)
    return f"{text} × {row.kind}"


def target_text(row: Row) -> str:
    if row.kind == "count":
        return "equal" if row.peer_name else amount(row.peer, row.kind)
    if row.target is None:
        return ""
    return f"{'≥' if row.kind == 'speed' else '≤'} {row.target:g}"


def share_text(row: Row) -> str:
    """Of whichever limit is nearer."""
    shares = [(row.bandwidth_share or 0, "memory"), (row.arithmetic_share or 0, row.precision)]
    share, limit = max(shares, key=lambda pair: pair[0])
    return f"{share:.0%} of {limit}" if share else ""


def work_text(row: Row) -> str:
    return f"{row.work}: {row.detail}" if row.detail else row.work


def cells(row: Row) -> dict[str, str]:
    texts = [
        row.benchmark,
        work_text(row),
        (row.device or "").replace(",zero_copy=off", ", separate"),
        "" if row.ours is None else amount(row.ours, row.kind),
        f"{row.peer_name}: {amount(row.peer, row.kind)}" if row.peer_name else "",
        ratio_text(row),
        " to ".join(map(figure, row.quartiles or [])),
        target_text(row),
        row.verdict,
    ]
    return {**dict(zip(HEADING, texts)), "Share": share_text(row)}


def table(rows: Sequence[dict[str, str]], aligned: bool = True) -> str:
    """Markdown, without the columns that are empty."""
    heading = [name for name in rows[0] if any(row[name] for row in rows)]
    lines = [heading] + [[row[name].replace("|", "\\|") for name in heading] for row in rows]
    widths = [max(map(len, column)) if aligned else 1 for column in zip(*lines)]
    texts = [f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines]
    texts.insert(1, f"|{'|'.join('-' * (width + 2) for width in widths)}|")
    return "\n".join(texts)


def peaks_text(peaks: dict[str, float]) -> str:
    units = {"bytes": "GB/s of memory bandwidth"}
    return ", ".join(
        f"{figure(rate / 1e9)} {units.get(name, f'Gflop/s in {name}')}"
        for name, rate in peaks.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--json", action="store_true", help="print JSON, not a table")
    parser.add_argument("--build", type=Path, help="the build, for the peers' versions")
    parser.add_argument("--filtered", action="store_true", help="some rows were left out")
    options = parser.parse_args()
    results = read_records(sys.stdin)
    if not results.rows:
        sys.exit("No row was measured: does the filter match any?")
    if options.json:
        results.hardware, results.filtered = find_hardware(), options.filtered
        results.date = datetime.date.today().isoformat()
        if options.build:
            results.versions |= find_versions(options.build)
        text = json.dumps(asdict(results), indent=1)
    else:
        text = table([cells(row) for row in results.rows])
        if results.peaks:
            text += f"\n\nShares are of {peaks_text(results.peaks)}."
    sys.stdout.buffer.write(f"{text}\n".encode())
    sys.exit(any(row.verdict == FAILED for row in results.rows))


if __name__ == "__main__":
    main()
