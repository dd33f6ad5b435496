"""Other libraries' arrays as ours, by DLPack or by the CUDA Array Interface."""

import operator
from typing import Any

import numpy as np

from . import _capsules
from ._context import Context
from ._errors import ArgumentError
from ._native import Handle, check, ffi, lib

Device = tuple[int, int]

CPU: Device = (1, 0)
CUDA, CUDA_PINNED, OPENCL, ROCM_PINNED, CUDA_MANAGED = 2, 3, 4, 11, 13
LEGACY_STREAM, PER_THREAD_STREAM = 1, 2
VERSION = (1, 0)

_HOST_TYPES = (CPU[0], CUDA_PINNED, ROCM_PINNED)
_TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
_FLAGS = {False: 0, None: lib.MIRRORED_DLPACK_MAY_COPY, True: lib.MIRRORED_DLPACK_COPY}


class ExchangeError(ArgumentError, BufferError):
    """An array that cannot be exchanged as asked. The array API names both built-in errors."""


def device_of(context: Context, side: int) -> Device:
    """DLPack's type and number for a side of the context."""
    found = ffi.new("int32_t[2]")
    check(lib.mirrored_context_dlpack_device(context._handle, side, found, found + 1))
    return found[0], found[1]


def check_copy(copy: object) -> bool | None:
    """The `copy` argument of the array API."""
    if copy is not None and not isinstance(copy, bool | np.bool_):
        raise TypeError(f"copy must be True, False or None, not {copy!r}")
    return None if copy is None else bool(copy)


def consume(capsule: object, context: Context, copy: bool | None, stream: int = 0) -> Handle:
    """A new MirroredArray * for a capsule, which is still unused if this fails."""
    made = ffi.new("MirroredArray **")
    address, is_versioned = _capsules.take(capsule)
    call = lib.mirrored_array_from_dlpack if is_versioned else lib.mirrored_array_from_dlpack_legacy
    tensor, queue = ffi.cast("void *", address), ffi.cast("void *", stream)
    if status := call(context._handle, tensor, _FLAGS[copy], queue, made):
        _capsules.give_back(capsule)
    try:
        check(status)
    except ArgumentError as error:
        message = str(error).replace("allow a copy", "copy=None or copy=True allows a copy")
        raise ExchangeError(message) from None
    return made[0]


def capsule_for(
    owner: object,
    device: Device,
    data: tuple[int, int],
    dtype: np.dtype[Any],
    shape: tuple[int, ...],
    strides: tuple[int, ...] | None,
    is_read_only: bool = False,
) -> object:
    """A capsule that keeps owner alive. data is a buffer and an offset; strides are in bytes."""
    if dtype.kind not in _TYPE_CODES or not dtype.isnative or dtype.itemsize > 16:
        raise ExchangeError(f"an Array cannot hold {dtype}")
    shape = tuple(operator.index(extent) for extent in shape)
    if strides is not None:
        steps = [operator.index(stride) for stride in strides]
        if len(steps) != len(shape):
            raise ExchangeError(f"the strides {strides} do not fit the shape {shape}")
        if any(step % dtype.itemsize and n > 1 for step, n in zip(steps, shape, strict=True)):
            raise ExchangeError(f"the strides {strides} are not whole elements of {dtype}")
        strides = tuple(step // dtype.itemsize for step in steps)
    element = _TYPE_CODES[dtype.kind], 8 * dtype.itemsize
    return _capsules.describe(*data, device, element, shape, strides, is_read_only, owner)


def _from_interface(x: object, interface: Any, context: Context, copy: bool | None) -> Handle:
    if interface.get("version", 0) > 3:
        raise ExchangeError(f"__cuda_array_interface__ is of version {interface['version']}, not 3")
    if interface.get("mask") is not None:
        raise ExchangeError("__cuda_array_interface__ has a mask, and an Array has none")
    stream = interface.get("stream")
    if stream is not None and operator.index(stream) < LEGACY_STREAM:
        raise ExchangeError(f"__cuda_array_interface__ may not have the stream {stream}")
    ours = device_of(context, lib.MIRRORED_DEVICE)
    if ours[0] != CUDA:
        raise ExchangeError(
            f"the array is on a CUDA device, but the context is on {context.resource}"
        )
    address, is_read_only = interface["data"]
    layout = np.dtype(interface["typestr"]), interface["shape"], interface.get("strides")
    capsule = capsule_for(x, ours, (operator.index(address or 0), 0), *layout, is_read_only)
    # The interface has x keep its stream alive.
    return consume(capsule, context, copy, stream or LEGACY_STREAM)


def _from_protocol(x: Any, context: Context, copy: bool | None) -> Handle:
    kind, number = (int(part) for part in x.__dlpack_device__())
    ours = device_of(context, lib.MIRRORED_DEVICE)
    is_cuda = kind in (CUDA, CUDA_MANAGED)
    is_in_reach = (
        kind in _HOST_TYPES
        or (kind, number) == ours
        or (kind, ours[0]) in ((CUDA_MANAGED, CUDA), (OPENCL, OPENCL))
    )
    if not is_in_reach:
        refusal = (
            f"the array is on {f'cuda:{number}' if is_cuda else f'a device of type {kind}'}, but "
            f"the context is on {context.resource}"
        )
        if copy is False:
            raise ExchangeError(f"{refusal}; copy=None or copy=True allows a copy")
        try:
            capsule = x.__dlpack__(max_version=VERSION, dl_device=CPU, copy=True)
        except TypeError as error:
            raise ExchangeError(f"{refusal}, and it cannot copy itself to the host") from error
        return consume(capsule, context, None)

    # Later work on the producer's side is most often on the legacy stream, and is then in order.
    stream = LEGACY_STREAM if is_cuda else None
    try:
        capsule = x.__dlpack__(stream=stream, max_version=VERSION, copy=copy and None)
    except TypeError:  # a producer from before DLPack 1.0
        capsule = x.__dlpack__(stream=stream)
    return consume(capsule, context, copy, stream or 0)


def handle_for(x: object, context: Context, copy: bool | None) -> Handle:
    """A new MirroredArray * for an object with either protocol, or for a capsule."""
    if hasattr(x, "__dlpack__"):
        return _from_protocol(x, context, copy)
    if (interface := getattr(x, "__cuda_array_interface__", None)) is not None:
        return _from_interface(x, interface, context, copy)
    return consume(x, context, copy)


def is_beyond_numpy(x: Any) -> bool:
    """Whether x has one of the protocols, and NumPy could not read it as it reads other objects."""
    if hasattr(x, "__dlpack__"):
        return not hasattr(x, "__array__") or x.__dlpack_device__()[0] not in _HOST_TYPES
    return hasattr(x, "__cuda_array_interface__")
