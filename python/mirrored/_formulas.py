"""The ufuncs that run on the active side, and their kernels."""

from __future__ import annotations

import functools
from importlib import resources
from typing import TYPE_CHECKING

import numpy as np

from ._base import is_array
from ._native import Handle, c_scalar, c_type, check, create, lib
from ._promotion import DType

if TYPE_CHECKING:
    from ._arrays import Array

_INTEGER, _REAL, _COMPLEX = "iu", "f", "c"
_ALL = _INTEGER + _REAL + _COMPLEX

# The kinds of type for which kernels/ufuncs.h has each ufunc.
_WRITTEN: dict[np.ufunc, str] = {
    **dict.fromkeys([np.add, np.subtract, np.multiply, np.square, np.power], _ALL),
    **dict.fromkeys([np.negative, np.positive, np.absolute, np.conjugate], _ALL),
    **dict.fromkeys([np.divide, np.reciprocal], _REAL + _COMPLEX),
    **dict.fromkeys([np.minimum, np.maximum, np.floor_divide, np.remainder], _INTEGER + _REAL),
    **dict.fromkeys([np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.invert], _INTEGER),
}


def _c_functions(names: str, kinds: str) -> dict[tuple[np.ufunc, str], str]:
    return {
        (getattr(np, name), kind): name.replace("arc", "a")
        for name in names.split()
        for kind in kinds
    }


# Those that are a function of C, by kind.
_CALLED = {
    **_c_functions("sqrt exp log sin cos tan sinh cosh tanh", _REAL + _COMPLEX),
    **_c_functions("arcsin arccos arctan arcsinh arccosh arctanh", _REAL + _COMPLEX),
    **_c_functions("exp2 expm1 log2 log10 log1p cbrt hypot arctan2", _REAL),
    **_c_functions("fabs floor ceil trunc rint copysign", _REAL),
    (np.absolute, _REAL): "fabs",
}

# The library's own, for operands of one type. C programs share these kernels.
_BUILT_IN: dict[np.ufunc, int] = {
    np.negative: lib.MIRRORED_UNARY_NEGATE,
    np.absolute: lib.MIRRORED_UNARY_ABS,
    np.conjugate: lib.MIRRORED_UNARY_CONJUGATE,
    np.reciprocal: lib.MIRRORED_UNARY_RECIPROCAL,
    np.sqrt: lib.MIRRORED_UNARY_SQRT,
    np.exp: lib.MIRRORED_UNARY_EXP,
    np.log: lib.MIRRORED_UNARY_LOG,
    np.add: lib.MIRRORED_BINARY_ADD,
    np.subtract: lib.MIRRORED_BINARY_SUBTRACT,
    np.multiply: lib.MIRRORED_BINARY_MULTIPLY,
    np.divide: lib.MIRRORED_BINARY_DIVIDE,
    np.minimum: lib.MIRRORED_BINARY_MIN,
    np.maximum: lib.MIRRORED_BINARY_MAX,
}

_OPERANDS = (b"first", b"second")


def knows(ufunc: np.ufunc) -> bool:
    """Whether `run` can compute the ufunc in any type."""
    return ufunc in _WRITTEN or (ufunc, _REAL) in _CALLED


def has_formula(ufunc: np.ufunc, dtype: DType) -> bool:
    """Whether `run` can compute the ufunc in that type."""
    if dtype.char in "gG":  # long double
        return False
    return dtype.kind in _WRITTEN.get(ufunc, "") or (ufunc, dtype.kind) in _CALLED


def c_name(dtype: DType) -> str:
    """What a kernel calls the type."""
    if dtype.kind in _INTEGER:
        return f"{dtype.name}_t"
    real = "float" if np.finfo(dtype).bits == 32 else "double"
    return real if dtype.kind == _REAL else f"{real} _Complex"


