"""Runs the worked example of docs/generators.md, as it stands there."""

import ctypes
import os
import re
import subprocess
import tempfile
from pathlib import Path

import scipy.sparse
import skfem
from assembler import Assembler
from binding import ask, read, to_c
from meshes import Space, triangles
from skfem.helpers import dot, grad
from support import FormTest

ROOT = Path(__file__).resolve().parents[2]


def example(language):
    guide = (ROOT / "docs/generators.md").read_text(encoding="utf-8")
    (code,) = re.findall(rf"^```{language}\n(.*?)^```", guide, re.M | re.S)
    return code


def load(source):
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
        forms, k = Assembler(self.context, space), self.values(space)
        arguments = [generated["name"], generated["source"], forms.cells.handle]
        arguments += [forms.cell_vertices, forms.coordinates, forms.vertices.dat(k)]
        matrix = ctypes.c_void_p(assemble(*map(to_c, arguments), self.context.array(0.7)))
        self.context.adopt("matrix", matrix)

        names = "matrix_values", "matrix_indices", "matrix_starts"
        found = scipy.sparse.csr_array(tuple(read(ask(ctypes.c_void_p, n, matrix)) for n in names))
        basis = space.basis()
        form = skfem.BilinearForm(lambda u, v, w: 0.7 * w.k * dot(grad(u), grad(v)))
        self.assert_close(found.toarray(), form.assemble(basis, k=basis.interpolate(k)))
