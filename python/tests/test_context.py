"""Contexts, their regions, and errors."""

import copy
import pickle

import numpy as np
import pytest

import mirrored
from mirrored._native import check, ffi, lib


def test_the_default_comes_from_the_environment_until_it_is_set(monkeypatch):
    monkeypatch.setenv("MIRRORED_DEVICE", "debug")
    mirrored.set_default_context(None)
    a = mirrored.zeros(1)
    assert a.context is mirrored.default_context() and a.context.resource == "debug"
    mirrored.set_default_context(mirrored.Context("host"))
    assert mirrored.zeros(1).context.resource == "host" and a.copy().context is a.context
    mirrored.set_default_context(None)


def test_offloading_nests_and_survives_exceptions(context):
    with mirrored.offloading(False):
        with pytest.raises(KeyError), mirrored.offloading():
            assert context.is_offloading
            raise KeyError
        assert not context.is_offloading
    assert context.is_offloading


def test_offloading_blocks_may_end_in_any_order():
    context = mirrored.Context("debug")
    first, second = (mirrored.offloading(False, context=context) for _ in range(2))
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert not context.is_offloading
    second.__exit__(None, None, None)
    assert context.is_offloading


@pytest.mark.parametrize("device", ["debug"])
def test_a_forbidden_copy_raises_and_changes_nothing(copies):
    a = mirrored.asarray([1.0, 2.0], name="speed")
    with pytest.raises(mirrored.ForbiddenError, match="speed"), mirrored.forbid_copies():
        a += a
    copies.expect()
    a += a
    with mirrored.forbid_copies():
        assert a.sum() == 6
    a.context.synchronize()
    assert list(a) == [2, 4]


def test_errors_have_the_librarys_message():
    with pytest.raises(mirrored.Error, match="abacus"):
        mirrored.Context("abacus")
    with pytest.raises(mirrored.ArgumentError, match="colour"):
        mirrored.Context("host,colour=red")
    with pytest.raises(ValueError, match="zero byte"):
        mirrored.Context("host\0,memory=1")
    small = mirrored.Context("debug,memory=64K")
    with pytest.raises(MemoryError, match="big") as caught:
        mirrored.asarray(np.ones(2**16), context=small, name="big").prefetch("device")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_each_status_has_its_own_exception():
    kinds = set()
    statuses = set(ffi.typeof("MirroredStatus").elements) - {lib.MIRRORED_OK}
    for status in statuses:
        with pytest.raises(mirrored.Error) as caught:
            check(status)
        kinds.add(caught.type)
    assert len(kinds - {mirrored.Error}) == len(statuses)


def test_a_context_is_shared_and_not_pickled(context):
    assert copy.copy(context) is copy.deepcopy(context) is context
    assert context.device_name and context.resource in repr(context)
    with pytest.raises(TypeError, match="each process"):
        pickle.dumps(context)
