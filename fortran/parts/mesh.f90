  ! Sets and maps.
  public :: mirrored_set_create, mirrored_set_destroy, mirrored_set_set_name
  public :: mirrored_set_size, mirrored_set_ghost_count
  public :: mirrored_map_create, mirrored_map_create_from, mirrored_map_destroy
  public :: mirrored_map_set_name

contains

  subroutine mirrored_set_destroy(set, stat)
    type(MirroredSet), intent(inout) :: set
    integer, intent(out), optional :: stat
    call finish_destroy(c_set_destroy(set%handle), set%handle, stat)
  end subroutine

  subroutine mirrored_set_set_name(set, name, stat)
    type(MirroredSet), intent(in) :: set
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    call finish(c_set_set_name(set%handle, to_c(name)), stat)
  end subroutine

  integer(c_int64_t) function mirrored_set_size(set)
    type(MirroredSet), intent(in) :: set
    mirrored_set_size = c_set_size(set%handle)
  end function

  integer(c_int64_t) function mirrored_set_ghost_count(set)
    type(MirroredSet), intent(in) :: set
    mirrored_set_ghost_count = c_set_ghost_count(set%handle)
  end function

  ! The map shares values(arity, rows) with the kernels, so these count from 0.
  subroutine mirrored_map_create(from, to, values, map, stat)
    type(MirroredSet), intent(in) :: from, to
    type(MirroredArray), intent(in) :: values
    type(MirroredMap), intent(out) :: map
    integer, intent(out), optional :: stat
    call finish(c_map_create(from%handle, to%handle, values%handle, map%handle), stat)
  end subroutine

  integer(c_int) function refuse_map_value(column, row, value, rows) result(status)
    integer(c_size_t), intent(in) :: column, row, rows
    integer(c_int64_t), intent(in) :: value
    character(message_length) :: message
    write (message, '(*(g0))') 'a map has values(', column, ', ', row, ') = ', value, &
      ', but its target set has the rows 1 to ', rows
    status = refuse(message)
  end function

  subroutine mirrored_map_destroy(map, stat)
    type(MirroredMap), intent(inout) :: map
    integer, intent(out), optional :: stat
    call finish_destroy(c_map_destroy(map%handle), map%handle, stat)
  end subroutine

  subroutine mirrored_map_set_name(map, name, stat)
    type(MirroredMap), intent(in) :: map
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    call finish(c_map_set_name(map%handle, to_c(name)), stat)
  end subroutine
