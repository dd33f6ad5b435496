"""FFCx's kernels, against scikit-fem. Each kernel's source is the whole file that FFCx wrote."""

import numpy as np
import scipy.sparse
import skfem
import ufl
from assembler import Assembler, Functional, Matrix, Vector
from meshes import Space, on_left, tetrahedra, triangles
from skfem import BilinearForm, FacetBasis, InteriorFacetBasis, LinearForm
from skfem.helpers import ddot, div, dot, grad, sym_grad
from support import FormTest
from ufl import dS, ds, dx, inner


class Poisson(FormTest):
    def check(self, mesh, element, linear_element):
        space, linear = Space(mesh, element), Space(mesh, linear_element)
        k, f = self.values(linear), self.values(space)
        basis = space.basis()
        fields = {"k": linear.basis().interpolate(k), "f": basis.interpolate(f)}
        matrix = BilinearForm(lambda u, v, w: 0.7 * w.k * dot(grad(u), grad(v)))
        vector = LinearForm(lambda v, w: w.f * v - w.k * dot(grad(w.f), grad(v)))

        forms = Assembler(space)
        u, v, c = forms.u, forms.v, forms.constant(0.7)
        k, f = forms.coefficient({linear: k}), forms.coefficient({space: f})
        a = c * k * inner(ufl.grad(u), ufl.grad(v)) * dx
        residual = (f * v - k * inner(ufl.grad(f), ufl.grad(v))) * dx
        self.assert_assembles(Vector(forms, residual), vector.assemble(basis, **fields))
        self.assert_assembles(Matrix(forms, a), matrix.assemble(basis, **fields))

    def test_p1(self):
        self.check(triangles(), skfem.ElementTriP1(), skfem.ElementTriP1())

    def test_p2_on_tetrahedra(self):
        self.check(tetrahedra(), skfem.ElementTetP2(), skfem.ElementTetP1())

    def test_p3(self):
        self.check(triangles(), skfem.ElementTriP3(), skfem.ElementTriP1())

    def test_energy_is_summed_into_a_global(self):
        space = Space(triangles(), skfem.ElementTriP2())
        values, basis = self.values(space), space.basis()
        energy = skfem.Functional(lambda w: dot(grad(w.f), grad(w.f)))

        forms = Assembler(space)
        f = forms.coefficient({space: values})
        self.assert_assembles(
            Functional(forms, inner(ufl.grad(f), ufl.grad(f)) * dx),
            energy.assemble(basis, f=basis.interpolate(values)),
        )


class Elasticity(FormTest):
    MU, LAMBDA = 0.8, 1.9

    def setUp(self):
        super().setUp()
        self.space = Space(tetrahedra(), skfem.ElementTetP1(), components=3)
        self.forms = Assembler(self.space)

    def test_stiffness_with_single_components_masked(self):
        @BilinearForm
        def stiffness(u, v, w):
            return 2 * self.MU * ddot(sym_grad(u), sym_grad(v)) + self.LAMBDA * div(u) * div(v)

        u, v = self.forms.u, self.forms.v
        mu, lam = self.forms.constant(self.MU), self.forms.constant(self.LAMBDA)
        stress = 2 * mu * ufl.sym(ufl.grad(u)) + lam * ufl.div(u) * ufl.Identity(3)
        matrix = Matrix(self.forms, inner(stress, ufl.grad(v)) * dx)
        expected = stiffness.assemble(self.space.basis()).toarray()
        left = np.flatnonzero(on_left(self.space.points.T))
        fixed = np.concatenate([3 * left, 3 * left[:2] + 2])
        expected[fixed, :] = expected[:, fixed] = 0
        mine = matrix.mask(fixed)
        self.assert_assembles(matrix, expected)

        matrix.data.zero_rows(mine)
        expected[fixed, fixed] = 1
        self.assert_close(matrix.read(), expected, matrix.rows)

    def test_load_with_pressure_on_part_of_the_boundary(self):
        def loaded(x):
            return x[0] + x[2] > 0.9

        gravity, force = np.array([0.1, -0.3, -9.8]), self.values(self.space)
        basis = self.space.basis()
        facets = self.space.mesh.reference.facets_satisfying(loaded, boundaries_only=True)
        body = LinearForm(lambda v, w: dot(w.f + gravity[:, None, None], v))
        surface = LinearForm(lambda v, w: -2.5 * dot(w.n, v))
        expected = body.assemble(basis, f=basis.interpolate(force))
        expected += surface.assemble(self.space.basis(FacetBasis, facets=facets))

        forms, n = self.forms, ufl.FacetNormal(self.space.mesh.domain)
        f, g, p = forms.coefficient({self.space: force}), *map(forms.constant, (gravity, 2.5))
        load = inner(f + g, forms.v) * dx - p * inner(n, forms.v) * forms.boundary(loaded)
        self.assert_assembles(Vector(forms, load), expected)


