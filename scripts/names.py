#!/usr/bin/env python3
"""Usage: scripts/names.py [--update] python | fortran SOURCE...

Compares the public names of the installed Python package, or of Fortran modules, with the baseline
in packaging/, and fails on a removal or an incompatible change. With --update, it then records what
has been added. A line is a name, with any parameters; `=` marks those that are optional.
"""

from __future__ import annotations

import ast
import enum
import importlib
import inspect
import pkgutil
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BASELINES = Path(__file__).resolve().parents[1] / "packaging"

# ---- Python ----

UNLISTED = {"__delattr__", "__dir__", "__init__", "__new__", "__repr__", "__setattr__"}


def parameters_of(function: Any, skip: int = 0) -> str:
    listed = list(inspect.signature(function).parameters.values())[skip:]
    bare = [parameter.replace(annotation=parameter.empty) for parameter in listed]
    text = str(inspect.Signature(bare))
    return re.sub(r"<class '(?:\w+\.)*(\w+)'>|<\w+\.(\w+): \d+>", r"\1\2", text)


def is_ours(member: Any) -> bool:
    return str(getattr(member, "__module__", "")).split(".")[0] == "mirrored"


def attributes_set_by(method: Any) -> Iterator[str]:
    if not Path(inspect.unwrap(method).__code__.co_filename).is_file():  # a dataclass wrote it
        return
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(method)))):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield from re.findall(r"^self\.([a-z]\w*)$", ast.unparse(node))


def members_of(kind: Any) -> Iterator[str]:
    if issubclass(kind, enum.Enum):
        yield from kind.__members__
    yield from getattr(kind, "__dataclass_fields__", ())
    for name in {name for base in kind.__mro__ if is_ours(base) for name in vars(base)}:
        member = inspect.getattr_static(kind, name)
        member = getattr(member, "__func__", member)
        is_method = inspect.isfunction(member) and is_ours(member)
        if name in UNLISTED or re.match(r"_[a-z]", name):
            pass
        elif is_method and (name[0] != "_" or name in ("__call__", "__dlpack__")):
            yield name + parameters_of(member, skip=1)
        elif isinstance(member, property):
            yield from [name, f"{name} can be set"] if member.fset else [name]
        elif is_method or name[0] != "_":
            yield name
    for base in filter(is_ours, kind.__mro__):
        for method in filter(inspect.isfunction, vars(base).values()):
            yield from attributes_set_by(method) if is_ours(method) else ()


def python_names() -> Iterator[str]:
    package = importlib.import_module("mirrored")
    inner = [found.name for found in pkgutil.iter_modules(package.__path__)]
    yield from (f"mirrored.{name}" for name in vars(package) if name == "__version__")
    for path in ["mirrored", *(f"mirrored.{name}" for name in inner if name[0] != "_")]:
        module = importlib.import_module(path)
        for name in module.__all__:
            member, name = getattr(module, name), f"{path}.{name}"
            if not isinstance(member, type):
                yield name + (parameters_of(member) if callable(member) else "")
                continue
            has_maker = is_ours(member.__init__) or is_ours(member.__new__)  # type: ignore[misc]
            has_maker = has_maker and name != "mirrored.Array"  # which only refuses
            yield name + (parameters_of(member) if has_maker else "")
            yield from (f"{name}.{line}" for line in members_of(member))
            for base in member.__mro__[1:]:
                is_builtin_error = base in member.__bases__ and issubclass(base, Exception)
                if is_builtin_error or base.__name__ in [*module.__all__, "LinearOperator"]:
                    yield f"{name} derives from {base.__name__}"


# ---- Fortran ----


def fortran_names(source: str) -> Iterator[str]:
    source = re.sub(r"&\n\s*", "", re.sub(r"!.*", "", source))
    module = re.findall(r"^module (\w+)", source, re.M)[0]
    head, _, body = source.partition("\ncontains\n")
    for name in re.findall(r"parameter, public :: (\w+)", head):
        yield f"{module}.{name}"
    for name, parts in re.findall(r"type,.*public :: (\w+)\n((?:.*\n)*?) *end type", head):
        for part in re.findall(r"(?:(?<!private) ::|,) (\w+)(?:\(\d+\))? =", parts):
            yield f"{module}.{name}%{part}"
    for name in re.findall(r"\w+", " ".join(re.findall(r"^ *public :: (.*)", head, re.M))):
        listed = re.findall(rf"interface {name}\n((?: *module procedure .*\n)+)", head)
        for specific in re.findall(r"(?:procedure|,) (\w+)", "".join(listed)) or [name]:
            procedure = rf"(?:subroutine|function) {specific}\((.*?)\)(.*?)\n  end "
            for dummies, text in re.findall(procedure, body, re.S):
                optional = re.findall(r"\w+", " ".join(re.findall(r"optional.* :: (.*)", text)))
                marked = [word + "=" * (word in optional) for word in re.findall(r"\w+", dummies)]
                yield f"{module}.{name}({', '.join(marked)})"


# ---- Comparing ----


def split(line: str) -> tuple[list[str], list[str]]:
    """The parameters that go by position, and the others."""
    words = re.findall(r"[^ ,][^,]*", line.partition("(")[2][:-1])
    end = next((i for i, word in enumerate(words) if word[0] == "*"), len(words))
    return words[:end], [word for word in words[end:] if word != "*"]


def accepts(now: str, before: str) -> bool:
    """Whether every use that the line `before` allows means the same under `now`."""
    if now.partition("(")[0] != before.partition("(")[0] or ("(" in before and "(" not in now):
        return False
    (old, old_named), (new, new_named) = split(before), split(now)
    added = new[len(old) :] + new_named
    if len(new) < len(old) or (len(new) > len(old) and re.search(r"[( ]\*\w", before)):
        return False

    def keeps(word: str, earlier: str) -> bool:
        return earlier in (word, word.partition("=")[0])

    return (
        all(map(keeps, new, old))
        and all(any(keeps(word, earlier) for word in added) for earlier in old_named)
        and all("=" in word or word[0] == "*" or word in old_named for word in added)
    )


def broken(language: str, lines: set[str]) -> list[str]:
    """The lines of the baseline that no longer hold."""
    baseline = (BASELINES / f"{language}.txt").read_text(encoding="utf-8").splitlines()
    changed = [line for line in baseline if line not in lines]
    return [line for line in changed if not any(accepts(now, line) for now in lines)]


def main(words: list[str]) -> int:
    updates = words[:1] == ["--update"]
    language, *sources = words[updates:] or [""]
    if (language, bool(sources)) not in [("python", False), ("fortran", True)]:
        sys.exit(__doc__)
    texts = [Path(source).read_text(encoding="utf-8") for source in sources]
    lines = {line for text in texts for line in fortran_names(text)} or set(python_names())
    for line in (failures := broken(language, lines)):
        print(f"no longer holds: {line}", file=sys.stderr)
    if updates and not failures:
        (BASELINES / f"{language}.txt").write_text("\n".join(sorted(lines)) + "\n", "utf-8")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
