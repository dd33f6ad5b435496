"""The package's public names against packaging/python.txt, and that comparison itself."""

import pickle
import runpy
from pathlib import Path

import pytest

import mirrored
import mirrored.pairwise

names = runpy.run_path(str(Path(__file__).parents[2] / "scripts/names.py"))


def broken():
    return names["broken"]("python", set(names["python_names"]()))


def test_released_names_keep_their_parameters():
    assert broken() == []


def test_a_removal_or_a_change_is_found_and_an_addition_is_not(monkeypatch):
    def zero(self, rows=None):
        pass

    zero.__module__ = "mirrored"
    monkeypatch.setattr(mirrored.Dat, "zero", zero)
    monkeypatch.setattr(mirrored.Dat, "clear", zero, raising=False)
    monkeypatch.delattr(mirrored.Mat, "values")
    assert broken() == ["mirrored.Dat.zero(subset=None)", "mirrored.Mat.values"]


@pytest.mark.parametrize(
    ("before", "accepted", "refused"),
    [
        ("f(a, b=1)", ["f(a=0, b=1)", "f(a, b=1, c=2)", "f(a, b=1, *, c=2, **d)"], ["g(a, b=1)"]),
        ("f(a, b=1)", [], ["f(a)", "f(a, b)", "f(a, b=2)", "f(a, c=1)", "f(a, c=0, b=1)"]),
        ("f(a, b=1)", [], ["f(a, *, b=1)", "f(a, b=1, *, c)", "f(a, /, b=1)", "f"]),
        ("f(*, a=1)", ["f(a=1)", "f(b=0, *, c=0, a=1)"], ["f()", "f(*, a)", "f(b, *, a=1)"]),
        ("f(a, *b)", ["f(a, *b, c=1)"], ["f(a)", "f(a, c=1, *b)"]),
        ("f()", ["f(a=1)"], ["f(a)", "f"]),
    ],
)
def test_which_changes_of_a_signature_are_compatible(before, accepted, refused):
    assert [now for now in accepted + refused if names["accepts"](now, before)] == accepted


def test_pickles_name_no_private_module():
    for value in mirrored.BusyError("busy"), mirrored.pairwise.Gaussian(2), mirrored.asarray:
        assert b"mirrored._" not in pickle.dumps(value)
