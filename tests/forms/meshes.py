"""Small irregular meshes, which every rank makes whole. They hold no object of the library."""

import itertools

import basix
import basix.ufl
import numpy as np
import skfem
import ufl


class Mesh:
    """reference is scikit-fem's mesh, whose cells have their vertices in another order."""

    def __init__(self, cell, points, cells, reference=None):
        self.cell, self.points, self.cells, self.reference = cell, points, cells, reference
        self.dimension = self.points.shape[1]
        self.domain = ufl.Mesh(basix.ufl.element("P", cell, 1, shape=(self.dimension,)))

        self.facet_corners = np.array(basix.topology(basix.CellType[cell])[self.dimension - 1])
        sides = {}
        for number, vertices in enumerate(cells):
            for facet, corners in enumerate(self.facet_corners):
                sides.setdefault(frozenset(vertices[corners]), []).append((number, facet))
        # [facet][side] gives a cell, and the facet's number in it.
        self.facets = {
            kind: np.array([both for both in sides.values() if len(both) == count], np.int32)
            for kind, count in {"exterior_facet": 1, "interior_facet": 2}.items()
        }

    def facet_vertices(self, kind):
        """[facet][side][corner], in the order that the side's cell has them."""
        facets = self.facets[kind]
        return self.cells[facets[..., :1], self.facet_corners[facets[..., 1]]]

    def place(self, reference_points):
        """[cell][point][axis]"""
        geometry = basix.ufl.element("P", self.cell, 1)
        return geometry.tabulate(0, reference_points)[0] @ self.points[self.cells]


def irregular(cell, mesh_type, *boxes):
    """The unit box, with its points moved, other than out of the plane x = 0."""
    random = np.random.default_rng(len(boxes))
    box = mesh_type.init_tensor(*(np.linspace(0, 1, count + 1) for count in boxes))
    moves = random.uniform(-0.2, 0.2, box.p.shape) / max(boxes)
    moves[0, box.p[0] == 0] = 0
    reference = mesh_type(box.p + moves, box.t)
    orders = list(itertools.permutations(range(len(box.t))))
    cells = [vertices[list(orders[random.integers(len(orders))])] for vertices in reference.t.T]
    return Mesh(cell, reference.p.T, np.array(cells, np.int32), reference)


def on_left(x):
    """x is [axis][point]."""
    return abs(x[0]) < 1e-12


def triangles():
    """40 of them: a batch of vector lanes, and some left over."""
    return irregular("triangle", skfem.MeshTri, 5, 4)


def tetrahedra():
    return irregular("tetrahedron", skfem.MeshTet, 3, 2, 1)


class Space:
    """A Lagrange space, with scikit-fem's numbers for its nodes and Basix's order within a cell."""

    def __init__(self, mesh, reference_element, components=1, family="P"):
        self.mesh, self.components = mesh, components
        self.element = basix.ufl.element(
            family,
            mesh.cell,
            reference_element.maxdeg,
            lagrange_variant=basix.LagrangeVariant.equispaced,
            shape=(components,) if components > 1 else None,
        )
        scalar = skfem.Basis(mesh.reference, reference_element)
        self.points = scalar.doflocs.T
        candidates = scalar.element_dofs.T
        wanted = mesh.place(self.element.basix_element.points)
        distances = np.linalg.norm(wanted[:, :, None] - self.points[candidates][:, None], axis=-1)
        assert distances.min(axis=2).max() < 1e-12
        self.cell_nodes = np.take_along_axis(candidates, distances.argmin(axis=2), axis=1)
        self.reference_element = (
            skfem.ElementVector(reference_element) if components > 1 else reference_element
        )

    def basis(self, kind=skfem.Basis, **settings):
        """scikit-fem's, with a rule that is exact for every integrand here."""
        order = 8 if self.mesh.dimension == 2 else 4
        return kind(self.mesh.reference, self.reference_element, intorder=order, **settings)
