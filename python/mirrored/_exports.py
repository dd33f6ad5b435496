"""An Array as other libraries take it, by DLPack or by the CUDA Array Interface."""

from __future__ import annotations

import operator
from typing import Any

from . import _capsules
from ._access import READ, RW, Access
from ._base import ArrayBase
from ._errors import ArgumentError
from ._imports import (
    CPU,
    CUDA,
    LEGACY_STREAM,
    OPENCL,
    PER_THREAD_STREAM,
    VERSION,
    Device,
    ExchangeError,
    check_copy,
    consume,
    device_of,
)
from ._native import check, ffi, lib


def _capsule(
    array: ArrayBase,
    side: int,
    access: Access,
    stream: int = 0,
    *,
    is_versioned: bool = True,
    is_copied: bool = False,
) -> object:
    call = lib.mirrored_array_to_dlpack if is_versioned else lib.mirrored_array_to_dlpack_legacy
    made = ffi.new("uintptr_t *")
    check(call(array._handle, side, access, ffi.cast("void *", stream), ffi.cast("void *", made)))
    # The handle may borrow memory, and could not give that back while the pointer is held.
    return _capsules.wrap(made[0], is_versioned, is_copied, array._handle)


def _cuda_stream(stream: Any) -> int:
    """What the library takes for the array API's stream. Older PyTorch says 0 for its default."""
    number = LEGACY_STREAM if stream is None else operator.index(stream)
    if not -1 <= number < 2**64:
        raise ExchangeError(f"{number} is no CUDA stream")
    return 0 if number == -1 else number or LEGACY_STREAM


def _require_cuda(array: ArrayBase, side: int | None) -> None:
    if side == lib.MIRRORED_HOST or device_of(array.context, lib.MIRRORED_DEVICE)[0] != CUDA:
        raise AttributeError("only memory on a CUDA device has __cuda_array_interface__")


def _interface(array: ArrayBase, capsule: object, access: Access) -> dict[str, Any]:
    stream = ffi.new("void **")
    check(lib.mirrored_context_native(array.context._handle, lib.MIRRORED_NATIVE_QUEUE, stream))
    return {
        "version": 3,
        "shape": array.shape,
        "typestr": array.dtype.str,
        "strides": None,
        "data": (_capsules.data_of(capsule), access == READ),
        "stream": int(ffi.cast("uintptr_t", stream[0])),
    }


def _widest_access(array: ArrayBase) -> Access:
    return READ if lib.mirrored_array_is_read_only(array._handle) else RW


def exposed_interface(array: ArrayBase) -> dict[str, Any]:
    """An Array's own __cuda_array_interface__.

    A consumer keeps the Array, and never says when it has finished. A pointer for so long would
    make the Array useless, so the device side is exposed instead.
    """
    _require_cuda(array, None)
    try:
        check(lib.mirrored_array_share_device(array._handle, ffi.cast("void *", LEGACY_STREAM)))
    except ArgumentError as error:
        raise AttributeError(f"no __cuda_array_interface__ for {error}") from None
    access = _widest_access(array)
    return _interface(array, _capsule(array, lib.MIRRORED_DEVICE, access), access)


class Export:
    """A side of an Array, with an access mode, to hand to another library. See `Array.export`."""

    __slots__ = ("_access", "_array", "_held", "_side")

    def __init__(self, array: ArrayBase, side: int | None, access: Access | None) -> None:
        self._array = array
        self._side = side
        self._access = _widest_access(array) if access is None else Access(access)
        self._held: object = None

    def _choose_side(self, wanted: Device | None) -> int:
        """Unless one is asked for, only a CUDA device is offered: few libraries know OpenCL's."""
        context = self._array.context
        sides = [lib.MIRRORED_HOST, lib.MIRRORED_DEVICE] if self._side is None else [self._side]
        if wanted is None:
            return int(sides[-1 if device_of(context, lib.MIRRORED_ACTIVE)[0] == CUDA else 0])
        devices = [device_of(context, side) for side in sides]
        if wanted not in devices:
            raise ExchangeError(f"dl_device is {wanted}, but the array is on {set(devices)}")
        return int(sides[devices.index(wanted)])

    def __dlpack_device__(self) -> Device:
        return device_of(self._array.context, self._choose_side(None))

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[Any, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        array, access, context = self._array, self._access, self._array.context
        is_copied = bool(check_copy(copy))
        is_versioned = max_version is not None and max_version[0] >= VERSION[0]
        wanted = None if dl_device is None else (int(dl_device[0]), int(dl_device[1]))
        side = self._choose_side(wanted)
        device = device_of(context, side)
        # PyTorch gives its stream even when it asks a CUDA array for the host.
        if stream is not None and CUDA not in (device[0], self.__dlpack_device__()[0]):
            raise ExchangeError(f"only CUDA has streams, so stream must be None, not {stream!r}")
        queue = _cuda_stream(stream) if device[0] == CUDA else 0
        if is_copied:
            handle = consume(_capsule(array, side, READ), context, copy=True)
            array, access = array._adopt(handle, context), RW
            side = lib.MIRRORED_HOST if device == CPU else side
        elif access == READ and not is_versioned:
            raise ExchangeError(
                "the consumer takes only DLPack before 1.0, which cannot mark an array as "
                "read-only; export a writable one, or a copy"
            )
        made = _capsule(array, side, access, queue, is_versioned=is_versioned, is_copied=is_copied)
        if device[0] == OPENCL:  # the protocol cannot name a queue
            context.synchronize()
        return made

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        _require_cuda(self._array, self._side)
        if self._held is None:
            # With any stream but the legacy one, the tensor's end waits for all of them.
            self._held = _capsule(self._array, lib.MIRRORED_DEVICE, self._access, PER_THREAD_STREAM)
        return _interface(self._array, self._held, self._access)

    def __repr__(self) -> str:
        return f"<{self._access.name} export of {self._array!r}>"
