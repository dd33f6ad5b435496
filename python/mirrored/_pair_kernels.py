"""The functions k(x, y) of a pairwise product. r is the length of (x - y) / sigma."""

import operator
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ._errors import ArgumentError
from ._native import Handle, c_text, check, lib


def _numbers(values: ArrayLike, what: str) -> tuple[int, list[float]]:
    found = np.atleast_1d(np.asarray(values))
    if found.dtype.kind not in "biuf":
        raise TypeError(f"{what} must be real numbers, not {values!r}")
    if found.ndim != 1:
        raise ArgumentError(f"{what} must be a number or a list, not of shape {found.shape}")
    return len(found), found.astype(float).tolist()


class PairKernel(ABC):
    """The base of the kernels."""

    @abstractmethod
    def _give_to(self, product: Handle) -> None:
        """Makes this the kernel of a MirroredPairwise *, or raises and changes nothing."""


@dataclass(frozen=True)
class Gaussian(PairKernel):
    """exp(-r**2 / 2), with one sigma or one for each axis."""

    sigma: ArrayLike = 1.0

    def _give_to(self, product: Handle) -> None:
        check(lib.mirrored_pairwise_set_gaussian(product, *_numbers(self.sigma, "sigma")))


@dataclass(frozen=True)
class Laplacian(PairKernel):
    """exp(-r), with one sigma or one for each axis."""

    sigma: ArrayLike = 1.0

    def _give_to(self, product: Handle) -> None:
        check(lib.mirrored_pairwise_set_laplacian(product, *_numbers(self.sigma, "sigma")))


@dataclass(frozen=True)
class Matern(PairKernel):
    """nu is 0.5, 1.5, 2.5 or infinity. For 1.5 it is (1 + sqrt(3) r) exp(-sqrt(3) r)."""

    sigma: ArrayLike = 1.0
    nu: float = 1.5

    def _give_to(self, product: Handle) -> None:
        check(lib.mirrored_pairwise_set_matern(product, self.nu, *_numbers(self.sigma, "sigma")))


@dataclass(frozen=True)
class Linear(PairKernel):
    """scale * (x @ y) + offset"""

    scale: float = 1.0
    offset: float = 0.0

    def _give_to(self, product: Handle) -> None:
        check(lib.mirrored_pairwise_set_linear(product, self.scale, self.offset))


@dataclass(frozen=True)
class Polynomial(PairKernel):
    """(scale * (x @ y) + offset) ** degree"""

    degree: int
    scale: float = 1.0
    offset: float = 0.0

    def _give_to(self, product: Handle) -> None:
        degree = operator.index(self.degree)
        if not 0 <= degree < 2**32:
            raise ArgumentError(f"the degree is {degree}, but must be from 0 to 2**32 - 1")
        check(lib.mirrored_pairwise_set_polynomial(product, self.scale, self.offset, degree))


@dataclass(frozen=True)
class Formula(PairKernel):
    """C source that defines `void name(T *k, const T *x, const T *y, const T *p)`.

    T is the points' type, x and y have DIMENSIONS values, and p has the parameters.
    """

    source: str
    name: str
    parameters: ArrayLike = ()

    def _give_to(self, product: Handle) -> None:
        name, source = c_text(self.name), c_text(self.source)
        parameters = _numbers(self.parameters, "parameters")
        check(lib.mirrored_pairwise_set_formula(product, name, source, *parameters))
