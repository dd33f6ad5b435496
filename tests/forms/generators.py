"""Runs FFCx and loopy. The first process that needs a kernel generates it for all the others."""

import fcntl
import hashlib
import json
import os
import re
from pathlib import Path

import ffcx.compiler
import ffcx.options

INTEGRAL_TYPES = ("cell", "exterior_facet", "interior_facet")  # in UFCx's order


def generate_once(key, generate):
    """generate() gives anything that JSON can hold."""
    path = Path(os.environ["FORMS_FOLDER"]) / hashlib.sha256(key.encode()).hexdigest()
    with path.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if path.stat().st_size == 0:
            file.write(json.dumps(generate()))
        file.seek(0)
        return json.load(file)


def initialiser(source, prefix):
    found = re.search(rf"\b{prefix}_form_\w+\[\d+\] = {{(.*?)}}", source)
    return found[1].split(", ") if found else []


class CompiledForm:
    """FFCx's whole C file for a form, and what its ufcx_form says about it."""

    def __init__(self, form, dtype):
        # By default FFCx rounds a table's entries to 0 or 1 from as far away as 1e-9.
        options = {"scalar_type": dtype.name, "table_atol": 1e-14, "table_rtol": 1e-14}

        def generate():
            files, _ = ffcx.compiler.compile_ufl_objects([form], ffcx.options.get_options(options))
            return files[1]

        self.source = generate_once(form.signature() + dtype.name, generate)
        positions = initialiser(self.source, "original_coefficient_position")
        self.coefficients = [form.coefficients()[int(position)] for position in positions]
        self.constants = form.constants()

        integrals = initialiser(self.source, "form_integrals")
        subdomains = initialiser(self.source, "form_integral_ids")
        offsets = [int(offset) for offset in initialiser(self.source, "form_integral_offsets")]
        # Each is a type of integral, its subdomain or -1, and the name of its kernel.
        self.integrals = [
            (kind, int(subdomains[i]), "tabulate_tensor_" + integrals[i].lstrip("&"))
            for kind, first, end in zip(INTEGRAL_TYPES, offsets, offsets[1:])
            for i in range(first, end)
        ]
        assert len(self.integrals) == len(integrals) > 0
