"""parloop and Parloop. Few kernels run on every device, since each costs a compilation there."""

import gc
import weakref

import numpy as np
import pytest

import mirrored as mr
from mirrored import INC, MAX, READ, WRITE, Dat, Global, Index, Kernel, Map, Parloop, Set, parloop

on_debug = pytest.mark.parametrize("device", ["debug"])
ENDS = np.array([[0, 1], [1, 2], [2, 3], [3, 1]])
X = np.array([1.0, 2, 4, 8])
FLUX = """
void flux(double y[2], const double x[2], double *total, const void *unused) {
  y[0] += SIGN * rate * (x[1] - x[0]);
  y[1] += x[0];
  *total += x[1];
}"""


def flux(x, rate):
    y = np.bincount(ENDS[:, 0], -rate * np.diff(x[ENDS])[:, 0], 4)
    return y + np.bincount(ENDS[:, 1], x[ENDS[:, 0]], 4)


class Graph:
    def __init__(self):
        self.nodes, self.edges = Set(4), Set(4)
        self.ends = Map(self.edges, self.nodes, 2, ENDS)

    def loop(self, run, y, x, total, rate):
        kernel = Kernel(FLUX, "flux", defines={"SIGN": -1})
        arguments = y(INC, self.ends), x(READ, self.ends), total(INC), None
        return run(kernel, self.edges, *arguments, constants={"rate": rate})

    def data(self, x=X, rate=3.0):
        return Dat(self.nodes), Dat(self.nodes, x), Global(1), Global((), rate)


def work_done(context):
    counters = context.counters()
    return counters["kernel_builds"], counters["plan_builds"]


@pytest.mark.parametrize("device", ["opencl,zero_copy=off,strategy=colours"])
def test_colours(context, copies):
    test_parloop_again_makes_nothing_and_copies_only_the_new_data(context, copies)


def test_parloop_again_makes_nothing_and_copies_only_the_new_data(context, copies):
    graph = Graph()
    graph.loop(parloop, *graph.data())
    before = work_done(context)
    copies.take()

    y, x, total, rate = graph.data(X[::-1], 5.0)
    graph.loop(mr.par_loop, y, x, total, rate)
    copies.expect(to_device=40)
    graph.loop(parloop, y, x, total, rate)
    copies.expect()
    assert work_done(context) == before and len(graph.edges._loops) == 1
    assert (y.data_ro == 2 * flux(X[::-1], 5)).all()
    assert total.data_ro[0] == 2 * X[::-1][ENDS[:, 1]].sum()
    copies.expect(to_host=40)


def test_a_prepared_loop_runs_again_and_is_rebound(context, copies):
    graph = Graph()
    y, x, total, rate = graph.data()
    loop = graph.loop(Parloop, y, x, total, rate)
    loop()
    before = work_done(context)
    copies.take()

    x.zero()
    loop.bind(0, x)
    loop.bind(1, y)
    loop.bind("rate", Global((), 2.0))
    loop.compute()
    copies.expect(to_device=8)
    assert work_done(context) == before
    assert (x.data_ro == flux(flux(X, 3), 2)).all()


@on_debug
def test_the_host_runs_it_while_offloading_is_off(copies):
    graph = Graph()
    data = graph.data()
    with mr.offloading(False):
        graph.loop(parloop, *data)
    assert (data[0].data_ro == flux(X, 3)).all()
    copies.expect()


@on_debug
@pytest.mark.parametrize("fails", [False, True])
def test_parloop_keeps_no_data_alive(context, fails):
    def used():
        counters = context.counters()
        return counters["device_bytes_used"], counters["host_bytes_used"]

    gc.collect()
    gc.disable()
    try:
        empty, graph = used(), Graph()
        graph.loop(parloop, *graph.data())
        mesh_only = used()
        y, x, total, rate = graph.data()
        try:
            graph.loop(parloop, x if fails else y, x, total, rate)
            assert not fails and used() > mesh_only
        except mr.ArgumentError:
            assert fails
        gone = weakref.ref(x)
        del y, x, total, rate
        assert gone() is None and used() == mesh_only

        del graph.ends
        assert used() == empty and not graph.edges._loops
    finally:
        gc.enable()


