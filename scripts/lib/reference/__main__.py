"""Writes docs/reference/ from the comments in include/mirrored/."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

from .facts import Codes, Facts, Fault, facts_of
from .headers import Header, exported_names, read_header
from .pages import write_pages

HEADERS = Path("include/mirrored")
PAGES = Path("docs/reference")


def read_codes(root: Path) -> dict[str, Codes]:
    """Statuses are those of the enum, and PETSc's codes are those that the library raises."""
    status = (root / HEADERS / "status.h").read_text(encoding="utf-8")
    petsc = "".join(path.read_text(encoding="utf-8") for path in root.glob("src/petsc/**/*.[ch]"))
    petsc = re.sub(r"/\*.*?\*/", "", petsc, flags=re.DOTALL)
    return {
        "MirroredStatus": Codes(
            "MIRRORED_ERROR_", re.findall(r"^ +MIRRORED_ERROR_(\w+),", status, re.MULTILINE)
        ),
        "PetscErrorCode": Codes(
            "PETSC_ERR_",
            sorted(set(re.findall(r"\bPETSC_ERR_(\w+)", petsc))),
            ", or one that PETSc raises inside it",
        ),
    }


def examine(header: Header, codes: dict[str, Codes], facts: dict[str, Facts]) -> list[str]:
    """Adds its functions to `facts`, and returns its faults."""
    path = HEADERS / header.name
    faults = [] if header.introduction else [f"{path}:1: it does not start with a comment"]
    for entry in header.entries:
        for declaration in entry.declarations:
            try:
                if not entry.text:
                    raise Fault("no comment describes it")
                if declaration.result:
                    facts[declaration.name] = facts_of(declaration, entry, codes)
            except Fault as fault:
                faults.append(f"{path}:{declaration.line}: {declaration.name}: {fault}")
    functions = {declaration.name for declaration in header.declarations if declaration.result}
    for name in sorted(functions.symmetric_difference(exported_names(header.source))):
        faults.append(f"{path}: {name}: the reference and the check of exports disagree on it")
    return faults


def update(directory: Path, pages: dict[str, str], writes: bool) -> list[str]:
    """Returns the names of the pages that were out of date."""
    old = {path.name: path.read_text(encoding="utf-8") for path in directory.glob("*.md")}
    outdated = sorted(name for name in {*old, *pages} if old.get(name) != pages.get(name))
    for name in outdated if writes else []:
        directory.mkdir(parents=True, exist_ok=True)
        if name in pages:
            (directory / name).write_text(pages[name], encoding="utf-8")
        else:
            (directory / name).unlink()
    return outdated


def run(root: Path, writes: bool) -> list[str]:
    """Returns the faults."""
    paths = sorted((root / HEADERS).glob("*.h"))
    headers = [read_header(path) for path in paths if path.name != "export.h"]
    codes = read_codes(root)
    facts: dict[str, Facts] = {}
    if faults := [fault for header in headers for fault in examine(header, codes, facts)]:
        return faults
    outdated = update(root / PAGES, write_pages(headers, facts), writes)
    return [
        f"{PAGES / name}: out of date; run scripts/reference" for name in outdated if not writes
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/reference", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    faults = run(Path(__file__).resolve().parents[3], writes=not parser.parse_args().check)
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
