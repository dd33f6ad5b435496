"""examples/poisson.py, and the bridge from UFL that it uses. tests/forms has many more forms."""

import runpy
import sys
from pathlib import Path

import basix.ufl
import pytest
import ufl
from ffcx.compiler import compile_ufl_objects

import mirrored as mr
from mirrored._native import lib

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/poisson.py"
GENERATED = {}


def solve(monkeypatch, n):
    """Runs the example, with FFCx's work done once for all the runs."""

    def generate_once(forms, options):
        key = forms[0].signature()
        if key not in GENERATED:
            GENERATED[key] = compile_ufl_objects(forms, options)
        return GENERATED[key]

    monkeypatch.setattr("ffcx.compiler.compile_ufl_objects", generate_once)
    monkeypatch.setattr(sys, "argv", [str(EXAMPLE), str(n)])
    return runpy.run_path(str(EXAMPLE))


def test_the_example_is_short():
    assert len(EXAMPLE.read_text().splitlines()) < 60


@pytest.mark.parametrize("device", ["debug"])
def test_the_example_converges_at_second_order(context, monkeypatch):
    nodal, integrated = [], []
    for n in 8, 16:
        found = solve(monkeypatch, n)
        x, y = found["i"] / n, found["j"] / n
        nodal.append(abs(found["u_h"].data_ro - 16 * x * (1 - x) * y * (1 - y)).max())
        integrated.append(found["error"].data_ro[0] ** 0.5)
    for coarse, fine in nodal, integrated:
        assert 3.8 < coarse / fine < 4.1 and fine < 0.007


def test_the_example_uploads_its_mesh_and_fetches_only_scalars(context, copies, monkeypatch):
    found = solve(monkeypatch, 4)
    nodes, cells, entries = 25, 32, 25 + 2 * 56
    mesh = 8 * 3 * nodes + 4 * 3 * cells
    matrix = 4 * (nodes + 1 + entries) + 4 * 9 * cells + nodes  # its structure, places and mask
    to_device, to_host = copies.take()
    if lib.mirrored_context_property(context._handle, lib.MIRRORED_PROPERTY_ONE_BUFFER):
        assert (to_device, to_host) == (0, 0)
    else:
        assert to_host == 8 * (1 + 2 * found["steps"] + 1)
        assert mesh + matrix <= to_device < 1.25 * (mesh + matrix)  # the rest is plans

    x, y = found["i"] / 4, found["j"] / 4
    assert abs(found["u_h"].data_ro - 16 * x * (1 - x) * y * (1 - y)).max() < 0.05


@pytest.fixture(scope="module")
def facet_kernels():
    mesh = ufl.Mesh(basix.ufl.element("P", "interval", 1, shape=(1,)))
    space = ufl.FunctionSpace(mesh, basix.ufl.element("P", "interval", 1))
    gone, f, c = ufl.Coefficient(space), ufl.Coefficient(space), ufl.Constant(mesh)
    energy = c * f * gone * (ufl.ds(3) + ufl.dx) + f("+") * gone("+") * ufl.dS
    return mr.compile_form(ufl.derivative(energy, gone)), f, c


def test_a_form_gives_a_kernel_for_each_integral(facet_kernels):
    kernels, f, c = facet_kernels
    found = [(kernel.integral_type, kernel.subdomain) for kernel in kernels]
    assert found == [("cell", None), ("exterior_facet", 3), ("interior_facet", None)]
    assert (kernels[0].coefficients, kernels[0].constants) == ((f,), (c,))


def test_missing_arguments_of_a_form_are_named(facet_kernels):
    (cell, exterior, interior), f, c = facet_kernels
    some = mr.Index.ELEMENT
    with pytest.raises(ValueError, match=f"uses {c}"):
        cell.arguments(some, some, {f: some})
    with pytest.raises(ValueError, match="coordinates"):
        cell.arguments(some, None, {f: some, c: some})
    with pytest.raises(ValueError, match="needs `entities`"):
        exterior.arguments(some, some, {f: some, c: some})
    with pytest.raises(ValueError, match="needs `permutations`"):
        interior.arguments(some, some, {f: some, c: some}, entities=some)
    with pytest.raises(TypeError, match="UFL form"):
        mr.compile_form(f * c)
