"""Fixtures for all the tests.

$TEST_DEVICES lists resource strings, between spaces. Without it, the tests run on host, debug and
OpenCL with separate memory, and on cuda if $TEST_CUDA_DOUBLE is the path of the driver's double.
"""

import ctypes
import os

import pytest

import mirrored

DEVICES = ["host", "debug", "opencl,zero_copy=off"]
if double := os.environ.get("TEST_CUDA_DOUBLE"):
    ctypes.CDLL(double)  # the library then finds it by its name, libcuda.so.1
    os.environ.setdefault("MIRRORED_CUBLAS", "/nonexistent")  # it cannot start without a GPU
    DEVICES.append("cuda")
DEVICES = os.environ.get("TEST_DEVICES", "").split() or DEVICES

collect_ignore = ["with_torch"]  # PyTorch has an environment of its own; name the folder to run it


def take_cuda_findings():
    """The faults and races that the double has seen, by the last control in its double.h."""
    controls = (ctypes.c_void_p * 7).in_dll(ctypes.CDLL(double), "cuda_double")
    return ctypes.CFUNCTYPE(ctypes.c_char_p)(controls[6])().decode()


class Copies:
    """Counts the bytes that cross between the sides of a context."""

    def __init__(self, context):
        self.context = context
        self.last = (0, 0)
        self.take()

    def take(self):
        """(to the device, to the host) since the last call."""
        counters = self.context.counters()
        before, self.last = self.last, (counters["bytes_to_device"], counters["bytes_to_host"])
        return self.last[0] - before[0], self.last[1] - before[1]

    def expect(self, to_device=0, to_host=0):
        """Asserts the bytes since the last call; none, where the sides are one buffer."""
        lib = mirrored._native.lib
        one = lib.mirrored_context_property(self.context._handle, lib.MIRRORED_PROPERTY_ONE_BUFFER)
        assert self.take() == ((0, 0) if one else (to_device, to_host))


@pytest.fixture(scope="session")
def contexts():
    """One context for each resource string, so that the tests share its kernels."""
    return {}


@pytest.fixture(params=DEVICES)
def device(request):
    """Each resource string in turn. Parametrize "device" to choose others."""
    return request.param


@pytest.fixture
def context(device, contexts):
    """The context of each device in turn, which is the default meanwhile."""
    if device not in contexts:
        contexts[device] = mirrored.Context(device)
    mirrored.set_default_context(contexts[device])
    yield contexts[device]
    mirrored.set_default_context(None)
    if double and device.startswith("cuda"):
        contexts[device].synchronize()
        assert take_cuda_findings() == ""


@pytest.fixture
def copies(context):
    return Copies(context)
