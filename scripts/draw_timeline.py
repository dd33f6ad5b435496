#!/usr/bin/env python3
"""Draws a few steps of some MIRRORED_TRACE files as one SVG, each file below the last and all to
one scale. The picture goes to standard output."""

import argparse
import json
import sys
from collections import defaultdict
from html import escape
from pathlib import Path
from typing import NamedTuple

WIDTH, LEFT, RIGHT, ROW, LETTER = 900, 120, 12, 22, 6.2
COLOURS = {"compute": "#8fd19e", "to device": "#f6b26b", "to host": "#ef9a9a", "MPI": "#c9b3e6"}
HOST_COLOURS = {"region": "#dde3ea", "wait": "#f1f1f1"}


class Slice(NamedTuple):
    track: str
    depth: int
    name: str
    begin: float  # in microseconds
    end: float


def read_slices(path):
    tracks, stacks, slices = {}, defaultdict(list), []
    for event in json.loads(Path(path).read_bytes()):
        row, phase = event["tid"], event["ph"]
        if phase == "M" and event["name"] == "thread_name":
            tracks[row] = event["args"]["name"]
        elif phase == "B":
            stacks[row].append(event)
        elif phase == "E":
            first = stacks[row].pop()
            depth = len(stacks[row])
            slices.append(Slice(tracks[row], depth, first["name"], first["ts"], event["ts"]))
        elif phase == "X":
            end = event["ts"] + event["dur"]
            slices.append(Slice(tracks[row], 0, event["name"], event["ts"], end))
    return slices


def cut(path, title, count):
    """The quickest run of steps, which other processes disturbed least. Times start at zero."""
    slices = read_slices(path)
    starts = [each.begin for each in slices if each.name == title and "compute" in each.track]
    if len(starts) <= count:
        sys.exit(f"{path} has {len(starts)} kernels of {title}, and needs {count + 1}")
    first = min(range(len(starts) - count), key=lambda i: starts[i + count] - starts[i])
    begin, end = starts[first], starts[first + count]
    return [
        each._replace(begin=max(each.begin, begin) - begin, end=min(each.end, end) - begin)
        for each in slices
        if each.end > begin and each.begin < end
    ]


def text(x, y, words, style=""):
    return f'<text x="{x:.1f}" y="{y}"{style}>{escape(words)}</text>'


def colour_of(each):
    for words, colour in COLOURS.items():
        if words in each.track:
            return colour
    return HOST_COLOURS.get(each.name.split()[0], "#a9c9ee")


def draw_slice(each, y, scale):
    x, width = LEFT + each.begin * scale, max((each.end - each.begin) * scale, 1.5)
    yield (
        f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{ROW - 3}" '
        f'fill="{colour_of(each)}" stroke="#666" stroke-width="0.4"/>'
    )
    name = each.name.removeprefix("mirrored_array_")
    for label in (name, name.split()[-1]):
        if len(label) * LETTER + 4 < width:
            yield text(x + 3, y + 13, label)
            return


def draw_panel(title, slices, y, scale):
    """The shapes, and the height below them."""
    shapes = [text(8, y + 16, title, ' font-weight="bold" font-size="13"')]
    rows = sorted({(not each.track.startswith("host"), each.track, each.depth) for each in slices})
    for is_device, track, depth in rows:
        y += ROW
        if not depth:
            shapes.append(text(8, y + 17, track.split(" ", 1)[1] if is_device else track))
        for each in slices:
            if (each.track, each.depth) == (track, depth):
                shapes += draw_slice(each, y + 4, scale)
    return shapes, y + ROW + 12


def draw_axis(span, y, scale):
    step = next(m * 10**e for e in range(15) for m in (1, 2, 5) if span <= 10 * m * 10**e)
    yield f'<path d="M{LEFT} {y}H{WIDTH - RIGHT}" stroke="#666"/>'
    for time in range(0, int(span * 0.97) + 1, step):
        x = LEFT + time * scale
        yield f'<path d="M{x:.1f} {y}v5" stroke="#666"/>'
        yield text(x, y + 17, f"{time / 1000:g} ms", ' text-anchor="middle"')


def draw(panels):
    span = max(each.end for _, slices in panels for each in slices)
    scale = (WIDTH - LEFT - RIGHT) / span
    shapes, y = [], 4
    for title, slices in panels:
        panel, y = draw_panel(title, slices, y, scale)
        shapes += panel
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {y + 26}" '
        'font-family="sans-serif" font-size="11">'
    )
    paper = f'<rect width="{WIDTH}" height="{y + 26}" fill="white"/>'
    return "\n".join([head, paper, *shapes, *draw_axis(span, y, scale), "</svg>"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("title", help="of the kernel that starts each step")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--count", type=int, default=3, help="steps to draw")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be 1 or more")
    window = options.title, options.count
    print(draw([(Path(path).stem, cut(path, *window)) for path in options.files]))


if __name__ == "__main__":
    main()
