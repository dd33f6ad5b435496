"""The function that a loop runs for each element."""

from __future__ import annotations

import numbers
import sys
from collections.abc import Mapping
from typing import Any

from ._mesh_inputs import encoded, items
from ._native import lib

_LANGUAGES = {
    "c": lib.MIRRORED_LANGUAGE_C,
    "opencl": lib.MIRRORED_LANGUAGE_OPENCL,
    "cuda": lib.MIRRORED_LANGUAGE_CUDA,
}


class Kernel:
    """The C function `name`, with a parameter for each argument of its loops.

    `code` is C text, or a loopy kernel or translation unit, whose C is generated now. For loopy,
    `name` may be left out if there is one entry point. `defines` gives macros their values. `flags`
    has a string of options for any of the compilers "c", "opencl" and "cuda".

    Nothing is compiled until a loop runs. Kernels that were made alike are equal.
    """

    def __init__(
        self,
        code: Any,
        name: str | None = None,
        *,
        defines: Mapping[str, str | float] | None = None,
        flags: Mapping[str, str] | None = None,
    ) -> None:
        if not isinstance(code, str):
            code, name = _generate(code, name)
        self._code, self._name = encoded(code, "the code"), encoded(name, "the kernel's name")
        if not (self.name.isascii() and self.name.isidentifier()):
            raise ValueError(f"the kernel's name must be a C identifier, not {name!r}")
        self._defines = tuple(
            (encoded(macro, "the name of a macro"), _replacement(macro, value))
            for macro, value in items(defines, "defines")
        )
        self._flags = tuple(
            (_language(language), encoded(words, f"the flags for {language}"))
            for language, words in items(flags, "flags")
        )
        self._key = self._code, self._name, self._defines, self._flags

    @property
    def code(self) -> str:
        """The C text."""
        return self._code.decode()

    @property
    def name(self) -> str:
        """The function's name."""
        return self._name.decode()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kernel) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"


def _replacement(macro: str, value: object) -> bytes:
    if isinstance(value, numbers.Integral):
        value = str(int(value))
    elif isinstance(value, numbers.Real):
        value = repr(float(value)).replace("inf", "INFINITY").replace("nan", "NAN")
    return encoded(value, f"the value of the macro {macro}")


def _language(name: object) -> int:
    if name not in _LANGUAGES:
        raise ValueError(f"flags are for 'c', 'opencl' or 'cuda', not for {name!r}")
    return int(_LANGUAGES[str(name)])


def _generate(code: Any, name: str | None) -> tuple[str, str]:
    """The C of a loopy kernel or translation unit, and the name of its function."""
    loopy = sys.modules.get("loopy")  # whoever has such an object has imported it
    if not loopy or not isinstance(code, (loopy.LoopKernel, loopy.TranslationUnit)):
        raise TypeError(f"code must be C text or a loopy kernel, not {type(code).__name__}")
    unit = loopy.make_program(code) if isinstance(code, loopy.LoopKernel) else code
    names = sorted(
        name
        for name, function in unit.callables_table.items()
        if isinstance(function, loopy.CallableKernel)
    )
    candidates = sorted(unit.entrypoints) or names
    if name is None and len(candidates) == 1:
        name = candidates[0]
    if name is None or name not in names:
        raise ValueError(f"the kernel's name must be one of loopy's, {names}, not {name!r}")

    # The library adapts plain C to each device, whatever target the kernel was made for.
    if not isinstance(unit.target, loopy.CTarget):
        target = loopy.CTarget()
        for each in names:
            unit = unit.with_kernel(unit[each].copy(target=target))
        unit = unit.copy(target=target)
    return loopy.generate_code_v2(unit.with_entrypoints(name)).device_code(), name
