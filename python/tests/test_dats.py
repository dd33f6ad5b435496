"""Sets, maps, Dats and Globals: their values, what they copy, and what they refuse."""

import copy
import gc

import numpy as np
import pytest

import mirrored as mr
from mirrored import INC, READ, ComposedMap, Dat, Global, Map, MixedDat, PermutedMap, Set, Subset

on_debug = pytest.mark.parametrize("device", ["debug"])
VALUES = np.arange(1.0, 11).reshape(5, 2)


def on_device(dat):
    """Leaves twice its values on the device alone."""
    dat.axpy(1, dat.copy())
    return dat


def test_data_ro_fetches_once_and_leaves_the_device_current(copies):
    dat = on_device(Dat(Set(5) ** 2, VALUES))
    copies.expect(to_device=80)
    assert (dat.data_ro == 2 * VALUES).all() and dat.data_ro[4, 1] == 20
    copies.expect(to_host=80)
    on_device(dat)
    copies.expect()


def test_data_is_fetched_and_what_is_written_goes_back(copies):
    dat = on_device(Dat(Set(5) ** 2, VALUES))
    dat.data[dat.data_ro > 10] = -1
    dat.data += 1
    copies.expect(to_device=80, to_host=80)
    assert (on_device(dat).data_ro == 2 * np.where(VALUES > 5, 0, 2 * VALUES + 1)).all()
    copies.expect(to_device=80, to_host=80)


def test_assigning_and_zeroing_fetch_nothing(copies):
    dat = on_device(Dat(Set(5) ** 2, VALUES))
    copies.take()
    dat.data = [3, 4]
    assert (dat.data_ro == [3, 4]).all()
    dat.zero()
    assert not dat.data_ro.any()
    copies.expect()


@on_debug
def test_a_lent_array_holds_the_dat_until_its_last_view_goes(context):
    dat = Dat(Set(5) ** 2, VALUES, name="u")
    gc.disable()
    try:
        row = dat.data_ro[1]
        assert dat.copy().data_ro[0, 0] == 1
        with pytest.raises(mr.BusyError, match='"u"'):
            dat.zero()
        row = None
        row = dat.data[1]
        with pytest.raises(mr.BusyError, match='"u"'):
            dat.copy()
        row[0] = 7
        del row
        assert dat.copy().data_ro[1, 0] == 7
    finally:
        gc.enable()


@on_debug
def test_a_lent_array_is_read_only_and_outlives_its_dat(context):
    values = Dat(Set(5) ** 2, VALUES).data_ro
    gc.collect()
    assert (values == VALUES).all()
    with pytest.raises(ValueError, match="read-only"):
        values[0] = 0
    with pytest.raises(ValueError, match="WRITEABLE"):
        values.flags.writeable = True


@on_debug
def test_an_array_is_shared_and_numpys_is_copied(context):
    source = VALUES.copy()
    array, nodes = mr.asarray(source.ravel()), Set(5)
    shares, copied = Dat(nodes**2, array), Dat(nodes**2, source)
    shares.data[0, 1] = copied.data[0, 1] = 9
    assert np.asarray(array)[1] == 9 and source[0, 1] == 2
    for twin in Dat(shares), copy.copy(shares), copy.deepcopy(shares):
        twin.data[0, 1] += 1
        assert (twin.data_ro[0, 1], shares.data_ro[0, 1]) == (10, 9)


@on_debug
@pytest.mark.parametrize("size", [0, 3])
@pytest.mark.parametrize(("dim", "row"), [(1, ()), (2, (2,)), ((2, 3), (2, 3))])
def test_shapes_are_pyop2s(context, size, dim, row):
    nodes = Set(size, "nodes")
    for dat in Dat(nodes**dim), Dat(nodes**dim, np.zeros((size, *row))):
        assert dat.shape == dat.data.shape == dat.data_ro_with_halos.shape == (size, *row)
        assert dat.dataset == nodes**dim and dat.dtype == np.float64 and dat.halo_valid
        assert "nodes" in repr(dat)


def test_inner_brings_back_only_its_result(copies):
    nodes = Set(5)
    x, y = Dat(nodes**2, VALUES), Dat(nodes**2, VALUES[::-1])
    assert x.inner(y) == (VALUES * VALUES[::-1]).sum()
    copies.expect(to_device=160, to_host=8)


