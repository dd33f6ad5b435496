"""A picture of each ratio against its target, with a line for each piece of work."""

from __future__ import annotations

import re
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from report import MET, MISSED, Results, Row, target_text, work_text

LIMIT = 8  # a margin beyond this, either way, is drawn at the edge with its number
COLOURS = {MET: "#1f6fb2", MISSED: "#d1401f"}
MARKERS = {"host": "o", "OpenCL": "s"}
STYLE = {"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": "mirrored"}


def margin(row: Row, ratio: float) -> float:
    """Above 1 is better than the target."""
    assert row.target is not None
    return ratio / row.target if row.kind == "speed" else row.target / max(ratio, 1e-9)


def clip(value: float) -> float:
    return min(max(value, 1 / LIMIT), LIMIT)


def gather_lines(results: Results) -> dict[tuple[str, str], list[Row]]:
    """By the texts on the left and on the right."""
    lines: dict[tuple[str, str], list[Row]] = {}
    for row in results.rows:
        if row.ratio is not None and row.verdict in COLOURS:
            left = f"{row.benchmark}: {work_text(row)}"
            peer = "the fastest peer" if " or " in (row.peer_name or "") else row.peer_name
            right = f"{target_text(row)} × {row.kind}, {peer}"
            lines.setdefault((left, right), []).append(row)
    return lines


def draw_row(axes: Axes, line: int, row: Row) -> None:
    assert row.ratio is not None
    on_host = (row.device or "").startswith("host")
    x, y, colour = margin(row, row.ratio), line + (-0.2 if on_host else 0.2), COLOURS[row.verdict]
    if row.quartiles:
        axes.plot([clip(margin(row, q)) for q in row.quartiles], [y, y], color=colour, lw=1.2)
    marker, fill = MARKERS["host" if on_host else "OpenCL"], colour if on_host else "white"
    axes.plot(clip(x), y, marker, color=colour, markerfacecolor=fill, markersize=4)
    if x != clip(x) and x < 1000:
        text, side = (f"  {x:.0f}", "left") if x > 1 else (f"1/{1 / x:.0f}  ", "right")
        axes.text(clip(x), y, text, color=colour, size=6, ha=side, va="center")


def shrink(svg: str) -> str:
    """Leaves out digits, names and styles that do not show."""
    for pattern, replacement in (
        (r'(?<=\d\.\d)\d{3,}(?=[\s")])', ""),
        (r' id="[a-z2]+_\d+"| clip-path="[^"]*"| transform="rotate\(-0 [^"]*"', ""),
        (r"'DejaVu Sans', .*?sans-serif", "'DejaVu Sans', sans-serif"),
        (r"\s*\n\s*", " "),
        (r"> <", "><"),
    ):
        svg = re.sub(pattern, replacement, svg)
    return svg


def draw(results: Results, path: Path) -> None:
    """The path's suffix gives the format."""
    lines = gather_lines(results)
    with rc_context(STYLE):
        figure = Figure(figsize=(10.5, 1 + 0.19 * len(lines)), layout="constrained")
        axes = figure.subplots()
        for line, ((left, right), rows) in enumerate(lines.items()):
            if line % 2 == 0:
                axes.axhspan(line - 0.5, line + 0.5, color="#f2f2f2", lw=0)
            for text, x, side in ((left, -0.01, "right"), (right, 1.01, "left")):
                axes.text(x, line, text, ha=side, va="center", transform=axes.get_yaxis_transform())
            for row in rows:
                draw_row(axes, line, row)
        axes.axvline(1, color="black", lw=0.8, zorder=1.5)
        axes.set_xscale("log", base=2)
        axes.set_xticks(
            [1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8], ["1/8", "1/4", "1/2", "target", "2", "4", "8"]
        )
        axes.set(xlim=(0.5 / LIMIT, 1.6 * LIMIT), ylim=(len(lines) - 0.5, -0.5), yticks=[])
        axes.set_xlabel("times better than the target; bars span the quartiles")
        keys = [
            Line2D([], [], ls="", marker=marker, color="black", mfc=fill, ms=4, label=name)
            for (name, marker), fill in zip(MARKERS.items(), ("black", "white"))
        ]
        keys += [Line2D([], [], color=c, label=name.lower()) for name, c in COLOURS.items()]
        axes.legend(
            handles=keys, ncols=4, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False
        )
        figure.savefig(path, metadata={"Date": None}, dpi=110)
    if path.suffix == ".svg":
        path.write_text(shrink(path.read_text("utf-8")), "utf-8")
