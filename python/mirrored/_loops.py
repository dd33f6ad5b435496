"""Parallel loops: a kernel, run for every element of a set on the active side."""

from __future__ import annotations

import enum
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from ._arguments import ConstantArgument, Index, Parameter, as_argument
from ._globals import Global
from ._kernel import Kernel
from ._loop_cache import run_cached
from ._mesh_handles import new_loop
from ._mesh_inputs import instance, items, whole
from ._native import Handle, check, ffi, lib, text
from ._sets import Set, Subset

if TYPE_CHECKING:
    from ._dats import Dat
    from ._mat import Mat
    from ._mixed import MixedDat


class IterationRegion(enum.Enum):
    """Which cells of each column a loop over an ExtrudedSet takes."""

    ALL = lib.MIRRORED_REGION_ALL
    BOTTOM = lib.MIRRORED_REGION_BOTTOM
    TOP = lib.MIRRORED_REGION_TOP
    #: Each cell with the one above. Through an extruded map, the kernel sees the rows of both.
    INTERIOR_FACETS = lib.MIRRORED_REGION_INTERIOR_FACETS


ALL = IterationRegion.ALL
ON_BOTTOM = IterationRegion.BOTTOM
ON_TOP = IterationRegion.TOP
ON_INTERIOR_FACETS = IterationRegion.INTERIOR_FACETS


class Description:
    """A loop as the user gave it, once checked. Its constants follow its other arguments."""

    def __init__(
        self,
        kernel: Kernel,
        iterset: Set,
        parameters: Sequence[Parameter],
        region: IterationRegion | None,
        pass_layer_arg: bool,
        constants: Mapping[str, Global] | None,
    ) -> None:
        self.kernel = instance(kernel, Kernel, "the kernel")
        self.iterset = instance(iterset, Set, "the set of a loop")
        self.region = ALL if region is None else instance(region, IterationRegion, "the region")
        given = [*parameters, Index.LAYER] if pass_layer_arg else parameters
        self.arguments = [as_argument(each, f"argument {i}") for i, each in enumerate(given)]
        self.names: list[int | str] = list(range(len(given)))
        for name, values in items(constants, "constants"):
            values = instance(values, Global, f"the constant {name}")
            self.arguments.append(ConstantArgument(name, values))
            self.names.append(name)

    def create(self) -> Handle:
        """The library's loop, with no masks yet."""
        kernel = self.kernel
        loop = new_loop(
            lib.mirrored_parloop_create, self.iterset._handle, kernel._name, kernel._code
        )
        check(lib.mirrored_parloop_set_region(loop, self.region.value))
        for macro, value in kernel._defines:
            check(lib.mirrored_parloop_define(loop, macro, value))
        for language, words in kernel._flags:
            check(lib.mirrored_parloop_set_flags(loop, language, words))
        for argument in self.arguments:
            argument._add(loop)
        return loop

    def slots(self) -> list[range]:
        """For each argument, the numbers of those that it becomes in the library."""
        slots, end = [], 0
        for argument in self.arguments:
            slots.append(range(end, end + len(argument._data)))
            end = slots[-1].stop
        return slots


class Parloop:
    """A loop that is kept, to be run many times: `loop = Parloop(...)`, then `loop()`.

    Its parameters are those of `parloop`. It keeps its data alive. One thread at a time may use it.
    """

    def __init__(
        self,
        kernel: Kernel,
        iterset: Set,
        *arguments: Parameter,
        iteration_region: IterationRegion | None = None,
        pass_layer_arg: bool = False,
        constants: Mapping[str, Global] | None = None,
    ) -> None:
        given = Description(kernel, iterset, arguments, iteration_region, pass_layer_arg, constants)
        self.kernel, self.iterset = kernel, iterset
        self._handle = given.create()
        self._slots = dict(zip(given.names, given.slots(), strict=True))
        self._data = [data for argument in given.arguments for data in argument._data]
        self._anchors = [argument._anchors for argument in given.arguments]
        for argument, slots in zip(given.arguments, given.slots(), strict=True):
            argument._mask(self._handle, slots.start, None)

    def __call__(self) -> None:
        """Runs it. The first run compiles and plans. It may return before the device is done."""
        if status := _run(self._handle):
            check(status)

    compute = __call__

    def _find(self, argument: int | str) -> range:
        key = argument if isinstance(argument, str) else whole(argument, "the argument's number")
        if key not in self._slots:
            raise ValueError(f"the loop has no argument {key!r}, only {list(self._slots)}")
        return self._slots[key]

    def bind(
        self, argument: int | str, data: Dat | MixedDat | Global | Mat | Sequence[Dat | Global]
    ) -> None:
        """Gives an argument, or the constant of that name, other data of the same kind and shape.

        It keeps its access, its maps and its masks, so nothing is compiled or planned again. An
        argument of several parts takes a MixedDat or a list. If one is refused, none is bound.
        """
        from ._mixed import MixedDat  # which needs this module

        slots = self._find(argument)
        parts: list[Any] = list(data) if isinstance(data, (list, tuple, MixedDat)) else [data]
        for part in parts:
            if not hasattr(part, "_rebind"):
                raise TypeError(f"expected a Dat, a Global or a Mat, not {type(part).__name__}")
        if isinstance(data, MixedDat) and len(slots) % len(parts) == 0:
            parts *= len(slots) // len(parts)  # as its maps go round the parts
        if len(parts) != len(slots):
            raise ValueError(f"argument {argument!r} has {len(slots)} parts, not {len(parts)}")

        for slot, part in zip(slots, parts, strict=True):
            try:
                check(part._rebind(self._handle, slot, part._handle))
            except Exception:
                for done in range(slots.start, slot):
                    old: Any = self._data[done]
                    check(old._rebind(self._handle, done, old._handle))
                raise
        self._data[slots.start : slots.stop] = parts

    def mask(
        self,
        argument: int,
        rows: ArrayLike | Subset | None = None,
        columns: ArrayLike | Subset | None = None,
    ) -> None:
        """Collective. Replaces the `mask_rows` and `mask_columns` of an argument that is a Mat."""
        slot = self._find(argument).start
        mat: Any = self._data[slot]
        if not hasattr(mat, "_mask"):
            raise TypeError(f"argument {argument!r} is not a Mat, so it has no masks")
        mat._mask(self._handle, slot, mat._lines(rows, columns))

    @property
    def program(self) -> str:
        """The whole program that is generated for the active side. Nothing is compiled."""
        result = ffi.new("const char **")
        check(lib.mirrored_parloop_program(self._handle, result))
        return text(result[0])

    def __repr__(self) -> str:
        return f"<Parloop of {self.kernel!r} over {self.iterset!r}>"


_run = lib.mirrored_parloop_run


def parloop(
    kernel: Kernel,
    iterset: Set,
    *arguments: Parameter,
    iteration_region: IterationRegion | None = None,
    pass_layer_arg: bool = False,
    constants: Mapping[str, Global] | None = None,
) -> None:
    """Runs the kernel for every owned element of the set. On a distributed set it is collective.

    There is an argument for each of the kernel's parameters: `dat(READ, map)` and its kin, an
    `Index`, None for a pointer that it does not use, or a list of arguments that share a flat one.
    `pass_layer_arg` adds `Index.LAYER` as the last. `constants` gives Globals that have no
    parameter, by the names that the source knows them by.

    A call that differs from an earlier one only in its data compiles and plans nothing.
    """
    run_cached(Description(kernel, iterset, arguments, iteration_region, pass_layer_arg, constants))


par_loop = parloop
