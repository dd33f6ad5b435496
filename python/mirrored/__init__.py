"""Arrays that live on a host and a device at once, and parallel loops over them."""

from . import _native
from ._paths import get_include, get_library
from .access import INC, MAX, MIN, READ, RW, WRITE, Access
from .arguments import Argument, Index
from .arrays import Array, asarray, from_dlpack, zeros
from .context import Context, default_context, forbid_copies, offloading, set_default_context
from .dats import Dat
from .errors import (
    ArgumentError,
    BusyError,
    CancelledError,
    CommunicationError,
    CompileError,
    DeviceError,
    Error,
    ForbiddenError,
    OutOfMemoryError,
    UnavailableError,
)
from .forms import FormKernel, compile_form
from .globals import Global
from .kernel import Kernel
from .loops import (
    ALL,
    ON_BOTTOM,
    ON_INTERIOR_FACETS,
    ON_TOP,
    IterationRegion,
    Parloop,
    par_loop,
    parloop,
)
from .maps import ComposedMap, Map, MixedMap, PermutedMap
from .mat import Mat
from .mixed import MixedDat
from .sets import DataSet, ExtrudedSet, MixedDataSet, Set, Subset
from .sparsity import Sparsity

__version__ = _native.text(_native.lib.mirrored_version())

__all__ = [
    "ALL",
    "INC",
    "MAX",
    "MIN",
    "ON_BOTTOM",
    "ON_INTERIOR_FACETS",
    "ON_TOP",
    "READ",
    "RW",
    "WRITE",
    "Access",
    "Argument",
    "ArgumentError",
    "Array",
    "BusyError",
    "CancelledError",
    "CommunicationError",
    "CompileError",
    "ComposedMap",
    "Context",
    "Dat",
    "DataSet",
    "DeviceError",
    "Error",
    "ExtrudedSet",
    "ForbiddenError",
    "FormKernel",
    "Global",
    "Index",
    "IterationRegion",
    "Kernel",
    "Map",
    "Mat",
    "MixedDat",
    "MixedDataSet",
    "MixedMap",
    "OutOfMemoryError",
    "Parloop",
    "PermutedMap",
    "Set",
    "Sparsity",
    "Subset",
    "UnavailableError",
    "asarray",
    "compile_form",
    "default_context",
    "forbid_copies",
    "from_dlpack",
    "get_include",
    "get_library",
    "offloading",
    "par_loop",
    "parloop",
    "set_default_context",
    "zeros",
]
