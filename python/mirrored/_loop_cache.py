"""The loops that `parloop` has made, kept on their sets for the next call.

Between calls a loop is bound to blanks, which hold no memory, so it keeps no Dat, Global or Mat
alive. It is dropped with its set, or with any map or sparsity that it uses.

A new loop's first run is collective, so all ranks must hit or miss together. They do, whenever each
collects its garbage: a key names only objects that the caller holds, and nothing else is dropped.
"""

from __future__ import annotations

import weakref
from collections.abc import Hashable
from typing import TYPE_CHECKING

from ._native import check, lib

if TYPE_CHECKING:
    from ._loops import Description


class _Entry:
    def __init__(self, given: Description, key: Hashable) -> None:
        self.loop = given.create()
        self.slots = [slots.start for slots in given.slots()]
        self.masks: list[object] = [None] * len(given.arguments)
        data = [data for argument in given.arguments for data in argument._data]
        self.blanks = [
            (each._rebind, slot, each._blank())
            for slot, each in enumerate(data)
            if each is not None
        ]
        owner = weakref.ref(given.iterset)

        def forget(_: object) -> None:
            if (iterset := owner()) is not None:
                iterset._loops.pop(key, None)

        anchors = [anchor for argument in given.arguments for anchor in argument._anchors]
        self.watches = [weakref.ref(anchor, forget) for anchor in anchors]

    def run(self, given: Description) -> None:
        for i, (argument, first) in enumerate(zip(given.arguments, self.slots, strict=True)):
            for slot, data in enumerate(argument._data, first):
                if data is not None:
                    check(data._rebind(self.loop, slot, data._handle))
            self.masks[i] = argument._mask(self.loop, first, self.masks[i])
        check(lib.mirrored_parloop_run(self.loop))

    def park(self) -> None:
        for rebind, slot, blank in self.blanks:
            check(rebind(self.loop, slot, blank))


def run_cached(given: Description) -> None:
    """Runs the loop, with the library's loop from an earlier call if there is one."""
    key = given.kernel._key, given.region, *(argument._key for argument in given.arguments)
    loops = given.iterset._loops
    entry = loops.pop(key, None) or _Entry(given, key)  # taken out, so no other thread gets it
    try:
        entry.run(given)
    finally:
        entry.park()
        loops[key] = entry
