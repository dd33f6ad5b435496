"""stand_ins.py OUTPUT.c LIBRARY HEADERS: a STAND_IN() for each call that LIBRARY makes and that
can fail. HEADERS is the folder of Mirrored's own."""

import re
import subprocess
import sys
from pathlib import Path

FOREIGN = re.compile(r"(DM|IS|KSP|MPI_|Mat|PC|Petsc|Vec)[A-Z]\w+")
# These give no error code, or are how an error is raised.
NEVER_FAIL = re.compile(r"PetscObjectComm|\w*Error(String)?|MPI_(Abort|Error_\w+|Wtime)")
# Logging ignores these, and the library knows that the core's succeed, or can do without them.
UNCHECKED = re.compile(
    r"MPI_Comm_size|PetscLog\w+"
    r"|\w+_(destroy|release|retain|set_(array|dat|name)|uneven_writes|remove_listener)"
)

output, library, headers = sys.argv[1:]
declarations = "".join(header.read_text() for header in Path(headers).glob("*.h"))
ours = set(re.findall(r"MirroredStatus\s+(mirrored_\w+)\(", declarations))
symbols = subprocess.check_output(["readelf", "--dyn-syms", "--wide", library], text=True)

lines = ['#include "petsc/failures/stand_in.h"']
for name in sorted(re.findall(r" FUNC .* UND (\w+)", symbols)):
    if NEVER_FAIL.fullmatch(name) or UNCHECKED.fullmatch(name):
        continue
    if FOREIGN.fullmatch(name):
        lines.append(f"STAND_IN({name}, FOREIGN_FAILURE)")
    elif name in ours:
        lines.append(f"STAND_IN({name}, MIRRORED_ERROR_MEMORY)")
Path(output).write_text("\n".join(lines) + "\n")
