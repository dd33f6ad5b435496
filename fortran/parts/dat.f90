  ! Dats, whose arrays have the shape (components, rows).
  public :: mirrored_dat_create, mirrored_dat_wrap, mirrored_dat_destroy, mirrored_dat_set_name
  public :: mirrored_dat_owned, mirrored_dat_local, mirrored_dat_update_ghosts
  public :: mirrored_dat_reduce, mirrored_dat_dot

contains

  subroutine mirrored_dat_create(set, type, components, dat, stat)
    type(MirroredSet), intent(in) :: set
    integer(c_int), intent(in) :: type
    integer, intent(in) :: components
    type(MirroredDat), intent(out) :: dat
    integer, intent(out), optional :: stat
    integer(c_int) :: status
    status = check_least('the number of components', int(components, c_size_t), 0)
    if (status == MIRRORED_OK) &
      status = c_dat_create(set%handle, type, int(components, c_size_t), dat%handle)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_dat_wrap(set, array, dat, stat)
    type(MirroredSet), intent(in) :: set
    type(MirroredArray), intent(in) :: array
    type(MirroredDat), intent(out) :: dat
    integer, intent(out), optional :: stat
    call finish(c_dat_wrap(set%handle, array%handle, dat%handle), stat)
  end subroutine

  subroutine mirrored_dat_destroy(dat, stat)
    type(MirroredDat), intent(inout) :: dat
    integer, intent(out), optional :: stat
    call finish_destroy(c_dat_destroy(dat%handle), dat%handle, stat)
  end subroutine

  subroutine mirrored_dat_set_name(dat, name, stat)
    type(MirroredDat), intent(in) :: dat
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    call finish(c_dat_set_name(dat%handle, to_c(name)), stat)
  end subroutine

  ! This view and the next belong to the Dat.
  type(MirroredArray) function mirrored_dat_owned(dat)
    type(MirroredDat), intent(in) :: dat
    mirrored_dat_owned = MirroredArray(c_dat_owned(dat%handle))
  end function

  type(MirroredArray) function mirrored_dat_local(dat)
    type(MirroredDat), intent(in) :: dat
    mirrored_dat_local = MirroredArray(c_dat_local(dat%handle))
  end function

  subroutine mirrored_dat_update_ghosts(dat, stat)
    type(MirroredDat), intent(in) :: dat
    integer, intent(out), optional :: stat
    call finish(c_dat_update_ghosts(dat%handle), stat)
  end subroutine

  subroutine mirrored_dat_reduce(op, dat, result, stat)
    integer(c_int), intent(in) :: op
    type(MirroredDat), intent(in) :: dat
    class(*), intent(inout) :: result
    integer, intent(out), optional :: stat
    type(MirroredScalar) :: scalar
    integer(c_int) :: status
    status = c_dat_reduce(op, dat%handle, scalar)
    if (status == MIRRORED_OK) status = from_scalar(scalar, result)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_dat_dot(x, y, result, stat)
    type(MirroredDat), intent(in) :: x, y
    class(*), intent(inout) :: result
    integer, intent(out), optional :: stat
    type(MirroredScalar) :: scalar
    integer(c_int) :: status
    status = c_dat_dot(x%handle, y%handle, scalar)
    if (status == MIRRORED_OK) status = from_scalar(scalar, result)
    call finish(status, stat)
  end subroutine
