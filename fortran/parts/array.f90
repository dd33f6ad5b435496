  ! Arrays: all that does not depend on the type of a Fortran argument.
  public :: mirrored_array_create, mirrored_array_create_from, mirrored_array_wrap_host
  public :: mirrored_array_view, mirrored_array_reshape, mirrored_array_destroy
  public :: mirrored_array_set_name, mirrored_array_type, mirrored_array_shape, mirrored_array_count
  public :: mirrored_array_availability, mirrored_array_prefetch, mirrored_array_drop

contains

  ! Between Fortran's order and C's.
  pure function reversed(extents)
    integer(c_size_t), intent(in) :: extents(:)
    integer(c_size_t) :: reversed(size(extents))
    reversed = extents(size(extents):1:-1)
  end function

  ! An array of assumed size has -1 for its last extent.
  integer(c_int) function check_extents(extents) result(status)
    integer(c_size_t), intent(in) :: extents(:)
    status = check_least('an extent of the array', minval(extents), 0)
  end function

  subroutine mirrored_array_destroy(array, stat)
    type(MirroredArray), intent(inout) :: array
    integer, intent(out), optional :: stat
    call finish_destroy(c_array_destroy(array%handle), array%handle, stat)
  end subroutine

  subroutine mirrored_array_set_name(array, name, stat)
    type(MirroredArray), intent(in) :: array
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    call finish(c_array_set_name(array%handle, to_c(name)), stat)
  end subroutine

  integer(c_int) function mirrored_array_type(array)
    type(MirroredArray), intent(in) :: array
    mirrored_array_type = c_array_type(array%handle)
  end function

  function mirrored_array_shape(array) result(extents)
    type(MirroredArray), intent(in) :: array
    integer(c_int64_t), allocatable :: extents(:)
    integer(c_size_t), pointer :: in_c(:)
    allocate (extents(c_array_ndim(array%handle)))
    if (size(extents) == 0) return
    call c_f_pointer(c_array_shape(array%handle), in_c, shape(extents))
    extents(:) = reversed(in_c)
  end function

  integer(c_int64_t) function mirrored_array_count(array)
    type(MirroredArray), intent(in) :: array
    mirrored_array_count = c_array_count(array%handle)
  end function

  integer(c_int) function mirrored_array_availability(array)
    type(MirroredArray), intent(in) :: array
    mirrored_array_availability = c_array_availability(array%handle)
  end function

  subroutine mirrored_array_prefetch(array, side, stat)
    type(MirroredArray), intent(in) :: array
    integer(c_int), intent(in) :: side
    integer, intent(out), optional :: stat
    call finish(c_array_prefetch(array%handle, side), stat)
  end subroutine

  subroutine mirrored_array_drop(array, side, stat)
    type(MirroredArray), intent(in) :: array
    integer(c_int), intent(in) :: side
    integer, intent(out), optional :: stat
    call finish(c_array_drop(array%handle, side), stat)
  end subroutine
