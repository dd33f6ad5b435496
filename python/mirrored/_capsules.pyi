def wrap(address: int, is_versioned: bool, is_copied: bool, owner: object, /) -> object:
    """A capsule that takes over the tensor at address, and keeps owner alive as long as that."""

def describe(
    data: int,
    byte_offset: int,
    device: tuple[int, int],
    code_and_bits: tuple[int, int],
    shape: tuple[int, ...],
    strides: tuple[int, ...] | None,
    is_read_only: bool,
    owner: object,
    /,
) -> object:
    """A versioned capsule for owner's memory. The strides are in elements."""

def take(capsule: object, /) -> tuple[int, bool]:
    """Marks the capsule as used. Gives its tensor's address, and whether that is versioned."""

def give_back(capsule: object, /) -> None:
    """Undoes take."""

def data_of(capsule: object, /) -> int:
    """The data of a versioned capsule that has not been used."""
