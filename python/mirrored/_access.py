"""How an operation uses its data."""

import enum

from ._native import lib


class Access(enum.IntEnum):
    """What a kernel does with an argument. The values are those of the C library."""

    READ = lib.MIRRORED_READ
    WRITE = lib.MIRRORED_WRITE
    RW = lib.MIRRORED_READ_WRITE
    INC = lib.MIRRORED_INC
    MIN = lib.MIRRORED_MIN
    MAX = lib.MIRRORED_MAX


READ = Access.READ
WRITE = Access.WRITE
RW = Access.RW
INC = Access.INC
MIN = Access.MIN
MAX = Access.MAX
