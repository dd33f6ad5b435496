"""loopy's element kernels in loops, and a whole kernel of its own in each language."""

import math

import loopy
import numpy as np
import pymbolic
import skfem
from assembler import Assembler, Matrix
from generators import generate_once
from meshes import Space, triangles
from skfem.helpers import dot, grad
from support import FormTest

import mirrored as mr
from mirrored import INC, READ, WRITE
from mirrored._native import c_scalar, c_type, check, create, lib

loopy.set_caching_enabled(False)

DETERMINANT = "(x[1,0] - x[0,0]) * (x[2,1] - x[0,1]) - (x[2,0] - x[0,0]) * (x[1,1] - x[0,1])"


def make_kernel(name, domain, instructions, data, target, **settings):
    return loopy.make_kernel(
        domain, instructions, data, name=name, target=target, lang_version=(2018, 2), **settings
    )


def element_kernel(name, domain, instructions, data):
    def generate():
        return mr.Kernel(make_kernel(name, domain, instructions, data, loopy.CTarget())).code

    return mr.Kernel(generate_once(name, generate), name)


def table(name, values, space):
    return loopy.TemporaryVariable(name, initializer=values, read_only=True, address_space=space)


class ElementKernels(FormTest):
    def setUp(self):
        super().setUp()
        self.space = Space(triangles(), skfem.ElementTriP1())

    def run_loop(self, forms, kernel, *arguments):
        mr.parloop(kernel, forms.cells, forms.coordinates(READ, forms.cell_vertices), *arguments)

    def test_complex_mass_action_with_a_factor_by_value(self):
        kernel = element_kernel(
            "mass_action",
            "{[i, j]: 0 <= i, j < 3}",
            f"y[i] = y[i] + factor * abs({DETERMINANT}) * sum(j, mass[i, j] * u[j])",
            [
                loopy.GlobalArg("x", np.float64, shape=(3, 3)),
                loopy.ValueArg("factor", np.complex128),
                loopy.GlobalArg("u, y", np.complex128, shape=(3,)),
                table("mass", (1 + np.eye(3)) / 24, loopy.AddressSpace.GLOBAL),
            ],
        )
        forms, values = Assembler(self.space), self.values(self.space, complex)
        nodes, cell_nodes = forms.nodes[self.space], forms.cell_nodes[self.space]
        y = nodes.dat(np.zeros_like(values))
        factor, u = mr.Global(1, 2 - 3j), nodes.dat(values)
        self.run_loop(forms, kernel, factor(READ), u(READ, cell_nodes), y(INC, cell_nodes))

        mass = skfem.BilinearForm(lambda u, v, w: u * v).assemble(self.space.basis())
        self.assert_close(y.data_ro, (2 - 3j) * mass @ values, forms.rows)

    def test_real_stiffness_matrix_with_a_conductivity_for_each_cell_by_value(self):
        kernel = element_kernel(
            "stiffness",
            "{[i, j, corner, side, axis, d]: 0 <= i, j, corner, side < 3 and 0 <= axis, d < 2}",
            f"""
            <> edge[side, d] = sum(corner, opposite[side, corner] * x[corner, d])
            <> scale = k / (2 * abs({DETERMINANT}))
            a[i, j] = a[i, j] + scale * sum(axis, edge[i, axis] * edge[j, axis])
            """,
            [
                loopy.GlobalArg("x", np.float64, shape=(3, 3)),
                loopy.ValueArg("k", np.float64),
                loopy.GlobalArg("a", np.float64, shape=(3, 3)),
                table(
                    "opposite",
                    np.array([[0.0, -1, 1], [1, 0, -1], [-1, 1, 0]]),
                    loopy.AddressSpace.PRIVATE,
                ),
            ],
        )
        forms = Assembler(self.space)
        k, cell_nodes = self.random.uniform(1, 2, forms.cells.count), forms.cell_nodes[self.space]
        matrix = Matrix(forms)
        self.run_loop(forms, kernel, forms.cells.dat(k)(READ), matrix.data(INC, cell_nodes))

        form = skfem.BilinearForm(lambda u, v, w: k[:, None] * dot(grad(u), grad(v)))
        self.assert_close(matrix.read(), form.assemble(self.space.basis()), forms.rows)


