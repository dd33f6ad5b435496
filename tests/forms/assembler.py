"""Turns UFL forms into loops, as a finite element library would. docs/generators.md describes it.

Callers see whole NumPy arrays. On several ranks each element has a random owner, and is a ghost on
all the others, so nearly every cell and facet reaches across ranks.
"""

import itertools
from ctypes import c_void_p

import basix.ufl
import numpy as np
import scipy.sparse
import ufl
from binding import INC, READ, REGION_ALL, TYPES, ask, call, owned, read, scalar, world
from generators import CompiledForm


class Set:
    def __init__(self, context, size):
        self.context, self.size = context, size
        owners = np.random.default_rng(size).integers(world.size, size=size, dtype=np.int32)
        self.owned = np.flatnonzero(owners == world.rank)
        ghosts = np.flatnonzero(owners != world.rank)
        self.held = np.concatenate([self.owned, ghosts])
        self.local_row = np.argsort(self.held).astype(np.int32)
        if world.comm is None:
            self.handle = context.make("set_create", context.handle, size)
            return
        rows = np.array([np.count_nonzero(owners[:ghost] == owners[ghost]) for ghost in ghosts])
        halo = len(self.owned), len(ghosts), owners[ghosts], rows.astype(np.int64)
        self.handle = context.make("set_create_distributed", context.handle, world.comm, *halo)

    def map(self, target, values):
        array = self.context.array(target.local_row[values[self.held]])
        return self.context.make("map_create", self.handle, target.handle, array)

    def dat(self, values):
        """Gives it only the owned rows, so that the library must fetch the ghosts."""
        values = values.reshape(self.size, -1)
        dat = self.context.make("dat_create", self.handle, TYPES[values.dtype], values.shape[1])
        self.write(dat, values)
        return dat

    def write(self, dat, values):
        mine = values.reshape(self.size, -1)[self.owned]
        call("array_write", owned(dat), mine.nbytes, np.ascontiguousarray(mine))


class Domain:
    """The cells or the facets of an integral, and what its kernel gets about them."""

    def __init__(self, assembler, kind):
        mesh, context = assembler.mesh, assembler.context
        self.context, self.maps = context, {}
        self.set, self.to_cells, self.numbers, self.reflections = assembler.cells, None, None, None
        if kind == "cell":
            return
        facets = mesh.facets[kind]
        self.set = Set(context, len(facets))
        self.to_cells = self.set.map(assembler.cells, facets[..., 0])
        self.numbers = self.set.dat(facets[..., 1])
        if kind == "interior_facet":
            assert mesh.dimension == 2, "a face would need rotations too"
            ends = mesh.facet_vertices(kind)
            self.reflections = self.set.dat((ends[..., 0] > ends[..., 1]).astype(np.uint8))

    def through(self, cell_map):
        if self.to_cells is None:
            return cell_map
        if cell_map.value not in self.maps:
            self.maps[cell_map.value] = self.context.make(
                "map_create_composition", self.to_cells, cell_map
            )
        return self.maps[cell_map.value]


class Assembler:
    """Has one space, or the parts of a mixed one, for its test and trial functions."""

    def __init__(self, context, *parts, dtype=np.float64):
        self.context, self.parts, self.dtype = context, parts, np.dtype(dtype)
        self.mesh = mesh = parts[0].mesh
        self.cells = Set(context, len(mesh.cells))
        self.vertices = vertices = Set(context, len(mesh.points))
        self.cell_vertices = self.cells.map(vertices, mesh.cells)
        self.coordinates = vertices.dat(np.pad(mesh.points, ((0, 0), (0, 3 - mesh.dimension))))
        self.nodes, self.cell_nodes, self.domains, self.subsets, self.data = {}, {}, {}, {}, {}

        self.space = self.function_space(parts)
        self.u, self.v = ufl.TrialFunction(self.space), ufl.TestFunction(self.space)
        # The number in a whole vector of each row that this rank owns.
        self.size, rows = 0, []
        for part in parts:
            mine = self.nodes[part].owned[:, None] * part.components + range(part.components)
            rows.append(self.size + mine.ravel())
            self.size += len(part.points) * part.components
        self.rows = np.concatenate(rows)

    def function_space(self, parts):
        for part in parts:
            if part not in self.nodes:
                self.nodes[part] = Set(self.context, len(part.points))
                self.cell_nodes[part] = self.cells.map(self.nodes[part], part.cell_nodes)
        elements = [part.element for part in parts]
        element = basix.ufl.mixed_element(elements) if len(parts) > 1 else elements[0]
        return ufl.FunctionSpace(self.mesh.domain, element)

    def coefficient(self, values):
        """values has an array for each part of its space."""
        coefficient = ufl.Coefficient(self.function_space(list(values)))
        self.data[coefficient] = {
            part: self.nodes[part].dat(array.astype(self.dtype)) for part, array in values.items()
        }
        return coefficient

    def constant(self, value):
        constant = ufl.Constant(self.mesh.domain, np.shape(value))
        self.data[constant] = self.context.array(np.array(value, self.dtype))
        return constant

    def boundary(self, where):
        """A measure on the exterior facets at whose midpoints where(x) holds."""
        facets = self.domain("exterior_facet").set
        midpoints = self.mesh.points[self.mesh.facet_vertices("exterior_facet")[:, 0]].mean(axis=1)
        chosen = self.context.array(np.flatnonzero(where(midpoints[facets.owned].T)))
        number = len(self.subsets)
        self.subsets[number] = self.context.make("set_create_subset", facets.handle, chosen)
        return ufl.ds(number)

    def domain(self, kind):
        if kind not in self.domains:
            self.domains[kind] = Domain(self, kind)
        return self.domains[kind]

    def loops(self, form, add_tensor):
        """One for each integral. add_tensor(loop, maps) adds its first parameter."""
        compiled, loops = CompiledForm(form, self.dtype), []
        for kind, subdomain, name in compiled.integrals:
            domain = self.domain(kind)
            elements = self.subsets.get(subdomain, domain.set.handle)
            loop = self.context.make("parloop_create", elements, name, compiled.source)
            add_tensor(loop, [domain.through(self.cell_nodes[part]) for part in self.parts])

            w = [item for known in compiled.coefficients for item in self.data[known].items()]
            for part, dat in w:
                call("parloop_add_dat", loop, dat, domain.through(self.cell_nodes[part]), READ)
            join(loop, len(w))
            for constant in compiled.constants:
                call("parloop_add_global", loop, self.data[constant], READ)
            join(loop, len(compiled.constants))
            call(
                "parloop_add_dat", loop, self.coordinates, domain.through(self.cell_vertices), READ
            )
            for dat in domain.numbers, domain.reflections:
                if dat:
                    call("parloop_add_dat", loop, dat, None, READ)
                join(loop, 1 if dat else 0)
            call("parloop_add_unused", loop)
            loops.append(loop)
        return loops