class Stokes(FormTest):
    """Taylor-Hood. The form is not symmetric, so that a transposed block would show."""

    def setUp(self):
        super().setUp()
        mesh = triangles()
        self.velocity = Space(mesh, skfem.ElementTriP2(), components=2)
        self.pressure = Space(mesh, skfem.ElementTriP1())
        bases = self.velocity.basis(), self.pressure.basis()
        viscous = BilinearForm(lambda u, v, w: 0.3 * ddot(grad(u), grad(v))).assemble(bases[0])
        divergence = BilinearForm(lambda u, q, w: div(u) * q).assemble(*bases)
        self.expected = scipy.sparse.bmat([[viscous, -divergence.T], [divergence, None]])

        self.forms = forms = Assembler(self.velocity, self.pressure)
        (u, p), (v, q), nu = ufl.split(forms.u), ufl.split(forms.v), forms.constant(0.3)
        self.a = (nu * inner(ufl.grad(u), ufl.grad(v)) - p * ufl.div(v) + ufl.div(u) * q) * dx

    def test_one_element_matrix_fills_every_block(self):
        self.assert_assembles(Matrix(self.forms, self.a), self.expected)

    def test_action_on_a_mixed_function(self):
        values = {space: self.values(space) for space in (self.velocity, self.pressure)}
        action = ufl.action(self.a, self.forms.coefficient(values))
        expected = self.expected @ np.concatenate(list(values.values()))
        self.assert_assembles(Vector(self.forms, action), expected)


class InteriorPenalty(FormTest):
    """Discontinuous P2, with Nitsche's terms on the boundary."""

    PENALTY = 12.0

    def setUp(self):
        super().setUp()
        self.space = space = Space(triangles(), skfem.ElementDG(skfem.ElementTriP2()), family="DG")

        # On a facet, scikit-fem's h is its length, and both sides get the first one's normal.
        def facet_terms(u, v, w, signs, share):
            jump_u, jump_v = signs[0] * u, signs[1] * v
            fluxes = dot(grad(u), w.n) * jump_v + dot(grad(v), w.n) * jump_u
            return self.PENALTY / w.h * jump_u * jump_v - share * fluxes

        cell = BilinearForm(lambda u, v, w: dot(grad(u), grad(v)))
        exterior = BilinearForm(lambda u, v, w: facet_terms(u, v, w, (1, 1), 1))
        interior = BilinearForm(lambda u, v, w: facet_terms(u, v, w, (-1) ** np.array(w.idx), 0.5))
        sides = [space.basis(InteriorFacetBasis, side=side) for side in (0, 1)]
        self.expected = cell.assemble(space.basis()) + exterior.assemble(space.basis(FacetBasis))
        self.expected += skfem.asm(interior, sides, sides)

        self.forms = Assembler(space)
        u, v, penalty = self.forms.u, self.forms.v, self.forms.constant(self.PENALTY)
        du, dv = ufl.grad(u), ufl.grad(v)
        n, h = ufl.FacetNormal(space.mesh.domain), ufl.FacetArea(space.mesh.domain)
        jump_u, jump_v = ufl.jump(u, n), ufl.jump(v, n)
        self.a = (
            inner(du, dv) * dx
            + (penalty / h * u * v - inner(du, n) * v - inner(dv, n) * u) * ds
            + penalty / h("+") * inner(jump_u, jump_v) * dS
            - (inner(ufl.avg(du), jump_v) + inner(ufl.avg(dv), jump_u)) * dS
        )

    def test_matrix(self):
        self.assert_assembles(Matrix(self.forms, self.a), self.expected)

    def test_action(self):
        values = self.values(self.space)
        action = ufl.action(self.a, self.forms.coefficient({self.space: values}))
        self.assert_assembles(Vector(self.forms, action), self.expected @ values)


class Helmholtz(FormTest):
    """Complex P2, with an absorbing medium and an impedance condition."""

    K = 3.0 + 0.4j

    def setUp(self):
        super().setUp()
        self.space = Space(triangles(), skfem.ElementTriP2())
        self.forms = Assembler(self.space, dtype=complex)
        self.k = self.forms.constant(self.K)

    def test_matrix(self):
        medium, basis = self.values(self.space, complex), self.space.basis()

        @BilinearForm(dtype=complex)
        def cell(u, v, w):
            return dot(grad(u), grad(v)) - self.K**2 * w.m * u * v

        boundary = BilinearForm(lambda u, v, w: -1j * self.K * u * v, dtype=complex)
        expected = cell.assemble(basis, m=basis.interpolate(medium))
        expected += boundary.assemble(self.space.basis(FacetBasis))

        u, v, k = self.forms.u, self.forms.v, self.k
        m = self.forms.coefficient({self.space: medium})
        a = (inner(ufl.grad(u), ufl.grad(v)) - k**2 * m * inner(u, v)) * dx
        self.assert_assembles(Matrix(self.forms, a - 1j * k * inner(u, v) * ds), expected)

    def test_incoming_wave(self):
        # The integrand is no polynomial, so both sides take Gauss's rule of five points.
        amplitude, basis = self.values(self.space, complex), self.space.basis(FacetBasis)

        @LinearForm(dtype=complex)
        def expected(v, w):
            return np.conj(w.g) * np.exp(1j * self.K * w.x[0]) * (w.n[0] - 1) * v

        g, domain = self.forms.coefficient({self.space: amplitude}), self.space.mesh.domain
        x, n = ufl.SpatialCoordinate(domain), ufl.FacetNormal(domain)
        wave = ufl.conj(g) * ufl.exp(1j * self.k * x[0]) * (n[0] - 1)
        self.assert_assembles(
            Vector(self.forms, inner(wave, self.forms.v) * ds(degree=8)),
            expected.assemble(basis, g=basis.interpolate(amplitude)),
        )
