"""Handles for the objects of meshes and loops."""

import contextlib
from collections.abc import Callable, Iterator
from typing import cast

from ._arrays import Array
from ._context import Context
from ._native import Handle, check, create, ffi, lib


def _maker(kind: str) -> Callable[..., Handle]:
    destroy = getattr(lib, f"mirrored_{kind.lower()}_destroy")
    return lambda make, *arguments: create("Mirrored" + kind, make, destroy, *arguments)


# Each calls make(*arguments, &handle), and owns the handle. No destroy is collective.
new_set, new_map, new_dat = _maker("Set"), _maker("Map"), _maker("Dat")
new_sparsity, new_matrix, new_loop = _maker("Sparsity"), _maker("Matrix"), _maker("Parloop")


class Fixed:
    """An attribute for the Array under an object. `x.array += 1` may store it again, but no other.

    Loops would go on using the first.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: object, owner: type | None = None) -> Array:
        return cast(Array, self if holder is None else vars(holder)[self._name])

    def __set__(self, holder: object, array: Array) -> None:
        if vars(holder).setdefault(self._name, array) is not array:
            raise AttributeError(
                f"the {self._name} of a {type(holder).__name__} cannot be replaced; "
                f"write to it, as in `.{self._name}[...] = values`"
            )


def reshaped(array: Handle, shape: tuple[int, ...] | None, context: Context) -> Array:
    """A view of all of a MirroredArray, which may belong to a Dat, a map or a matrix."""
    if shape is None:
        shape = tuple(lib.mirrored_array_shape(array)[0 : lib.mirrored_array_ndim(array)])
    view = ffi.new("MirroredArray **")
    check(lib.mirrored_array_reshape(array, len(shape), shape, view))
    return Array._adopt(view[0], context)


@contextlib.contextmanager
def ending(end: Callable[[Handle], int], handle: Handle) -> Iterator[None]:
    """Makes a collective call after the block, also if that raises, since other ranks make it.

    A generator that is closed inside the block makes none, since a finaliser may be closing it.
    """
    try:
        yield
    except GeneratorExit:
        raise
    except BaseException:
        end(handle)
        raise
    check(end(handle))
