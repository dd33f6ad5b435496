"""The largest element that the limits are meant for: degree 6 on hexahedra, with 343 nodes."""

import functools

import basix
import basix.ufl
import numpy as np
import ufl
from assembler import Assembler, Matrix
from meshes import Mesh
from support import FormTest

DEGREE = 6
EDGES = [np.array([0, 0.4, 1.1]), np.array([0, 0.7]), np.array([0, 1.3])]  # two unequal boxes


def lobatto_points():
    inner = np.polynomial.Legendre.basis(DEGREE).deriv().roots()
    return (np.concatenate([[-1], inner, [1]]) + 1) / 2


def line_mass(edges):
    """The nodes of a mesh of intervals, and its mass matrix from exact integrals of polynomials."""
    points = lobatto_points()
    shapes = [np.polynomial.Legendre.fit(points, unit, DEGREE) for unit in np.eye(DEGREE + 1)]
    cell = np.array([[(a * b).integ(lbnd=0)(1) for a in shapes] for b in shapes])
    size = DEGREE * (len(edges) - 1) + 1
    nodes, mass = np.zeros(size), np.zeros((size, size))
    for number, length in enumerate(np.diff(edges)):
        span = slice(DEGREE * number, DEGREE * (number + 1) + 1)
        nodes[span] = edges[number] + length * points
        mass[span, span] += length * cell
    return nodes, mass


class LobattoSpace:
    """As meshes.Space, with its nodes numbered along the axes."""

    components = 1

    def __init__(self, mesh, lines):
        variant = basix.LagrangeVariant.gll_warped
        self.mesh = mesh
        self.element = basix.ufl.element("P", "hexahedron", DEGREE, lagrange_variant=variant)
        self.points = np.stack(np.meshgrid(*lines, indexing="ij"), axis=-1).reshape(-1, 3)
        wanted = mesh.place(self.element.basix_element.points)
        self.cell_nodes = np.linalg.norm(wanted[:, :, None] - self.points, axis=-1).argmin(axis=2)


class Hexahedra(FormTest):
    def test_mass_matrix_of_degree_6(self):
        points = np.stack(np.meshgrid(*EDGES, indexing="ij")).reshape(3, -1)
        # Basix counts corners with x fastest. The second box has its axes in another order.
        cells = np.array([[0, 4, 2, 6, 1, 5, 3, 7], [4, 5, 8, 9, 6, 7, 10, 11]], np.int32)
        mesh = Mesh("hexahedron", points.T, cells)
        lines, masses = zip(*map(line_mass, EDGES))

        forms = Assembler(LobattoSpace(mesh, lines))
        matrix = Matrix(forms, forms.u * forms.v * ufl.dx(degree=2 * DEGREE))
        self.assert_assembles(matrix, functools.reduce(np.kron, masses))