def stencil(target):
    return make_kernel(
        "stencil",
        "{[i, j]: 0 <= i < n and 0 <= j < m}",
        "y[i, j] = a * (x[i, j+1] + x[i+2, j+1] + 2 * x[i+1, j] + 3 * x[i+1, j+2] - x[i+1, j+1])",
        [
            loopy.GlobalArg("y", np.float64, shape="n, m"),
            loopy.GlobalArg("x", np.float64, shape="n + 2, m + 2"),
            loopy.ValueArg("a", np.float64),
            loopy.ValueArg("n, m", np.int32),
        ],
        target,
        assumptions="n > 0 and m > 0",
    )


def tiled(kernel):
    """Each group fetches its tile into local memory, behind a barrier."""
    kernel = loopy.split_iname(kernel, "i", 4, outer_tag="g.1", inner_tag="l.1")
    kernel = loopy.split_iname(kernel, "j", 8, outer_tag="g.0", inner_tag="l.0")
    inner = ["i_inner", "j_inner"]
    return loopy.add_prefetch(kernel, "x", inner, fetch_bounding_box=True, default_tag="l.auto")


class WholeKernel(FormTest):
    N, M = 11, 19  # neither is a whole number of tiles

    def generate(self):
        kernels = {
            "c": stencil(loopy.CTarget()),
            "opencl": tiled(stencil(loopy.OpenCLTarget())),
            "cuda": tiled(stencil(loopy.CudaTarget())),
        }
        tiles = kernels["cuda"]
        sizes = tiles.default_entrypoint.get_grid_size_upper_bounds_as_exprs(tiles.callables_table)
        groups, group = pymbolic.evaluate(sizes, {"n": self.N, "m": self.M})
        sources = {name: loopy.generate_code_v2(k).device_code() for name, k in kernels.items()}
        return sources, [math.prod(pair) for pair in zip(groups, group)], group

    def test_stencil_on_a_view_copies_only_what_it_reads(self):
        sources, grid, group = generate_once("stencil", self.generate)
        x = self.random.uniform(1, 2, (1 + self.N + 2, self.M + 2))
        view, x = mr.asarray(x)[1:], x[1:]
        y = mr.asarray(np.full((self.N, self.M), np.nan))

        # The package has no class for kernels over a grid, so these are the C library's calls.
        lifetime = lib.mirrored_kernel_create, lib.mirrored_kernel_destroy
        kernel = create("MirroredKernel", *lifetime, self.context._handle, b"stencil")
        for name, source in sources.items():
            language = getattr(lib, "MIRRORED_LANGUAGE_" + name.upper())
            check(lib.mirrored_kernel_set_source(kernel, language, source.encode()))
        check(lib.mirrored_kernel_set_array(kernel, 0, y._handle, WRITE))
        check(lib.mirrored_kernel_set_array(kernel, 1, view._handle, READ))
        for i, value in enumerate([np.float64(0.3), np.int32(self.N), np.int32(self.M)], 2):
            check(lib.mirrored_kernel_set_scalar(kernel, i, c_type(value.dtype), c_scalar(value)))
        check(lib.mirrored_kernel_run(kernel, 2, grid, list(group)))

        across = 2 * x[1:-1, :-2] + 3 * x[1:-1, 2:] - x[1:-1, 1:-1]
        expected = 0.3 * (x[:-2, 1:-1] + x[2:, 1:-1] + across)
        self.assert_close(np.asarray(y), expected)
        counters = self.context.counters()
        self.assertEqual(counters["bytes_to_device"], self.copied(x.nbytes))
        self.assertEqual(counters["bytes_to_host"], self.copied(expected.nbytes))
