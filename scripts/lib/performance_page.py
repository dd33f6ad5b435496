#!/usr/bin/env python3
"""Writes the figures of `scripts/bench --json` into a page of the manual.

It replaces what lies between a line `<!-- bench: NAME... -->` and the next `<!-- end -->`. The
names are benchmarks, whose rows make one table; or "machine", for the hardware and versions; or
"plot", for a picture of every ratio against its target, which is saved beside the page.
"""

from __future__ import annotations

import argparse
import re
import sys
import textwrap
from pathlib import Path

import report
from report import MET, MISSED, Results, Row

SLOT = re.compile(r"^(<!-- bench: ([^\n]*?) -->\n).*?^(<!-- end -->)$", re.M | re.S)


def slots(page: str) -> list[str]:
    return [name for match in SLOT.finditer(page) for name in match[2].split()]


def check(results: Results, page: str) -> None:
    """The page speaks of one whole run, so it takes nothing less."""
    if results.filtered:
        raise ValueError("the run had --work or --device, so rows are missing")
    for row in results.rows:
        if row.small:
            raise ValueError("the run had --small, so its times mean nothing")
        if row.verdict == report.FAILED:
            raise ValueError(f'"{row.benchmark}" failed')
    measured, places = {row.benchmark for row in results.rows}, slots(page)
    for name in sorted(measured | set(places) - {"machine", "plot"}):
        if name not in measured:
            raise ValueError(f'the page has a place for "{name}", which was not run')
        if places.count(name) != 1:
            raise ValueError(f'the page has {places.count(name)} places for "{name}", not one')


def machine_text(results: Results) -> str:
    hardware = results.hardware
    versions = "; ".join(f"{name}: {version}" for name, version in results.versions.items())
    hops = ""
    if results.hops:
        least, most = (report.amount(pick(results.hops), "time") for pick in (min, max))
        hops = f" A hop between two cores took from {least} to {most}."
    passes = f" of {results.passes} passes" if results.passes > 1 else ""
    text = (
        f"The figures are from one run{passes} on {results.date}, on {hardware['cores']} cores of "
        f"{hardware['processor']} with {hardware['memory']}. It measured "
        f"{report.peaks_text(results.peaks) or 'no peaks'}.{hops} {versions}."
    )
    return textwrap.fill(text, 120)


def table_text(rows: list[Row]) -> str:
    """A miss is in bold, and what repeats the line above is left out."""
    lines: list[dict[str, str]] = []
    above: dict[str, str] = {}
    for row in rows:
        cells = report.cells(row)
        line = {**cells, "Benchmark": f"`{row.benchmark}`"}
        if row.verdict == MISSED:
            column = "Ours" if row.kind == "count" else "Ratio"
            line[column] = f"**{line[column]}**"
        if row.verdict in (MET, MISSED):
            line["Verdict"] = ""
        for column in ("Benchmark", "Work"):
            if cells[column] != above.get(column):
                break
            line[column] = ""
        lines.append(line)
        above = cells
    return report.table(lines, aligned=False)


def fill(page: str, results: Results, picture: str) -> str:
    def replace(match: re.Match[str]) -> str:
        names = match[2].split()
        if names == ["machine"]:
            text = machine_text(results)
        elif names == ["plot"]:
            text = f"![Each ratio against its target]({picture})"
        else:
            text = table_text([r for name in names for r in results.rows if r.benchmark == name])
        return f"{match[1]}\n{text}\n\n{match[3]}"

    return SLOT.sub(replace, page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("results", type=Path)
    parser.add_argument("page", type=Path)
    options = parser.parse_args()
    try:
        results, page = report.load(options.results), options.page.read_text("utf-8")
        check(results, page)
    except (KeyError, OSError, TypeError, ValueError) as error:
        sys.exit(f"{options.results} cannot go into {options.page}: {error}")
    picture = options.page.with_suffix(".svg")
    if "plot" in slots(page):
        from performance_plot import draw  # only this needs Matplotlib

        draw(results, picture)
    options.page.write_text(fill(page, results, picture.name), "utf-8")


if __name__ == "__main__":
    main()
