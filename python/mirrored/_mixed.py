"""MixedDat: the Dats of a mixed space's parts, used as one."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from numpy.typing import NDArray

from ._access import INC, Access
from ._arguments import Argument, as_argument
from ._arrays import Array
from ._carrier import Carrier
from ._dats import Dat
from ._maps import MixedMap, into_parts
from ._sets import DataSet, MixedDataSet, Set


class MixedDat(Carrier):
    """A sequence of Dats of one dtype, which it shares. A Set or a DataSet gives new zeros.

    Given a MixedDat, it is a copy. Its methods are those of a Dat, for each part in turn.
    """

    def __init__(self, parts: Iterable[Dat | DataSet | Set]) -> None:
        if isinstance(parts, MixedDat):
            parts = parts.copy()
        #: The parts.
        self.split: tuple[Dat, ...] = tuple(p if isinstance(p, Dat) else Dat(p) for p in parts)
        self.dataset = MixedDataSet(part.dataset for part in self.split)
        self.dtype = self.split[0].dtype
        if any(part.dtype != self.dtype for part in self.split):
            found = ", ".join(str(part.dtype) for part in self.split)
            raise TypeError(f"the parts of a MixedDat must have one dtype, not {found}")

    @property
    def _arrays(self) -> Sequence[Array]:
        return [part.array for part in self]

    @property
    def _layout(self) -> object:
        return self.dataset, self.dtype

    def _zeros(self) -> MixedDat:
        return MixedDat(part._zeros() for part in self)

    def __len__(self) -> int:
        return len(self.split)

    def __iter__(self) -> Iterator[Dat]:
        return iter(self.split)

    def __getitem__(self, part: int) -> Dat:
        return self.split[part]

    def __repr__(self) -> str:
        return f"MixedDat({list(self)})"

    def __call__(self, access: Access, path: MixedMap | None = None) -> Argument:
        """The argument of a loop: one flat parameter, with the values of each part in turn."""
        if path is None:
            return as_argument([part(access) for part in self], "a MixedDat")
        pieces = into_parts(path, len(self), "the path")
        return as_argument([self[part](access, each) for part, each in pieces], "a MixedDat")

    @property
    def data(self) -> tuple[NDArray[Any], ...]:
        """Each part's `data`."""
        return tuple(part.data for part in self)

    @property
    def data_ro(self) -> tuple[NDArray[Any], ...]:
        """Each part's `data_ro`."""
        return tuple(part.data_ro for part in self)

    @property
    def data_with_halos(self) -> tuple[NDArray[Any], ...]:
        """Collective. Each part's `data_with_halos`."""
        return tuple(part.data_with_halos for part in self)

    @property
    def data_ro_with_halos(self) -> tuple[NDArray[Any], ...]:
        """Collective. Each part's `data_ro_with_halos`."""
        return tuple(part.data_ro_with_halos for part in self)

    def inner(self, other: MixedDat) -> Any:
        """Collective. The sum of the parts' inner products."""
        self._pairs(other)
        return sum(mine.inner(theirs) for mine, theirs in zip(self, other, strict=True))

    @property
    def norm(self) -> float:
        """Collective. The 2-norm of all the parts."""
        return math.hypot(*(part.norm for part in self))

    def update_ghosts(self) -> None:
        """Collective. Brings each part's ghosts up to date."""
        for part in self:
            part.update_ghosts()

    @contextlib.contextmanager
    def frozen_halo(self, access: Access = INC) -> Iterator[None]:
        """Collective. The block's loops share one exchange for each part."""
        with contextlib.ExitStack() as stack:
            for part in self:
                stack.enter_context(part.frozen_halo(access))
            yield