@functools.cache
def _source(ufunc: np.ufunc, dtype: DType, output: DType) -> bytes:
    suffix = " ## f" if dtype in (np.float32, np.complex64) else ""
    is_complex = dtype.kind == _COMPLEX
    macros = {
        "Value": c_name(dtype),
        "Output": c_name(output),
        "MATH(name)": ("c ## name" if is_complex else "name") + suffix,
        "COMPLEX_FROM": "CMPLXF" if suffix else "CMPLX",
        "IS_INTEGER": int(dtype.kind in _INTEGER),
        "IS_SIGNED": int(dtype.kind == "i"),
        "IS_COMPLEX": int(is_complex),
        "IS_BINARY": int(ufunc.nin == 2),
    }
    if (ufunc, dtype.kind) in _CALLED:
        macros["FUNCTION"] = f"MATH({_CALLED[ufunc, dtype.kind]})"
    else:
        macros[f"UFUNC_{ufunc.__name__.upper()}"] = 1
    statements = (resources.files("mirrored") / "kernels" / "ufuncs.h").read_bytes()
    head = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    return head.encode() + statements


def _bind(expression: Handle, name: bytes, operand: Array | np.generic, is_scalar: bool) -> None:
    if is_array(operand) and not is_scalar:
        status = lib.mirrored_expression_set_array(
            expression, name, operand._handle, lib.MIRRORED_READ
        )
    else:
        value = (
            lib.mirrored_scalar_array(operand._handle) if is_array(operand) else c_scalar(operand)
        )
        status = lib.mirrored_expression_set_scalar(expression, name, c_type(operand.dtype), value)
    check(status)


def _run_expression(
    ufunc: np.ufunc, dtype: DType, operands: list[Array | np.generic], out: Array
) -> None:
    roles = tuple((x.dtype, not is_array(x) or x.size != out.size) for x in operands)
    # An expression serves one thread at a time, so a run takes it out of the list.
    idle = out.context._expressions.setdefault((ufunc, dtype, out.dtype, roles), [])
    try:
        expression, blanks = idle.pop()
    except IndexError:
        expression = create(
            "MirroredExpression",
            lib.mirrored_expression_create,
            lib.mirrored_expression_destroy,
            out.context._handle,
            ufunc.__name__.encode(),
            _source(ufunc, dtype, out.dtype),
        )
        blanks = {x.dtype: out._new((0,), x.dtype)._handle for x in (*operands, out)}

    set_array = lib.mirrored_expression_set_array
    for name, operand, (_, is_scalar) in zip(_OPERANDS, operands, roles, strict=False):
        _bind(expression, name, operand, is_scalar)
    check(set_array(expression, b"result", out._handle, lib.MIRRORED_WRITE))
    check(lib.mirrored_expression_run(expression))

    # Between runs it is bound to empty arrays, so that it keeps no memory alive.
    for name, operand, (kind, is_scalar) in zip(_OPERANDS, operands, roles, strict=False):
        if not is_scalar:
            check(set_array(expression, name, blanks[kind], lib.MIRRORED_READ))
        elif is_array(operand):
            _bind(expression, name, kind.type(0), is_scalar)
    check(set_array(expression, b"result", blanks[out.dtype], lib.MIRRORED_WRITE))
    idle.append((expression, blanks))


def run(ufunc: np.ufunc, dtype: DType, operands: list[Array | np.generic], out: Array) -> None:
    """out = ufunc(*operands), computed in dtype. Each operand has 1 or out.size elements."""
    alike = [x._handle for x in operands if is_array(x) and (x.dtype, x.size) == (dtype, out.size)]
    if ufunc in _BUILT_IN and len(alike) == len(operands) and out.dtype == dtype:
        call = lib.mirrored_array_unary if ufunc.nin == 1 else lib.mirrored_array_binary
        check(call(_BUILT_IN[ufunc], *alike, out._handle))
    else:
        _run_expression(ufunc, dtype, operands, out)
