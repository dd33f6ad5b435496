"""Numbers to and from a MirroredScalar."""

import numbers
from typing import Any

import numpy as np

from ._mesh_inputs import whole
from ._native import lib


def c_scalar(value: object) -> Any:
    if isinstance(value, numbers.Integral):
        return lib.mirrored_scalar_integer(whole(int(value), "the number", -(2**63)))
    if isinstance(value, numbers.Real):
        return lib.mirrored_scalar_real(float(value))
    if isinstance(value, numbers.Complex):
        return lib.mirrored_scalar_complex(float(value.real), float(value.imag))
    raise TypeError(f"expected a number, not {type(value).__name__}")


def python_scalar(scalar: Any, dtype: np.dtype[Any]) -> Any:
    if dtype.kind in "iu":
        return scalar.integer % 2**64 if dtype.kind == "u" else scalar.integer
    return complex(scalar.real, scalar.imaginary) if dtype.kind == "c" else scalar.real
