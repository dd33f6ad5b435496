"""Arrays that live on a host and a device at once, and parallel loops over them."""

from . import _native, _public
from ._access import INC, MAX, MIN, READ, RW, WRITE, Access
from ._arguments import Argument, Index
from ._arrays import Array, asarray, from_dlpack, zeros
from ._context import Context, default_context, forbid_copies, offloading, set_default_context
from ._dats import Dat
from ._errors import (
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
from ._forms import FormKernel, compile_form
from ._globals import Global
from ._kernel import Kernel
from ._loops import (
    ALL,
    ON_BOTTOM,
    ON_INTERIOR_FACETS,
    ON_TOP,
    IterationRegion,
    Parloop,
    par_loop,
    parloop,
)
from ._maps import ComposedMap, Map, MixedMap, PermutedMap
from ._mat import Mat
from ._mixed import MixedDat
from ._paths import get_include, get_library
from ._sets import DataSet, ExtrudedSet, MixedDataSet, Set, Subset
from ._sparsity import Sparsity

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
_public.claim(__name__)