@on_debug
def test_other_definitions_make_another_loop(context):
    nodes = Set(2)
    y = Dat(nodes)
    for value in np.float32(0.5), -np.inf:
        kernel = Kernel("void f(double *y) { *y = VALUE; }", "f", defines={"VALUE": value})
        parloop(kernel, nodes, y(WRITE))
        assert (y.data_ro == value).all()


@on_debug
def test_flags_reach_their_own_compiler(context):
    nodes = Set(2)
    y = Dat(nodes)
    flags = {"c": "-DVALUE=2", "cuda": "-DVALUE=3"}
    loop = Parloop(Kernel("void f(double *y) { *y = VALUE; }", "f", flags=flags), nodes, y(WRITE))
    loop()
    assert (y.data_ro == 2).all() and "*y = VALUE" in loop.program


@on_debug
def test_mixed_dats_components_and_negative_values(context):
    cells, fine, coarse = Set(2), Set(3), Set(2)
    path = mr.MixedMap(
        [
            Map(cells, fine, 2, [[0, 1], [1, 2]]),
            Map(cells, coarse, 1, [1, -1], allow_negative=True),
        ]
    )
    result, weights = mr.MixedDat([fine**2, coarse]), Dat(cells**2, [[0.0, 1], [0, 10]])
    source = """void f(double r[5], double w, const double c[2]) {
      for (int i = 0; i < 5; i++) r[i] = w * (c[0] * i + c[1]);
    }"""
    arguments = result(INC, path), weights(READ, component=1)
    loop = Parloop(Kernel(source, "f"), cells, *arguments, [Global(1, c)(READ) for c in (2.0, 1.0)])
    other = mr.MixedDat(result)
    with pytest.raises(mr.ArgumentError, match="another set"):
        loop.bind(0, [other[0], Dat(fine)])
    loop()
    assert [part.tolist() for part in result.data_ro] == [[[1, 3], [15, 37], [50, 70]], [0, 9]]
    loop.bind(0, other)
    loop.bind(2, [Global(1, 0.0), Global(1, 1.0)])
    loop()
    assert [part.tolist() for part in other.data_ro] == [[[1, 1], [11, 11], [10, 10]], [0, 1]]


@on_debug
def test_a_maximum_and_its_element_over_a_subset(context):
    nodes = Set(4)
    top, place = Global(1, -np.inf), Global(1, -1)
    source = "void f(double x, int64_t i, double *top, int64_t *at) { *top = x, *at = i; }"
    arguments = Dat(nodes, X)(READ), Index.ELEMENT(np.int64), top(MAX, places=place)
    parloop(Kernel(source, "f"), nodes(0, 2), *arguments)
    assert (top.data_ro[0], place.data_ro[0]) == (4, 2)


@on_debug
@pytest.mark.parametrize(
    ("layers", "region", "expected"),
    [
        (4, None, [1, 2, 3, 0, 1, 2, 3, 0]),
        (4, mr.ON_TOP, [0, 0, 3, 0, 0, 0, 3, 0]),
        (4, mr.ON_BOTTOM, [1, 0, 0, 0, 1, 0, 0, 0]),
        (4, mr.ON_INTERIOR_FACETS, [1, 2, 0, 0, 1, 2, 0, 0]),
        ([[1, 4], [0, 2]], mr.ALL, [2, 3, 0, 0, 1, 0, 0, 0]),
    ],
)
def test_layers_count_levels_as_in_pyop2(context, layers, region, expected):
    cells, nodes = mr.ExtrudedSet(Set(2), layers), Set(8)
    below, y = Map(cells, nodes, 1, [0, 4], offset=[1]), Dat(nodes)
    kernel = Kernel("void f(double *y, int layer) { y[0] += layer + 1; }", "f")
    parloop(kernel, cells, y(INC, below), iteration_region=region, pass_layer_arg=True)
    assert y.data_ro.tolist() == expected


@on_debug
def test_periodic_columns_wrap(context):
    cells, nodes = mr.ExtrudedSet(Set(1), 4, extruded_periodic=True), Set(3)
    above, y = Map(cells, nodes, 1, [1], offset=[1], offset_quotient=[1]), Dat(nodes)
    kernel = Kernel("void f(double *y, int layer) { y[0] += layer + 1; }", "f")
    parloop(kernel, cells, y(INC, above), Index.LAYER)
    assert y.data_ro.tolist() == [3, 1, 2]


