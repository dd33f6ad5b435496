"""Runs the worked example of docs/generators.md, as it stands there."""

import ctypes
import os
import re
import subprocess
import tempfile
from pathlib import Path

import skfem
from assembler import Assembler
from meshes import Space, triangles
from skfem.helpers import dot, grad
from support import FormTest

import mirrored
from mirrored._mat_scipy import copy_out
from mirrored._native import ffi, lib, own

ROOT = Path(__file__).resolve().parents[2]


def example(language):
    guide = (ROOT / "docs/generators.md").read_text(encoding="utf-8")
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", guide, re.M | re.S)
    return code


def load(source):
    ctypes.CDLL("libmirrored.so.0", mode=ctypes.RTLD_GLOBAL)  # the package's, which is loaded
    with tempfile.TemporaryDirectory(dir=os.environ["FORMS_FOLDER"]) as folder:
        path = f"{folder}/example.so"
        flags = ["-Wall", "-Werror", "-shared", "-fPIC", "-I", ROOT / "include", "-o", path]
        subprocess.run(["cc", *flags, "-xc", "-"], input=source, text=True, check=True)
        return ctypes.CDLL(path)


class Guide(FormTest):
    def test_example_assembles_the_stiffness_matrix(self):
        generated = {}
        exec(example("python"), generated)
        assemble = load(example("c")).assemble
        assemble.restype = ctypes.c_void_p

        space = Space(triangles(), skfem.ElementTriP1())
        forms, k = Assembler(space), self.values(space)
        objects = forms.cells, forms.cell_vertices, forms.coordinates, forms.vertices.dat(k)
        objects += (mirrored.Global((), 0.7),)
        handles = [ctypes.c_void_p(int(ffi.cast("uintptr_t", each._handle))) for each in objects]
        address = assemble(generated["name"].encode(), generated["source"].encode(), *handles)
        matrix = own(ffi.cast("MirroredMatrix *", address), lib.mirrored_matrix_destroy)

        basis = space.basis()
        form = skfem.BilinearForm(lambda u, v, w: 0.7 * w.k * dot(grad(u), grad(v)))
        expected = form.assemble(basis, k=basis.interpolate(k))
        self.assert_close(copy_out(matrix, forms.vertices).toarray(), expected)
