"""What assembling again costs. On one rank, since others would add their halos."""

import skfem
import ufl
from assembler import Assembler, Matrix, Vector
from meshes import Space, triangles
from skfem.helpers import dot, grad
from support import FormTest


class Reassembly(FormTest):
    def test_copies_only_the_new_coefficient_and_makes_nothing(self):
        mesh = triangles()
        space, linear = Space(mesh, skfem.ElementTriP1()), Space(mesh, skfem.ElementTriP1())
        forms, new, f = Assembler(space), self.values(space), self.values(space)
        u, v, c = forms.u, forms.v, forms.constant(0.7)
        k, source = forms.coefficient({linear: self.values(linear)}), forms.coefficient({space: f})
        # Poisson's forms from test_ffcx.py, whose kernels are compiled already.
        matrix = Matrix(forms, c * k * ufl.inner(ufl.grad(u), ufl.grad(v)) * ufl.dx).assemble()
        residual = (source * v - k * ufl.inner(ufl.grad(source), ufl.grad(v))) * ufl.dx
        vector = Vector(forms, residual).assemble()

        before = self.context.counters()
        (conductivity,), _ = forms.coefficients[k]
        conductivity.data = new
        matrix.assemble()
        vector.assemble()
        expected = {"bytes_to_device": self.copied(new.nbytes), "bytes_to_host": 0}
        expected |= {"device_allocations": 0, "kernel_builds": 0, "plan_builds": 0}
        after = self.context.counters()
        self.assertEqual({name: after[name] - before[name] for name in expected}, expected)

        basis = space.basis()
        form = skfem.BilinearForm(lambda u, v, w: w.k * dot(grad(u), grad(v)))
        stiffness = form.assemble(basis, k=basis.interpolate(new))
        mass = skfem.BilinearForm(lambda u, v, w: u * v).assemble(basis)
        self.assert_close(matrix.read(), 0.7 * stiffness)
        self.assert_close(vector.read(), (mass - stiffness) @ f)
