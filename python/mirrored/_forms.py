"""Kernels from UFL forms, by way of FFCx."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ._kernel import Kernel

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._arguments import Parameter

# In the order of UFCx's ufcx_integral_type.
_INTEGRAL_TYPES = ("cell", "exterior_facet", "interior_facet", "vertex", "ridge")


class FormKernel(Kernel):
    """The kernel of one integral of a form. `compile_form` makes them.

    `integral_type` is UFL's name for what it runs over, such as "cell". `subdomain` is the number
    in its measure, or None for everywhere. `coefficients` and `constants` are the UFL objects whose
    values it takes.
    """

    def __init__(
        self,
        code: str,
        name: str,
        integral_type: str,
        subdomain: int | None,
        coefficients: tuple[Any, ...],
        constants: tuple[Any, ...],
    ) -> None:
        super().__init__(code, name)
        self.integral_type, self.subdomain = integral_type, subdomain
        self.coefficients, self.constants = coefficients, constants

    def arguments(
        self,
        tensor: Parameter,
        coordinates: Parameter,
        values: Mapping[Any, Parameter] | None = None,
        *,
        entities: Parameter = None,
        permutations: Parameter = None,
    ) -> list[Parameter]:
        """The arguments of a loop with this kernel, in FFCx's order.

        `tensor` is the result, by INC. `coordinates` has 3 components, also in two dimensions.
        `values` gives an argument for each UFL coefficient and constant. Any integral but a cell's
        needs `entities`, the int32 number of the facet, ridge or vertex in the cell on each side,
        and one over interior facets also needs FFCx's uint8 `permutations`.
        """
        values = values or {}
        for known in self.coefficients + self.constants:
            if values.get(known) is None:
                raise ValueError(f"the form uses {known}, but `values` has no argument for it")
        if tensor is None or coordinates is None:
            raise ValueError("a form's kernel needs arguments for its tensor and its coordinates")
        if entities is None and self.integral_type != "cell":
            raise ValueError(f"an integral of type {self.integral_type} needs `entities`")
        if permutations is None and self.integral_type == "interior_facet":
            raise ValueError("an integral of type interior_facet needs `permutations`")
        w = [values[coefficient] for coefficient in self.coefficients]
        c = [values[constant] for constant in self.constants]
        return [tensor, w, c, coordinates, entities, permutations, None]


def compile_form(form: Any, dtype: DTypeLike = np.float64, **options: Any) -> list[FormKernel]:
    """Runs FFCx on a UFL form, and gives a kernel for each of its integrals, cells first.

    `dtype` is that of the tensor, the coefficients and the constants. `options` are FFCx's.
    """
    import ffcx.compiler
    import ffcx.options
    import ufl

    form_class: Any = ufl.Form  # UFL is only partly typed
    if not isinstance(form, form_class):
        raise TypeError(f"form must be a UFL form, such as u * v * dx, not {type(form).__name__}")
    settings = ffcx.options.get_options({**options, "scalar_type": np.dtype(dtype).name})
    (_, code), _ = ffcx.compiler.compile_ufl_objects([form], settings)

    positions = _initialiser(code, "original_coefficient_position")
    coefficients = tuple(form.coefficients()[int(position)] for position in positions)
    names = [name.lstrip("&") for name in _initialiser(code, "form_integrals")]
    subdomains = [int(number) for number in _initialiser(code, "form_integral_ids")]
    offsets = [int(offset) for offset in _initialiser(code, "form_integral_offsets")]
    if not offsets or offsets[-1] != len(names):
        raise ValueError(f"cannot find the form's integrals in the code of FFCx {ffcx.__version__}")
    return [
        FormKernel(
            code,
            "tabulate_tensor_" + names[i],
            kind,
            None if subdomains[i] < 0 else subdomains[i],
            coefficients,
            tuple(form.constants()),
        )
        for kind, first, end in zip(_INTEGRAL_TYPES, offsets, offsets[1:], strict=False)
        for i in range(first, end)
    ]


def _initialiser(code: str, prefix: str) -> list[str]:
    """The items of one of the arrays that the file's ufcx_form points to."""
    found = re.search(rf"\b{prefix}_form_\w+\[\d+\] = {{(.*?)}}", code)
    return found[1].split(", ") if found else []
