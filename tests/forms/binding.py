"""As much of the C library as these tests call, through ctypes.

An int is passed as a size_t, a list as an array, and None as NULL. Anything else has its C type.
"""

import ctypes
import os
from ctypes import byref, c_char_p, c_double, c_int, c_int32, c_int64, c_size_t, c_uint64, c_void_p

import numpy as np

READ, WRITE, READ_WRITE, INC = map(c_int, range(4))
REGION_ALL = c_int(0)
LANGUAGES = {"c": c_int(0), "opencl": c_int(1), "cuda": c_int(2)}
TYPES = {
    np.dtype(name): c_int(number)
    for name, number in {"uint8": 1, "int32": 4, "int64": 6, "float64": 9, "complex128": 11}.items()
}
COUNTERS = {"to_device": 0, "to_host": 1, "allocations": 2, "builds": 4, "plans": 8}
PROPERTY_ONE_BUFFER = c_int(0)


class Scalar(ctypes.Structure):
    _fields_ = [
        ("kind", c_int32),
        ("real", c_double),
        ("imaginary", c_double),
        ("integer", c_int64),
        ("array", c_void_p),
    ]


class MirroredError(Exception):
    pass


# libmirrored-mpi brings libmirrored and MPI with it. Open MPI's plug-ins need its symbols.
library = ctypes.CDLL(os.environ["MIRRORED_MPI_LIBRARY"], mode=ctypes.RTLD_GLOBAL)


def to_c(value):
    if isinstance(value, (int, np.integer)):
        return c_size_t(value)
    if isinstance(value, str):
        return value.encode()
    if isinstance(value, np.ndarray):
        assert value.flags.c_contiguous
        return value.ctypes.data_as(c_void_p)
    if isinstance(value, (list, tuple)):
        items = [to_c(item) for item in value]
        return (type(items[0]) * len(items))(*items) if items else None
    return value


def ask(result_type, name, *arguments):
    """Calls mirrored_NAME, and returns its result."""
    function = library["mirrored_" + name]
    function.restype = result_type
    result = function(*map(to_c, arguments))
    return c_void_p(result) if result_type is c_void_p else result


def check(status):
    if status != 0:
        raise MirroredError(ask(c_char_p, "last_error").decode(errors="replace"))


def call(name, *arguments):
    check(ask(c_int, name, *arguments))


def scalar(value):
    if isinstance(value, (int, np.integer)):
        return ask(Scalar, "scalar_integer", c_int64(value))
    return ask(Scalar, "scalar_real", c_double(value))


def read(array):
    """A flat copy of the array."""
    number = ask(c_int, "array_type", array)
    dtype = next(dtype for dtype, known in TYPES.items() if known.value == number)
    values = np.empty(ask(c_size_t, "array_count", array), dtype)
    call("array_read", array, values.nbytes, values)
    return values


def owned(dat):
    return ask(c_void_p, "dat_owned", dat)


class World:
    """Open MPI's MPI_COMM_WORLD under mpiexec. Otherwise one rank, which does not start MPI."""

    def __init__(self):
        self.comm, self.rank, self.size = None, 0, 1
        if "OMPI_COMM_WORLD_SIZE" in os.environ:
            self.comm = byref(c_int.in_dll(library, "ompi_mpi_comm_world"))
            provided, rank, size = c_int(), c_int(), c_int()
            library.MPI_Init_thread(None, None, c_int(1), byref(provided))  # MPI_THREAD_FUNNELED
            library.MPI_Comm_rank(self.comm, byref(rank))
            library.MPI_Comm_size(self.comm, byref(size))
            self.rank, self.size = rank.value, size.value

    def finish(self):
        if self.comm:
            library.MPI_Finalize()


world = World()


class Context:
    """A context, and the objects to destroy with it."""

    def __init__(self, resource):
        self.objects = []
        self.handle = self.make("context_create", resource)

    def adopt(self, kind, handle):
        self.objects.append((kind, handle))
        return handle

    def make(self, name, *arguments):
        """Calls a function whose last parameter gets a new object."""
        handle = c_void_p()
        call(name, *arguments, byref(handle))
        return self.adopt(name.split("_")[0], handle)

    def array(self, values):
        values = np.asarray(values, order="C")
        description = TYPES[values.dtype], c_int(values.ndim), values.shape
        return self.make("array_create_from", self.handle, *description, values)

    def counters(self):
        return {
            name: ask(c_uint64, "context_counter", self.handle, c_int(number))
            for name, number in COUNTERS.items()
        }

    def has_one_buffer(self):
        return ask(c_uint64, "context_property", self.handle, PROPERTY_ONE_BUFFER) == 1

    def destroy(self):
        for kind, handle in reversed(self.objects):
            call(kind + "_destroy", handle)


def take_cuda_findings():
    """The faults and races that the CUDA double has seen, by the last control in its double.h."""
    controls = (c_void_p * 7).in_dll(ctypes.CDLL("libcuda.so.1"), "cuda_double")
    return ctypes.CFUNCTYPE(c_char_p)(controls[6])().decode()
