! What the Fortran tests share. A failed assertion ends the program.
module support
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64
  use mirrored
  implicit none

  type(MirroredContext) :: context
  integer :: stat
  integer(int64), private :: counted(2) = 0

contains

  ! Through $MIRRORED_DEVICE, which a blank resource reads.
  subroutine open_context()
    call mirrored_context_create('  ', context)
  end subroutine

  subroutine assert(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop what
  end subroutine

  subroutine assert_values(array, expected, what)
    type(MirroredArray), intent(in) :: array
    integer, intent(in) :: expected(:)
    character(*), intent(in) :: what
    real(real64) :: found(size(expected))
    call mirrored_array_read(array, found)
    if (all(found == expected)) return
    print *, found
    error stop what
  end subroutine

  function copied() result(bytes)
    integer(int64) :: bytes(2), now(2)
    now = [mirrored_context_counter(context, MIRRORED_BYTES_TO_DEVICE), &
           mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST)]
    bytes = now - counted
    counted = now
  end function

  subroutine forget_copies()
    call assert(all(copied() >= 0), 'counters only grow')
  end subroutine

  ! Since the last time; nothing where there is one buffer.
  subroutine assert_copied(to_device, to_host, what)
    integer, intent(in) :: to_device, to_host
    character(*), intent(in) :: what
    integer(int64) :: bytes(2), separate
    bytes = copied()
    separate = 1 - mirrored_context_property(context, MIRRORED_PROPERTY_ONE_BUFFER)
    if (all(bytes == separate*[to_device, to_host])) return
    print *, bytes
    error stop what
  end subroutine

  ! Of the last call that was given stat.
  subroutine assert_failed(status, text)
    integer, intent(in) :: status
    character(*), intent(in) :: text
    character(:), allocatable :: message
    message = mirrored_last_error()
    if (stat == status .and. index(message, text) > 0) return
    print *, stat, message
    error stop text
  end subroutine

  subroutine assert_refused(text)
    character(*), intent(in) :: text
    call assert_failed(MIRRORED_ERROR_ARGUMENT, text)
  end subroutine

end module support
