"""Usage: poisson.py [N]. Solves Poisson's equation on N by N squares, with FFCx's kernels."""

import sys

import basix.ufl
import numpy as np
import ufl

import mirrored as mr
from mirrored import INC, READ

n = int(sys.argv[1]) if len(sys.argv) > 1 else 32
j, i = np.divmod(np.arange((n + 1) ** 2), n + 1)
corners = np.flatnonzero((i < n) & (j < n))
triangles = (corners[:, None] + [0, 1, n + 2, 0, n + 1, n + 2]).reshape(-1, 3)
nodes, cells = mr.Set(len(i), "nodes"), mr.Set(len(triangles), "cells")
cell_nodes = mr.Map(cells, nodes, 3, triangles)
coordinates = mr.Dat(nodes**3, np.column_stack([i / n, j / n, 0 * i]))
boundary = mr.Subset(nodes, np.flatnonzero((i % n == 0) | (j % n == 0)))

mesh = ufl.Mesh(basix.ufl.element("P", "triangle", 1, shape=(2,)))
space = ufl.FunctionSpace(mesh, basix.ufl.element("P", "triangle", 1))
u, v, solution = ufl.TrialFunction(space), ufl.TestFunction(space), ufl.Coefficient(space)
x, y = ufl.SpatialCoordinate(mesh)
exact = 16 * x * (1 - x) * y * (1 - y)


def assemble(form, tensor, values=None):
    (kernel,) = mr.compile_form(form)
    mr.parloop(kernel, cells, *kernel.arguments(tensor, coordinates(READ, cell_nodes), values))


A, b = mr.Mat(mr.Sparsity(nodes, cell_nodes)), mr.Dat(nodes)
assemble(ufl.inner(ufl.grad(u), ufl.grad(v)) * ufl.dx, A(INC, cell_nodes))
assemble(-ufl.div(ufl.grad(exact)) * v * ufl.dx, b(INC, cell_nodes))
u_h = mr.Dat(nodes)  # zeros, which are also the boundary values
A.zero_rows_and_columns(boundary, 1, u_h, b)

# Conjugate gradients, on the device. Only the inner products come back.
r, p, steps = b.copy(), b.copy(), 0
rr = initial = r.inner(r)
while rr > 1e-20 * initial:
    Ap = A @ p
    alpha = rr / p.inner(Ap)
    u_h.axpy(alpha, p)
    r.axpy(-alpha, Ap)
    rr, before = r.inner(r), rr
    p = r + rr / before * p
    steps += 1

error = mr.Global(1)
assemble((solution - exact) ** 2 * ufl.dx, error(INC), {solution: u_h(READ, cell_nodes)})
print(f"{nodes.size} unknowns, {steps} steps, L2 error {error.data_ro[0] ** 0.5:.2e}")
