#!/usr/bin/env python3
"""generate.py OUTPUT FILE...: writes the module `mirrored` as one file of plain Fortran.

The files are C headers and parts. A part has declarations, and may then have `contains` and
procedures. One that has names of REPEATS is repeated for each of their values, since Fortran has no
templates. The headers give the constants, and an interface for each function mirrored_NAME that a
part calls as c_NAME.
"""

from __future__ import annotations

import re
import sys
from pathlib import Path

ELEMENTS = {
    "int8": "integer(c_int8_t)",
    "int16": "integer(c_int16_t)",
    "int32": "integer(c_int32_t)",
    "int64": "integer(c_int64_t)",
    "float32": "real(c_float)",
    "float64": "real(c_double)",
    "complex64": "complex(c_float_complex)",
    "complex128": "complex(c_double_complex)",
}
REPEATS = [
    [{"@TYPE_NAME@": name, "@TYPE_SPEC@": spec} for name, spec in ELEMENTS.items()],
    [{"@INDEX_NAME@": name, "@INDEX_SPEC@": ELEMENTS[name]} for name in ("int32", "int64")],
    [
        {
            "@RANK@": str(rank),
            "@RANK_COLONS@": ", ".join(":" * rank),
            "@RANK_INDICES@": ", ".join(f"i({axis + 1})" for axis in range(rank)),
        }
        for rank in range(1, 8)
    ],
]

PUBLIC_ENUMS = "Status Type Side Access Counter Property Availability Unary Binary Reduction"
PRIVATE_ENUMS = "ScalarKind"

# The first pattern that a C type matches gives its Fortran type, and how a parameter is passed.
C_TYPES = [
    (r"const char \*", "character(kind=c_char), dimension(*)", "intent(in), optional"),
    (r"const size_t \*", "integer(c_size_t), dimension(*)", "intent(in)"),
    (r"MirroredPointer \*", "type(MirroredPointer)", "intent(inout)"),
    (r"MirroredScalar \*", "type(MirroredScalar)", "intent(inout)"),
    (r"MirroredScalar", "type(MirroredScalar)", "value"),
    (r"Mirrored\w+ \*\*", "type(c_ptr)", "intent(inout)"),
    (r"(const )?(void|Mirrored\w+) \*", "type(c_ptr)", "value"),
    ("|".join(["int", *(f"Mirrored{e}" for e in PUBLIC_ENUMS.split())]), "integer(c_int)", "value"),
    (r"size_t", "integer(c_size_t)", "value"),
    (r"uint64_t", "integer(c_int64_t)", "value"),
    (r"bool", "logical(c_bool)", "value"),
]


def find(pattern: str, headers: str) -> re.Match[str]:
    return re.search(pattern, headers) or sys.exit(f"the headers have no {pattern}")


def in_fortran(c_type: str) -> tuple[str, str]:
    for pattern, fortran, passing in C_TYPES:
        if re.fullmatch(pattern, c_type.strip()):
            return fortran, passing
    sys.exit(f"C_TYPES has no row for {c_type}")


def constants(enum: str, visibility: str, headers: str) -> str:
    text, value = f"  ! Mirrored{enum}\n", -1
    body = find(rf"enum {{([^}}]*)}} Mirrored{enum};", headers)[1]
    for name, given in re.findall(r"(\w+)(?: = ([^,]+))?", body):
        value = int(given) if given else value + 1
        text += f"  integer(c_int), parameter, {visibility} :: {name} = {value}\n"
    return text


def interface(name: str, headers: str) -> str:
    result, listed = find(rf"MIRRORED_API ([\w *]+)\bmirrored_{name}\((.*?)\);", headers).groups()
    parameters = re.findall(r"([^,]*[ *])(\w+)", listed)
    kind = "subroutine" if result == "void " else "function"
    lines = [f"{kind} c_{name}({', '.join(parameter for _, parameter in parameters)}) &"]
    lines += [f"  bind(c, name='mirrored_{name}')", "  import"]
    lines += [f"  {', '.join(in_fortran(c))} :: {parameter}" for c, parameter in parameters]
    if kind == "function":
        lines += [f"  {'type(c_ptr)' if '*' in result else in_fortran(result)[0]} :: c_{name}"]
    return "".join(f"    {line}\n" for line in [*lines, f"end {kind}"])


def substitute(part: str, values: dict[str, str]) -> str:
    return re.sub(r"@\w+@", lambda name: values.get(name[0], name[0]), part)


def instances(part: str) -> list[str]:
    texts = [part]
    for repeat in REPEATS:
        if any(name in part for name in repeat[0]):
            texts = [substitute(text, values) for text in texts for values in repeat]
    return texts


def main(output: Path, *files: Path) -> None:
    headers = "".join(file.read_text("utf-8") for file in files if file.suffix == ".h")
    headers = " ".join(re.sub(r"/\*.*?\*/", "", headers, flags=re.DOTALL).split())
    parts = [file.read_text("utf-8") for file in files if file.suffix != ".h"]
    halves = [text.partition("\ncontains\n") for part in parts for text in instances(part)]
    head, *declarations = (half[0] for half in halves)
    procedures = "".join(half[2] for half in halves)
    called = set(re.findall(r"\bc_(\w+)\(", procedures)) - {"associated", "f_pointer", "loc"}

    sections = [head]
    sections += [constants(enum, "public", headers) for enum in PUBLIC_ENUMS.split()]
    sections += [constants(enum, "private", headers) for enum in PRIVATE_ENUMS.split()]
    sections += declarations
    sections += [f"  interface\n{''.join(interface(n, headers) for n in sorted(called))}"]
    output.write_text(
        "\n".join(sections) + f"  end interface\n\ncontains\n{procedures}\nend module mirrored\n"
    )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
