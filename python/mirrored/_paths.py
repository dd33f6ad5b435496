"""Where the package keeps the C library, for extensions that call it."""

from pathlib import Path

from . import _cffi


def get_include() -> str:
    """The folder to put on a compiler's path for <mirrored/mirrored.h>."""
    return str(Path(__file__).with_name("include"))


def get_library() -> str:
    """The file of the libmirrored that this package has loaded."""
    return str(Path(_cffi.__file__).with_name("libmirrored.so.0"))
