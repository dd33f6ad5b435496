"""Runs FFCx and loopy. The first process that needs a kernel generates it for all the others."""

import fcntl
import hashlib
import json
import os
from pathlib import Path
from unittest import mock

import ffcx.compiler

import mirrored


def generate_once(key, generate):
    """generate() gives anything that JSON can hold."""
    path = Path(os.environ["FORMS_FOLDER"]) / hashlib.sha256(key.encode()).hexdigest()
    with path.open("a+") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        if path.stat().st_size == 0:
            file.write(json.dumps(generate()))
        file.seek(0)
        return json.load(file)


def compile_form(form, dtype):
    """mirrored.compile_form, with FFCx's own work done once."""
    run = ffcx.compiler.compile_ufl_objects

    def run_once(*arguments):
        return generate_once(form.signature() + dtype.name, lambda: run(*arguments))

    with mock.patch("ffcx.compiler.compile_ufl_objects", run_once):
        # By default FFCx rounds a table's entries to 0 or 1 from as far away as 1e-9.
        return mirrored.compile_form(form, dtype, table_atol=1e-14, table_rtol=1e-14)