@on_debug
def test_inner_conjugates_the_other(context):
    nodes = Set(2)
    x, y = Dat(nodes, [1 + 2j, 3]), Dat(nodes, [2j, 1 - 1j])
    assert x.inner(y) == np.vdot(y.data_ro, x.data_ro) == 7 + 1j
    assert x.norm == pytest.approx(14**0.5)


@on_debug
@pytest.mark.parametrize("kind", ["Dat", "MixedDat", "Global"])
def test_arithmetic_stays_on_the_device(copies, kind):
    sets = Set(2), Set(3)

    def make(values):
        if kind == "MixedDat":
            return MixedDat([Dat(sets[0] ** 2, values[:2]), Dat(sets[1] ** 2, values[2:])])
        return Dat(nodes**2, values) if kind == "Dat" else Global((5, 2), values)

    def work(x, y):
        z = 1 + (3 - x) * y / (y + 2) - 6 / x + np.float64(2) * -y
        z += x
        z -= 1
        z *= y
        z /= 4
        return z

    nodes = Set(5)
    x, y = make(VALUES), make(VALUES[::-1])
    z = work(x, y)
    copies.expect(to_device=160)
    assert np.vstack(z.data_ro) == pytest.approx(work(VALUES, VALUES[::-1]))
    assert (np.vstack(x.data_ro) == VALUES).all()
    if kind != "Global":
        assert z.norm == pytest.approx(z.inner(z) ** 0.5)
        assert z.norm == pytest.approx(np.linalg.norm(np.vstack(z.data_ro)))


@on_debug
@pytest.mark.parametrize("dtype", [np.int16, np.complex64])
def test_zero_and_copy_on_a_subset(context, dtype):
    nodes = Set(5)
    x, y = Dat(nodes**2, VALUES, dtype), Dat(nodes**2, -VALUES, dtype)
    assert x.copy(y, nodes(1, 3)) is y
    y.zero(nodes([4]))
    assert (y.data_ro == VALUES * [[-1], [1], [-1], [1], [0]]).all()


@on_debug
def test_subsets_and_derived_maps(context):
    facets, cells, nodes = Set(2), Set(3), Set(4)
    inner = Subset(Subset(nodes, [3, 0, 3, 2]), [2, 1])
    assert (inner.size, inner.superset, list(inner.indices)) == (2, nodes, [2, 3])
    assert Subset(nodes, []).size == 0

    cell_nodes = Map(cells, nodes, 2, [0, 1, 1, 2, 2, 3], "cell_nodes")
    both = ComposedMap(PermutedMap(cell_nodes, [1, 0]), Map(facets, cells, 2, [[0, 1], [2, 1]]))
    assert (both.iterset, both.toset, both.arity) == (facets, nodes, 4)
    assert cell_nodes.values.dtype == np.int32 and cell_nodes.name == "cell_nodes"
    assert both.values.tolist() == [[1, 0, 2, 1], [3, 2, 2, 1]]
    with cell_nodes.array.read_write() as values:
        values[1, 0] = 3
    assert both.values.tolist() == [[1, 0, 2, 3], [3, 2, 2, 3]]


@on_debug
def test_a_map_value_beyond_32_bits_is_not_wrapped(context):
    nodes = Set(2)
    far = Map(nodes, nodes, 1, [0, 2**32 + 1])
    with pytest.raises(mr.ArgumentError, match="4294967297 at row 1"):
        mr.parloop(mr.Kernel("void f(double *x) {}", "f"), nodes, Dat(nodes)(INC, far))


