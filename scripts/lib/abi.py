"""abi.py [--update] BASELINE INCLUDE LIBRARY...: compares libraries' ABI with a baseline.

The ABI is a set of facts, one to a line: a soname, a function's signature, an enumerator's value,
a struct's size or member, a typedef, or a macro's string or number. The functions are those that a
library exports. Their types come from the DWARF of a probe that includes all its headers, so the
library itself needs no debugging information, and a type counts even if no function names it. Other
projects' types go by name, so that the facts are the same with any MPI or PETSc.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import dwarf

# Only the library makes these, so they may gain members at the end.
EXTENSIBLE = {"MirroredBlock"}

# For each companion, its headers and the pkg-config packages that they need.
COMPANIONS = {
    "libmirrored-mpi": ("mpi.h", ["mpi-c"]),
    "libmirrored-petsc": ("petsc*.h", ["mpi-c", "PETSc"]),
}

OURS = re.compile("mirrored", re.IGNORECASE)
CONSTANT = re.compile(r'^#define (\w*MIRRORED\w*) (".*"|-?\d\w*)$', re.MULTILINE)


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def exports_of(library):
    names = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    return [n for n in names if OURS.search(n) and not n.startswith("mirrored_private_")]


def headers_of(name, include):
    folder = include / "mirrored"
    if name in COMPANIONS:
        return sorted(folder.glob(COMPANIONS[name][0]))
    others = {header for pattern, _ in COMPANIONS.values() for header in folder.glob(pattern)}
    return sorted(set(folder.glob("*.h")) - others)


def read_probe(name, include, functions):
    """Returns the declarations and macros of a file with a pointer, probe_F, to each function F."""
    lines = [f"#include <mirrored/{header.name}>" for header in headers_of(name, include)]
    lines += [f"__typeof__({function}) *probe_{function};" for function in functions]
    command = [*shlex.split(os.environ.get("CC", "cc")), "-I", include]
    command += ["-g", "-fno-eliminate-unused-debug-types"]
    if name in COMPANIONS:
        command += shlex.split(output_of("pkg-config", "--cflags", *COMPANIONS[name][1]))
    with tempfile.TemporaryDirectory() as folder:
        source, probe = Path(folder, "probe.c"), Path(folder, "probe.o")
        source.write_text("\n".join(lines) + "\n")
        output_of(*command, "-c", source, "-o", probe)
        return dwarf.read(probe), output_of(*command, "-E", "-dM", source)


def facts_of(entry):
    name = entry.name or ""
    if entry.tag == "variable" and name.startswith("probe_"):
        yield f"function {name.removeprefix('probe_')}{dwarf.spell(entry.type.type)}"
    elif entry.tag == "enumeration_type":
        for item in entry.children:
            if OURS.search(item.name):
                yield f"enum {name or '(unnamed)'} {item.name} = {item.number('const_value')}"
    elif not OURS.search(name):
        return
    elif entry.tag in ("structure_type", "union_type") and entry.children:
        if name not in EXTENSIBLE:
            yield f"struct {name} has {entry.number('byte_size')} bytes"
        for member in entry.children:
            if "bit_size" in member.attributes:
                sys.exit(f"{name}.{member.name} is a bit field, whose layout is not portable.")
            offset = member.number("data_member_location")
            yield f"struct {name} at {offset}: {member.name} is {dwarf.spell(member.type)}"
    elif entry.tag == "typedef" and dwarf.spell(entry.type) != name:
        yield f"typedef {name} is {dwarf.spell(entry.type)}"


def describe(libraries, include):
    """Returns {soname: facts}. A type belongs to the first library whose headers have it."""
    abi = {}
    for library in libraries:
        soname = re.search(r"SONAME\s+(\S+)", output_of("objdump", "-p", library))[1]
        entries, macros = read_probe(soname.partition(".")[0], include, exports_of(library))
        facts = {fact for entry in entries for fact in facts_of(entry)}
        facts |= {f"macro {name} is {value}" for name, value in CONSTANT.findall(macros)}
        abi[soname] = facts.difference(*abi.values())
    return abi


def read_baseline(path):
    abi = {}
    for line in path.read_text().splitlines():
        if line.startswith("["):
            facts = abi.setdefault(line.strip("[]"), set())
        elif line and not line.startswith("#"):
            facts.add(line)
    return abi


def write_baseline(path, abi):
    def with_numbers_in_order(fact):
        return re.sub(r"\d+", lambda number: number[0].zfill(20), fact)

    lines = ["# What these libraries have promised. `scripts/abi --update` writes this file."]
    for soname, facts in abi.items():
        lines += ["", f"[{soname}]", *sorted(facts, key=with_numbers_in_order)]
    path.write_text("\n".join(lines) + "\n")


def breaks(promised, present):
    """Yields a line for each way in which the present facts break those that were promised."""
    for fact in sorted(promised - present):
        yield f"removed or changed: {fact}"

    # A new member can hide in padding, where older callers leave garbage.
    def member(fact):
        found = re.match(r"struct (\w+) at (\d+):", fact)
        return (found[1], int(found[2])) if found else (None, None)

    last_offsets = dict(sorted(member(fact) for fact in promised if member(fact)[0]))
    for fact in sorted(present - promised):
        name, offset = member(fact)
        if name in last_offsets and not (name in EXTENSIBLE and offset > last_offsets[name]):
            yield f"new or changed member: {fact}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true")
    parser.add_argument("baseline", type=Path)
    parser.add_argument("include", type=Path)
    parser.add_argument("libraries", type=Path, nargs="+")
    arguments = parser.parse_args()

    baseline = read_baseline(arguments.baseline)
    abi = describe(arguments.libraries, arguments.include)
    faults = []
    for soname, facts in abi.items():
        if soname in baseline:
            faults += [f"{soname}: {fault}" for fault in breaks(baseline[soname], facts)]
        elif not arguments.update:
            faults += [f"{soname}: the baseline has no such soname"]
    if faults:
        sys.exit("\n".join([*faults, f"This breaks the ABI in {arguments.baseline}."]))

    if arguments.update:
        write_baseline(arguments.baseline, abi)
    added = sum(len(facts - baseline.get(soname, set())) for soname, facts in abi.items())
    kept = sum(map(len, abi.values())) - added
    print(f"The ABI keeps {kept} facts of the baseline, and adds {added}.")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The ABI could not be read: {error}")
