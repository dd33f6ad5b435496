"""DLPack, with PyTorch on the CPU as the other library."""

import gc
import weakref

import numpy as np
import pytest
import torch
from numpy.testing import assert_array_equal

import mirrored

TYPES = [
    "int8",
    "uint8",
    "int16",
    "int32",
    "int64",
    "float32",
    "float64",
    "complex64",
    "complex128",
]
ONE_DEVICE = pytest.mark.parametrize("device", ["debug"])


@pytest.mark.parametrize("offer", [lambda t: t, torch.utils.dlpack.to_dlpack])
def test_each_sees_the_other_s_writes(copies, offer):
    t = torch.arange(10.0, dtype=torch.float64)
    a = mirrored.from_dlpack(offer(t[3:7]))
    assert_array_equal(a, [3, 4, 5, 6])
    a *= 2
    t += 1
    a *= 2
    assert t.tolist() == [1, 2, 3, 14, 18, 22, 26, 8, 9, 10]
    copies.expect(to_device=64, to_host=64)


@pytest.mark.parametrize("is_legacy", [False, True])
def test_a_tensor_of_a_view_is_current_and_its_writes_arrive(copies, is_legacy):
    a = mirrored.asarray(np.arange(6.0).reshape(3, 2))
    a *= 2
    export = a[1:].export(side="host")
    t = torch.from_dlpack(export.__dlpack__() if is_legacy else export)
    assert t.tolist() == [[4, 6], [8, 10]]
    copies.expect(to_device=48, to_host=32)
    row = t[0]
    del t
    row += 1
    with pytest.raises(mirrored.BusyError):
        a.sum()
    del row
    a *= 2
    copies.expect(to_device=32)
    assert_array_equal(a, [[0, 4], [10, 14], [16, 20]])


@ONE_DEVICE
def test_a_copy_for_pytorch_leaves_the_array_free(context):
    a = mirrored.asarray([1.0, 2.0])
    t = torch.from_dlpack(a, copy=True)
    t += 1
    a *= 2
    assert (t.tolist(), np.asarray(a).tolist()) == ([2, 3], [2, 4])


@ONE_DEVICE
@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3), (1, 3, 1, 2)])
def test_every_type_and_shape_goes_there_and_back(context, shape):
    for name in TYPES:
        t = torch.arange(int(np.prod(shape))).to(getattr(torch, name)).reshape(shape)
        a = mirrored.from_dlpack(t)
        assert (a.dtype, a.shape) == (name, shape)
        back = torch.from_dlpack(a)
        assert torch.equal(back, t)
        assert back.data_ptr() == t.data_ptr()


@ONE_DEVICE
def test_other_layouts_and_types_are_refused_or_copied(context):
    table = torch.arange(12.0).reshape(3, 4)
    for t in (table.T, table[:, ::2], table[0].expand(2, 4)):
        with pytest.raises(BufferError, match="stride"):
            mirrored.from_dlpack(t)
        assert_array_equal(mirrored.from_dlpack(t, copy=None), t.numpy())
        assert_array_equal(mirrored.asarray(t), t.numpy())
    for name in ("bool", "float16", "bfloat16"):
        with pytest.raises(BufferError, match=f"cannot hold {name}"):
            mirrored.from_dlpack(table.to(getattr(torch, name)))


@ONE_DEVICE
def test_memory_lasts_through_a_chain_of_libraries_and_no_longer(context):
    x = np.arange(3.0)
    alive = weakref.ref(x)
    t = torch.from_dlpack(mirrored.from_dlpack(torch.from_dlpack(x)))
    del x
    gc.collect()
    assert alive() is not None
    assert t.tolist() == [0, 1, 2]
    del t
    assert alive() is None