REFUSALS = [
    (lambda s: Set(-1), ValueError, "size must be from 0"),
    (lambda s: Set(2**64 + 1), ValueError, "size must be from 0"),
    (lambda s: Set(2.0), TypeError, "size must be an integer, not float"),
    (lambda s: Set(2, "a\0b"), ValueError, "NUL character at position 1"),
    (lambda s: Set(2, owners=([0], [0])), ValueError, "needs a communicator"),
    (lambda s: Set(2, context="debug"), TypeError, "mirrored.Context"),
    (lambda s: s**0, ValueError, "dim must be from 1"),
    (lambda s: s ** (2**32, 2**32), ValueError, "number of components"),
    (lambda s: s(0) ** 2, TypeError, "holds no data"),
    (lambda s: s([True, False, True]), TypeError, "integers .* not bool"),
    (lambda s: s([0.5]), TypeError, "integers .* not float64"),
    (lambda s: s([[0, 1]]), ValueError, "one dimension"),
    (lambda s: s([3]), mr.ArgumentError, "3"),
    (lambda s: s(np.array([2**64 - 1], np.uint64)), OverflowError, "18446744073709551615"),
    (lambda s: mr.ExtrudedSet(s, 0), ValueError, "layers must be from 1"),
    (lambda s: mr.ExtrudedSet(s, [1, 2, 3]), ValueError, r"\(columns, 2\)"),
    (lambda s: mr.ExtrudedSet(s, [[0, 2], [1, 1], [0, 3]]), ValueError, "column 1 has no level"),
    (lambda s: mr.ExtrudedSet(s, [[0, 2]] * 3, True), ValueError, "periodic"),
    (lambda s: Map(s, s, 2, np.zeros((2, 3), int)), ValueError, r"\(3, 2\), not \(2, 3\)"),
    (lambda s: Map(s, s, 1, [0, 1, 2**70]), TypeError, "at most 64 bits"),
    (lambda s: Map(s, s, 1, mr.zeros(3)), mr.ArgumentError, "float64"),
    (lambda s: Map(s, 3, 1, [0, 1, 2]), TypeError, "toset must be of type Set"),
    (lambda s: Map(s, s, 1, [0, 1, 2], offset=[1]), ValueError, "ExtrudedSet"),
    (lambda s: Map(mr.ExtrudedSet(s, 2), s, 1, [0] * 3, offset=[1, 1]), ValueError, "not 2"),
    (lambda s: PermutedMap(Map(s, s, 1, [0, 1, 2]), [-1]), ValueError, "from 0 to 0, not -1"),
    (lambda s: ComposedMap(Map(s, s, 1, [0, 1, 2])), ValueError, "two or more"),
    (lambda s: Dat(s**2, np.zeros((2, 3))), ValueError, r"\(3, 2\), not \(2, 3\)"),
    (lambda s: Dat(s, np.array([1, 2, 300]), np.int8), OverflowError, "300, which int8"),
    (lambda s: Dat(s, [1, 2, 2.0**63], np.int64), OverflowError, "9223372036854775808"),
    (lambda s: Dat(s, [1, 2, 2.5], int), ValueError, "whole numbers"),
    (lambda s: Dat(s, [1, 2, 1j], float), TypeError, "complex128 to float64"),
    (lambda s: Dat(s, ["1", "2", "3"]), TypeError, "must be numbers"),
    (lambda s: Dat(s, dtype=np.float16), TypeError, "float16"),
    (lambda s: Dat(s, mr.zeros(3), np.float32), TypeError, "cannot share"),
    (lambda s: Dat(s)(0), TypeError, "access must be READ"),
    (lambda s: Dat(s)(READ, [0, 1, 2]), TypeError, "map must be of type Map"),
    (lambda s: Dat(s**2)(READ, component=-1), ValueError, "from 0 to 1, not -1"),
    (lambda s: Dat(s) + Dat(Set(3)), ValueError, "differ in their sets"),
    (lambda s: Dat(s) + np.ones(3), TypeError, "expected a Dat, not ndarray"),
    (lambda s: setattr(Dat(s), "data", [1, 2]), ValueError, "do not fit"),
    (lambda s: setattr(Dat(s, dtype=np.uint8), "data", -1), OverflowError, "-1, which uint8"),
    (lambda s: MixedDat([s, Dat(s, dtype=int)]), TypeError, "one dtype"),
    (lambda s: MixedDat([s, s])(READ, Map(s, s, 1, [0, 1, 2])), ValueError, "each of 2 parts"),
    (lambda s: Global(2, [1, 2, 3]), ValueError, r"\(2,\), not \(3,\)"),
    (lambda s: Global(1, 2**31, np.int32), OverflowError, "2147483648"),
]


@on_debug
@pytest.mark.parametrize(("make", "error", "message"), REFUSALS)
def test_bad_input_is_refused(context, make, error, message):
    with pytest.raises(error, match=message):
        make(Set(3))


@on_debug
def test_the_array_under_a_dat_or_a_global_cannot_be_replaced(context):
    for holder in Dat(Set(2), [1.0, 2]), Global(2, [1.0, 2]):
        holder.array += holder.array
        with pytest.raises(AttributeError, match="cannot be replaced"):
            holder.array = mr.zeros(2)
        assert holder.data_ro.tolist() == holder.array.tolist() == [2, 4]
