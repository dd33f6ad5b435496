  ! Algebra. A scalar is a number, or a MirroredArray of one element.
  public :: mirrored_array_fill, mirrored_array_copy, mirrored_array_cast, mirrored_array_scale
  public :: mirrored_array_axpy, mirrored_array_axpby, mirrored_array_unary, mirrored_array_binary
  public :: mirrored_array_reduce, mirrored_array_dot

contains

  subroutine mirrored_array_fill(value, x, stat)
    class(*), intent(in) :: value
    type(MirroredArray), intent(in) :: x
    integer, intent(out), optional :: stat
    type(MirroredScalar) :: scalar
    integer(c_int) :: status
    status = to_scalar(value, scalar)
    if (status == MIRRORED_OK) status = c_array_fill(scalar, x%handle)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_array_copy(x, y, stat)
    type(MirroredArray), intent(in) :: x, y
    integer, intent(out), optional :: stat
    call finish(c_array_copy(x%handle, y%handle), stat)
  end subroutine

  subroutine mirrored_array_cast(x, y, stat)
    type(MirroredArray), intent(in) :: x, y
    integer, intent(out), optional :: stat
    call finish(c_array_cast(x%handle, y%handle), stat)
  end subroutine

  subroutine mirrored_array_scale(a, x, stat)
    class(*), intent(in) :: a
    type(MirroredArray), intent(in) :: x
    integer, intent(out), optional :: stat
    type(MirroredScalar) :: scalar
    integer(c_int) :: status
    status = to_scalar(a, scalar)
    if (status == MIRRORED_OK) status = c_array_scale(scalar, x%handle)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_array_axpy(a, x, y, stat)
    class(*), intent(in) :: a
    type(MirroredArray), intent(in) :: x, y
    integer, intent(out), optional :: stat
    type(MirroredScalar) :: scalar
    integer(c_int) :: status
    status = to_scalar(a, scalar)
    if (status == MIRRORED_OK) status = c_array_axpy(scalar, x%handle, y%handle)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_array_axpby(a, x, b, y, stat)
    class(*), intent(in) :: a, b
    type(MirroredArray), intent(in) :: x, y
    integer, intent(out), optional :: stat
    type(MirroredScalar) :: of_x, of_y
    integer(c_int) :: status
    status = to_scalar(a, of_x)
    if (status == MIRRORED_OK) status = to_scalar(b, of_y)
    if (status == MIRRORED_OK) status = c_array_axpby(of_x, x%handle, of_y, y%handle)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_array_unary(op, x, y, stat)
    integer(c_int), intent(in) :: op
    type(MirroredArray), intent(in) :: x, y
    integer, intent(out), optional :: stat
    call finish(c_array_unary(op, x%handle, y%handle), stat)
  end subroutine

  subroutine mirrored_array_binary(op, x, y, z, stat)
    integer(c_int), intent(in) :: op
    type(MirroredArray), intent(in) :: x, y, z
    integer, intent(out), optional :: stat
    call finish(c_array_binary(op, x%handle, y%handle, z%handle), stat)
  end subroutine

  subroutine mirrored_array_reduce(op, x, result, stat)
    integer(c_int), intent(in) :: op
    type(MirroredArray), intent(in) :: x
    class(*), intent(inout) :: result
    integer, intent(out), optional :: stat
    type(MirroredScalar) :: scalar
    integer(c_int) :: status
    status = c_array_reduce(op, x%handle, scalar)
    if (status == MIRRORED_OK) status = from_scalar(scalar, result)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_array_dot(x, y, result, stat)
    type(MirroredArray), intent(in) :: x, y
    class(*), intent(inout) :: result
    integer, intent(out), optional :: stat
    type(MirroredScalar) :: scalar
    integer(c_int) :: status
    status = c_array_dot(x%handle, y%handle, scalar)
    if (status == MIRRORED_OK) status = from_scalar(scalar, result)
    call finish(status, stat)
  end subroutine
