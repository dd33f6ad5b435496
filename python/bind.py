"""bind.py INCLUDE_FOLDER OUTPUT DEPFILE HEADER...

Writes the C source of the module that OUTPUT names, with all that the headers declare. No
preprocessor runs, so a header may hold only declarations, includes, guards and macros that are
plain integers.
"""

import re
import sys
from pathlib import Path

from cffi import FFI
from cffi.recompiler import make_c_source

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
INCLUDE = re.compile(r"^#include <(mirrored/\w+\.h)>", re.MULTILINE)
DIRECTIVE = re.compile(r"^#(?!define \w+ +\d+ *$)(?:.*\\\n)*.*", re.MULTILINE)
MARKER = re.compile(r"\bMIRRORED_(API|BEGIN_DECLS|END_DECLS)\b")


def collect(header: Path, folder: Path, found: dict[Path, str]) -> None:
    """Adds the header's declarations to found, after those of the headers that it includes."""
    if header in found:
        return
    text = COMMENT.sub("", header.read_text(encoding="utf-8"))
    for name in INCLUDE.findall(text):
        collect(folder / name, folder, found)
    found[header] = MARKER.sub("", DIRECTIVE.sub("", text))


def main() -> None:
    folder, output, depfile, *headers = (Path(argument).resolve() for argument in sys.argv[1:])
    found: dict[Path, str] = {}
    for header in headers:
        collect(header, folder, found)

    ffi = FFI()
    ffi.cdef("\n".join(found.values()))
    includes = "".join(f'#include "{header}"\n' for header in headers)
    make_c_source(ffi, f"mirrored.{output.stem}", includes, str(output))
    inputs = " ".join(str(header).replace(" ", "\\ ") for header in found)
    depfile.write_text(f"{sys.argv[2]}: {inputs}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
