"""Turns UFL forms into loops, as a finite element library would. docs/generators.md describes it.

Callers see whole NumPy arrays. On several ranks each element has a random owner, and is a ghost on
all the others, so nearly every cell and facet reaches across ranks.
"""

import basix.ufl
import numpy as np
import ufl
from generators import compile_form
from support import COMM, RANK, RANKS

import mirrored as mr
from mirrored import INC, READ


class Set(mr.Set):
    """`count` elements on all the ranks together."""

    def __init__(self, count):
        self.count = count
        ranks = np.random.default_rng(count).integers(RANKS, size=count, dtype=np.int32)
        self.owned, ghosts = np.flatnonzero(ranks == RANK), np.flatnonzero(ranks != RANK)
        self.held = np.concatenate([self.owned, ghosts])
        self.local_row = np.argsort(self.held)
        rows = [np.count_nonzero(ranks[:ghost] == ranks[ghost]) for ghost in ghosts]
        super().__init__(len(self.owned), comm=COMM, owners=COMM and (ranks[ghosts], rows))

    def map(self, target, values):
        return mr.Map(self, target, values.shape[1], target.local_row[values[self.held]])

    def dat(self, values):
        """Gives it only the owned rows, so that the library must fetch the ghosts."""
        values = values.reshape(self.count, -1)
        return mr.Dat(self ** values.shape[1], values[self.owned])


class Domain:
    """The cells or the facets of an integral, and what its kernel gets about them."""

    def __init__(self, assembler, kind):
        mesh = assembler.mesh
        self.set, self.to_cells, self.maps, self.facet_data = assembler.cells, None, {}, {}
        if kind == "cell":
            return
        facets = mesh.facets[kind]
        self.set = Set(len(facets))
        self.to_cells = self.set.map(assembler.cells, facets[..., 0])
        self.facet_data["entities"] = self.set.dat(facets[..., 1])(READ)
        if kind == "interior_facet":
            assert mesh.dimension == 2, "a face would need rotations too"
            ends = mesh.facet_vertices(kind)
            reflections = (ends[..., 0] > ends[..., 1]).astype(np.uint8)
            self.facet_data["permutations"] = self.set.dat(reflections)(READ)

    def through(self, cell_map):
        if self.to_cells is None:
            return cell_map
        if cell_map not in self.maps:
            self.maps[cell_map] = mr.ComposedMap(cell_map, self.to_cells)
        return self.maps[cell_map]


