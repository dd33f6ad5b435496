"""Reads the C declarations in an object file's debugging information, through readelf."""

import os
import re
import subprocess

ENTRY = re.compile(r" <(\d+)><([0-9a-f]+)>: Abbrev Number: \d+ \(DW_TAG_(\w+)\)")
ATTRIBUTE = re.compile(r" +<[0-9a-f]+> +DW_AT_(\w+) *: (?:\(.*\): )?(.*)")


class Entry:
    """A type, a variable or a part of one. Its type is another Entry, or None for void."""

    def __init__(self, tag):
        self.tag = tag
        self.name = None
        self.type = None
        self.attributes = {}
        self.children = []

    def number(self, attribute):
        return int(self.attributes.get(attribute, "0"), 0)


def read(path):
    """Returns every entry. A struct, union or enum with no tag has the name of its typedef."""
    dump = subprocess.check_output(
        ["readelf", "--debug-dump=info", path], text=True, env=os.environ | {"LC_ALL": "C"}
    )
    entries, ancestors = {}, []
    for line in dump.splitlines():
        if found := ENTRY.match(line):
            entry = entries[int(found[2], 16)] = Entry(found[3])
            del ancestors[int(found[1]) :]
            if ancestors:
                ancestors[-1].children.append(entry)
            ancestors.append(entry)
        elif found := ATTRIBUTE.match(line):
            entry.attributes[found[1]] = found[2].strip()

    for entry in entries.values():
        entry.name = entry.attributes.get("name")
        if "type" in entry.attributes:
            entry.type = entries[int(entry.attributes["type"].strip("<>"), 16)]
    compounds = ("structure_type", "union_type", "enumeration_type")
    for entry in entries.values():
        if entry.tag == "typedef" and entry.type and entry.type.tag in compounds:
            entry.type.name = entry.type.name or entry.name
    return list(entries.values())


def spell(entry):
    """Spells a type much as C does, but from left to right, and alike for GCC and Clang."""
    if entry is None:
        return "void"
    if entry.tag == "pointer_type":
        target = spell(entry.type)
        if entry.type and entry.type.tag == "subroutine_type":
            return f"({target}) *"
        return target + ("*" if target.endswith("*") else " *")
    if entry.tag in ("const_type", "volatile_type", "restrict_type", "atomic_type"):
        return f"{spell(entry.type)} {entry.tag.removesuffix('_type')}"
    if entry.tag == "array_type":
        return spell(entry.type) + "".join(f"[{length(extent)}]" for extent in entry.children)
    if entry.tag == "subroutine_type":
        return f"({', '.join(map(spell_parameter, entry.children))}) -> {spell(entry.type)}"
    if entry.tag == "base_type":
        words = entry.name.replace("_Bool", "bool").split()
        if "long" in words or "short" in words:
            words = [word for word in words if word != "int"]
        return " ".join(sorted(words, key=lambda word: word != "unsigned"))
    return entry.name or "{" + "; ".join(spell(member.type) for member in entry.children) + "}"


def length(extent):
    if "upper_bound" in extent.attributes:
        return extent.number("upper_bound") + 1
    return extent.number("count") or ""


def spell_parameter(parameter):
    if parameter.tag == "unspecified_parameters":
        return "..."
    kind = parameter.type
    while kind.tag in ("const_type", "restrict_type"):  # nothing to a caller
        kind = kind.type
    return spell(kind)
