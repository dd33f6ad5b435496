"""Reads a timeline strictly, by the rules of the Trace Event Format that Perfetto enforces."""

import json
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from support import refuse_constant


class Slice(NamedTuple):
    name: str
    begin: Decimal
    end: Decimal | None
    details: dict


def require(condition, event):
    if not condition:
        raise AssertionError(f"a viewer would drop or misplace {event}")


def tracks_of(content: bytes):
    """The slices of each track, by its name, in the order of their beginnings."""
    events = json.loads(content.decode(), parse_float=Decimal, parse_constant=refuse_constant)
    names, slices, stacks = {}, defaultdict(list), defaultdict(list)
    latest: dict[int, Decimal] = defaultdict(Decimal)
    for event in events:
        row, phase = event["tid"], event["ph"]
        require(event["pid"] == events[0]["pid"] and phase in "MBEX", event)
        if phase == "M":
            if event["name"] == "thread_name":
                require(row not in names and event["args"]["name"] not in names.values(), event)
                names[row] = event["args"]["name"]
            continue
        require(row in names and event["ts"] >= latest[row] and event.get("dur", 0) >= 0, event)
        latest[row] = event["ts"] + event.get("dur", 0)
        if phase == "E":
            require(stacks[row], event)
            place = stacks[row].pop()
            slices[row][place] = slices[row][place]._replace(end=event["ts"])
            continue
        if phase == "B":
            stacks[row].append(len(slices[row]))
        end = latest[row] if phase == "X" else None
        slices[row].append(Slice(event["name"], event["ts"], end, event.get("args", {})))
    return {name: slices[row] for row, name in names.items()}


def track(tracks, kind):
    """The slices of all rows whose names have those words."""
    found = [each for name, row in tracks.items() if kind in name for each in row]
    return sorted(found, key=lambda each: each.begin)