class Assembler:
    """Has one space, or the parts of a mixed one, for its test and trial functions."""

    def __init__(self, *parts, dtype=np.float64):
        self.parts, self.dtype = parts, np.dtype(dtype)
        self.mesh = mesh = parts[0].mesh
        self.cells, self.vertices = Set(len(mesh.cells)), Set(len(mesh.points))
        self.cell_vertices = self.cells.map(self.vertices, mesh.cells)
        self.coordinates = self.vertices.dat(np.pad(mesh.points, ((0, 0), (0, 3 - mesh.dimension))))
        self.nodes, self.cell_nodes, self.domains, self.subsets = {}, {}, {}, {}
        self.coefficients, self.constants = {}, {}

        self.space = self.function_space(parts)
        self.dataset = mr.MixedDataSet(self.nodes[part] ** part.components for part in parts)
        self.u, self.v = ufl.TrialFunction(self.space), ufl.TestFunction(self.space)
        # The number in a whole vector of each row that this rank owns.
        size, rows = 0, []
        for part in parts:
            mine = self.nodes[part].owned[:, None] * part.components + range(part.components)
            rows.append(size + mine.ravel())
            size += len(part.points) * part.components
        self.rows = np.concatenate(rows)

    def function_space(self, parts):
        for part in parts:
            if part not in self.nodes:
                self.nodes[part] = Set(len(part.points))
                self.cell_nodes[part] = self.cells.map(self.nodes[part], part.cell_nodes)
        elements = [part.element for part in parts]
        element = basix.ufl.mixed_element(elements) if len(parts) > 1 else elements[0]
        return ufl.FunctionSpace(self.mesh.domain, element)

    def coefficient(self, values):
        """values has an array for each part of its space."""
        coefficient = ufl.Coefficient(self.function_space(list(values)))
        dats = [self.nodes[part].dat(array.astype(self.dtype)) for part, array in values.items()]
        self.coefficients[coefficient] = mr.MixedDat(dats), list(values)
        return coefficient

    def constant(self, value):
        constant = ufl.Constant(self.mesh.domain, np.shape(value))
        self.constants[constant] = mr.Global(np.shape(value), value, self.dtype)
        return constant

    def boundary(self, where):
        """A measure on the exterior facets at whose midpoints where(x) holds."""
        facets = self.domain("exterior_facet").set
        midpoints = self.mesh.points[self.mesh.facet_vertices("exterior_facet")[:, 0]].mean(axis=1)
        number = len(self.subsets)
        self.subsets[number] = mr.Subset(facets, np.flatnonzero(where(midpoints[facets.owned].T)))
        return ufl.ds(number)

    def domain(self, kind):
        if kind not in self.domains:
            self.domains[kind] = Domain(self, kind)
        return self.domains[kind]

    def path(self, kind, parts):
        return mr.MixedMap(self.domain(kind).through(self.cell_nodes[part]) for part in parts)

    def loops(self, form, tensor):
        """One for each integral. tensor(path) is its first argument."""
        loops = []
        for kernel in compile_form(form, self.dtype):
            kind = kernel.integral_type
            domain = self.domain(kind)
            values = {known: value(READ) for known, value in self.constants.items()}
            for known, (dats, parts) in self.coefficients.items():
                values[known] = dats(READ, self.path(kind, parts))
            x = self.coordinates(READ, domain.through(self.cell_vertices))
            result = tensor(self.path(kind, self.parts))
            arguments = kernel.arguments(result, x, values, **domain.facet_data)
            elements = self.subsets.get(kernel.subdomain, domain.set)
            loops.append(mr.Parloop(kernel, elements, *arguments))
        return loops


class Tensor:
    """A subclass gives it `loops`, the `data` that they add to, and `read` for this rank's rows."""

    def assemble(self):
        self.data.zero()
        for loop in self.loops:
            loop()
        return self


class Functional(Tensor):
    def __init__(self, assembler, form):
        self.data, self.rows = mr.Global(1, dtype=assembler.dtype), [0]
        self.loops = assembler.loops(form, lambda path: self.data(INC))

    def read(self):
        return self.data.data_ro.copy()


class Vector(Tensor):
    def __init__(self, assembler, form):
        self.data = mr.MixedDat(mr.Dat(part, dtype=assembler.dtype) for part in assembler.dataset)
        self.rows = assembler.rows
        self.loops = assembler.loops(form, lambda path: self.data(INC, path))

    def read(self):
        return np.concatenate([part.ravel() for part in self.data.data_ro])


class Matrix(Tensor):
    def __init__(self, assembler, form=None):
        """With no form, it has the entries that cells reach, and no loops."""
        kinds = {integral.integral_type() for integral in form.integrals()} if form else {"cell"}
        pairs = [(assembler.path(kind, assembler.parts),) * 2 for kind in sorted(kinds)]
        self.data = mr.Mat(mr.Sparsity(assembler.dataset, pairs), assembler.dtype)
        self.rows = assembler.rows
        self.loops = assembler.loops(form, lambda path: self.data(INC, path)) if form else []

    def mask(self, rows):
        """Drops those rows and columns. Returns this rank's, by its own numbers."""
        mine = np.flatnonzero(np.isin(self.rows, rows))
        for loop in self.loops:
            loop.mask(0, mine, mine)
        return mine

    def read(self):
        """Dense. The library counts the columns rank after rank."""
        columns = np.concatenate(COMM.allgather(self.rows)) if COMM else self.rows
        return self.data.values[:, np.argsort(columns)]