@on_debug
def test_loopy_kernels_of_any_target(context):
    import loopy

    loopy.set_caching_enabled(False)
    arguments = [loopy.GlobalArg("y, x", np.float64, shape=(2,))]
    parts = "{[i]: 0 <= i < 2}", "y[i] = 2 * x[1 - i]", arguments
    settings = {"name": "swap", "lang_version": (2018, 2)}
    unit = loopy.make_kernel(*parts, target=loopy.CTarget(), **settings)
    kernel = Kernel(unit)
    assert Kernel(unit["swap"], "swap") == kernel
    assert Kernel(loopy.make_kernel(*parts, target=loopy.OpenCLTarget(), **settings)) == kernel
    assert Kernel(loopy.make_function(*parts, target=loopy.CTarget(), **settings)) == kernel
    with pytest.raises(ValueError, match=r"\['swap'\], not 'other'"):
        Kernel(unit, "other")

    nodes = Set(2)
    y = Dat(nodes**2)
    parloop(kernel, nodes, y(WRITE), Dat(nodes**2, X)(READ))
    assert y.data_ro.tolist() == [[4, 2], [16, 8]]


F = "void f(double *y) {}"
REFUSALS = [
    (lambda s, y: Kernel(F + "\0", "f"), ValueError, "the code has a NUL"),
    (lambda s, y: Kernel(F.encode(), "f"), TypeError, "C text or a loopy kernel, not bytes"),
    (lambda s, y: Kernel(F), TypeError, "kernel's name"),
    (lambda s, y: Kernel(F, "f()"), ValueError, "C identifier"),
    (lambda s, y: Kernel(F, "f", defines={"A": None}), TypeError, "macro A"),
    (lambda s, y: Kernel(F, "f", flags="-O2"), TypeError, "flags must be a dict"),
    (lambda s, y: Kernel(F, "f", flags={"hip": ""}), ValueError, "not for 'hip'"),
    (lambda s, y: parloop(F, s), TypeError, "must be of type Kernel, not str"),
    (lambda s, y: parloop(Kernel(F, "f"), s**1), TypeError, "must be of type Set"),
    (lambda s, y: parloop(Kernel(F, "f"), s, y), TypeError, r"argument 0 .* dat\(READ, map\)"),
    (lambda s, y: parloop(Kernel(F, "f"), Set(3), y(READ)), mr.ArgumentError, "another set"),
    (lambda s, y: parloop(Kernel(F, "f"), s, Global(1)(WRITE)), mr.ArgumentError, "WRITE"),
    (lambda s, y: parloop(Kernel(F, "f"), s, Index.LAYER), mr.ArgumentError, "extruded"),
    (lambda s, y: parloop(Kernel(F, "f"), s, constants={"c": 1}), TypeError, "constant c"),
    (lambda s, y: parloop(Kernel(F, "f"), s, iteration_region=1), TypeError, "IterationRegion"),
    (lambda s, y: parloop(Kernel(F[:-1] + "z;}", "f"), s, y(READ)), mr.CompileError, "of f:1"),
    (lambda s, y: Parloop(Kernel(F, "f"), s, y(READ)).bind(1, y), ValueError, "no argument 1"),
    (lambda s, y: Parloop(Kernel(F, "f"), s, y(READ)).bind(0, s), TypeError, "not Set"),
    (lambda s, y: Parloop(Kernel(F, "f"), s, y(READ)).bind(0, []), ValueError, "1 parts, not 0"),
    (lambda s, y: Parloop(Kernel(F, "f"), s, y(READ)).bind(0, Global(1)), ValueError, "as a Dat"),
    (lambda s, y: Parloop(Kernel(F, "f"), s, y(READ)).mask(0, []), TypeError, "not a Mat"),
]


@on_debug
@pytest.mark.parametrize(("make", "error", "message"), REFUSALS)
def test_bad_input_is_refused(context, make, error, message):
    nodes = Set(3)
    with pytest.raises(error, match=message):
        make(nodes, Dat(nodes))
