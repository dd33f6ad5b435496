  ! Loops. A map is an optional argument, so it follows the access.
  public :: mirrored_parloop_create, mirrored_parloop_destroy, mirrored_parloop_run
  public :: mirrored_parloop_add_dat, mirrored_parloop_add_component, mirrored_parloop_add_global
  public :: mirrored_parloop_add_constant, mirrored_parloop_set_dat, mirrored_parloop_set_global

contains

  subroutine mirrored_parloop_create(set, name, source, loop, stat)
    type(MirroredSet), intent(in) :: set
    character(*), intent(in) :: name, source
    type(MirroredParloop), intent(out) :: loop
    integer, intent(out), optional :: stat
    call finish(c_parloop_create(set%handle, to_c(name), to_c(source), loop%handle), stat)
  end subroutine

  ! C would take a cleared handle for no map.
  integer(c_int) function find_map(map, handle) result(status)
    type(MirroredMap), intent(in), optional :: map
    type(c_ptr), intent(out) :: handle
    status = MIRRORED_OK
    handle = c_null_ptr
    if (.not. present(map)) return
    handle = map%handle
    status = check_made('the map', handle)
  end function

  subroutine mirrored_parloop_add_dat(loop, dat, access, map, stat)
    type(MirroredParloop), intent(in) :: loop
    type(MirroredDat), intent(in) :: dat
    integer(c_int), intent(in) :: access
    type(MirroredMap), intent(in), optional :: map
    integer, intent(out), optional :: stat
    type(c_ptr) :: handle
    integer(c_int) :: status
    status = find_map(map, handle)
    if (status == MIRRORED_OK) status = c_parloop_add_dat(loop%handle, dat%handle, handle, access)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_parloop_add_component(loop, dat, component, access, map, stat)
    type(MirroredParloop), intent(in) :: loop
    type(MirroredDat), intent(in) :: dat
    integer, intent(in) :: component
    integer(c_int), intent(in) :: access
    type(MirroredMap), intent(in), optional :: map
    integer, intent(out), optional :: stat
    type(c_ptr) :: handle
    integer(c_int) :: status
    status = find_map(map, handle)
    if (status == MIRRORED_OK) status = check_least('the component', int(component, c_size_t), 1)
    if (status == MIRRORED_OK) &
      status = c_parloop_add_component(loop%handle, dat%handle, component - 1_c_size_t, handle, &
                                       access)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_parloop_add_global(loop, global, access, stat)
    type(MirroredParloop), intent(in) :: loop
    type(MirroredArray), intent(in) :: global
    integer(c_int), intent(in) :: access
    integer, intent(out), optional :: stat
    call finish(c_parloop_add_global(loop%handle, global%handle, access), stat)
  end subroutine

  subroutine mirrored_parloop_add_constant(loop, name, array, stat)
    type(MirroredParloop), intent(in) :: loop
    character(*), intent(in) :: name
    type(MirroredArray), intent(in) :: array
    integer, intent(out), optional :: stat
    call finish(c_parloop_add_constant(loop%handle, to_c(name), array%handle), stat)
  end subroutine

  subroutine mirrored_parloop_set_dat(loop, argument, dat, stat)
    type(MirroredParloop), intent(in) :: loop
    integer, intent(in) :: argument
    type(MirroredDat), intent(in) :: dat
    integer, intent(out), optional :: stat
    integer(c_int) :: status
    status = check_least('the number of an argument', int(argument, c_size_t), 1)
    if (status == MIRRORED_OK) &
      status = c_parloop_set_dat(loop%handle, argument - 1_c_size_t, dat%handle)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_parloop_set_global(loop, argument, global, stat)
    type(MirroredParloop), intent(in) :: loop
    integer, intent(in) :: argument
    type(MirroredArray), intent(in) :: global
    integer, intent(out), optional :: stat
    integer(c_int) :: status
    status = check_least('the number of an argument', int(argument, c_size_t), 1)
    if (status == MIRRORED_OK) &
      status = c_parloop_set_global(loop%handle, argument - 1_c_size_t, global%handle)
    call finish(status, stat)
  end subroutine

  subroutine mirrored_parloop_run(loop, stat)
    type(MirroredParloop), intent(in) :: loop
    integer, intent(out), optional :: stat
    call finish(c_parloop_run(loop%handle), stat)
  end subroutine

  subroutine mirrored_parloop_destroy(loop, stat)
    type(MirroredParloop), intent(inout) :: loop
    integer, intent(out), optional :: stat
    call finish_destroy(c_parloop_destroy(loop%handle), loop%handle, stat)
  end subroutine