def join(loop, count):
    """Makes one parameter of the last arguments, which may be none."""
    if count == 0:
        call("parloop_add_unused", loop)
    elif count > 1:
        call("parloop_join", loop, count)


class Tensor:
    """A subclass gives it `loops`, and the `arrays` that they add to."""

    def assemble(self):
        for array in self.arrays:
            call("array_fill", scalar(0), array)
        for loop in self.loops:
            call("parloop_run", loop)
        return self

    def read(self):
        """This rank's rows."""
        return np.concatenate([read(array) for array in self.arrays])


class Functional(Tensor):
    def __init__(self, assembler, form):
        self.arrays = [assembler.context.array(np.zeros((), assembler.dtype))]
        self.rows = [0]
        self.loops = assembler.loops(
            form, lambda loop, maps: call("parloop_add_global", loop, self.arrays[0], INC)
        )


class Vector(Tensor):
    def __init__(self, assembler, form):
        dats = [
            assembler.nodes[part].dat(
                np.zeros((len(part.points), part.components), assembler.dtype)
            )
            for part in assembler.parts
        ]

        def add_tensor(loop, maps):
            for dat, nodes in zip(dats, maps):
                call("parloop_add_dat", loop, dat, nodes, INC)
            join(loop, len(dats))

        self.arrays, self.rows = [owned(dat) for dat in dats], assembler.rows
        self.loops = assembler.loops(form, add_tensor)


class Matrix(Tensor):
    def __init__(self, assembler, form=None):
        """With no form, it has the entries that cells reach, and no loops."""
        self.context, self.rows, self.size = assembler.context, assembler.rows, assembler.size
        parts, make = assembler.parts, assembler.context.make
        sets = [assembler.nodes[part].handle for part in parts]
        space = len(parts), sets, [part.components for part in parts]
        sparsity = make("sparsity_create", *space, *space)
        kinds = {integral.integral_type() for integral in form.integrals()} if form else {"cell"}
        for kind in sorted(kinds):
            domain = assembler.domain(kind)
            maps = [domain.through(assembler.cell_nodes[part]) for part in parts]
            for row, column in itertools.product(enumerate(maps), repeat=2):
                call("sparsity_add", sparsity, domain.set.handle, REGION_ALL, *row, *column)
        self.handle = make("matrix_create_from_sparsity", sparsity, TYPES[assembler.dtype])

        def add_tensor(loop, maps):
            if len(parts) == 1:
                call("parloop_add_matrix", loop, self.handle, maps[0], maps[0], INC)
            else:
                side = len(parts), list(range(len(parts))), maps
                call("parloop_add_mixed_matrix", loop, self.handle, *side, *side, INC)

        self.arrays = [self.member("values")]
        self.loops = assembler.loops(form, add_tensor) if form else []

    def member(self, name):
        return ask(c_void_p, "matrix_" + name, self.handle)

    def mask(self, rows):
        """Drops those rows and columns. Returns this rank's, by its own numbers."""
        mine = self.context.array(np.flatnonzero(np.isin(self.rows, rows)))
        for loop in self.loops:
            call("parloop_mask_matrix", loop, 0, mine, mine)
        return mine

    def read(self):
        """This rank's rows, dense. A Dat on the columns tells which of them each ghost is."""
        numbers = self.context.make("dat_create", self.member("columns"), TYPES[self.rows.dtype], 1)
        call("array_write", owned(numbers), self.rows.nbytes, self.rows)
        call("dat_update_ghosts", numbers)
        columns = read(ask(c_void_p, "dat_local", numbers))[read(self.member("indices"))]
        entries = super().read(), columns, read(self.member("starts"))
        return scipy.sparse.csr_array(entries, (len(self.rows), self.size)).toarray()
