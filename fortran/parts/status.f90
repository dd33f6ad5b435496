  ! Statuses, and strings in both directions.
  public :: mirrored_last_error, mirrored_version

  integer, parameter :: message_length = 512

  interface
    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  function mirrored_last_error() result(message)
    character(:), allocatable :: message
    call from_c(c_last_error(), message)
  end function

  function mirrored_version() result(version)
    character(:), allocatable :: version
    call from_c(c_version(), version)
  end function

  ! Hands a status to the caller, or stops as Fortran's own statements do.
  subroutine finish(status, stat)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(:), allocatable :: message
    if (present(stat)) then
      stat = status
    else if (status /= MIRRORED_OK) then
      call from_c(c_last_error(), message)
      error stop message
    end if
  end subroutine

  ! A handle that is gone is cleared, so that destroying it again does nothing.
  subroutine finish_destroy(status, handle, stat)
    integer(c_int), intent(in) :: status
    type(c_ptr), intent(inout) :: handle
    integer, intent(out), optional :: stat
    if (status == MIRRORED_OK) handle = c_null_ptr
    call finish(status, stat)
  end subroutine

  integer(c_int) function refuse(message)
    character(*), intent(in) :: message
    call c_record_error(to_c(message))
    refuse = MIRRORED_ERROR_ARGUMENT
  end function

  integer(c_int) function check_made(what, handle) result(status)
    character(*), intent(in) :: what
    type(c_ptr), intent(in) :: handle
    status = MIRRORED_OK
    if (.not. c_associated(handle)) status = refuse(what//' was never made, or has been destroyed')
  end function

  ! C would take a negative number for a huge one.
  integer(c_int) function check_least(what, number, least) result(status)
    character(*), intent(in) :: what
    integer(c_size_t), intent(in) :: number
    integer, intent(in) :: least
    character(message_length) :: message
    status = MIRRORED_OK
    if (number >= least) return
    write (message, '(*(g0))') what, ' is ', number, ', but must be at least ', least
    status = refuse(message)
  end function

  ! Strings pass through arguments or have a stated length, because gfortran keeps the length of a
  ! deferred result in a static variable, which threads would share.
  pure function to_c(text)
    character(*), intent(in) :: text
    character(len=len_trim(text) + 1, kind=c_char) :: to_c
    to_c = trim(text)//c_null_char
  end function

  subroutine from_c(address, text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable, intent(out) :: text
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(address, letters, [strlen(address)])
    allocate (character(size(letters)) :: text)
    if (size(letters) > 0) text = transfer(letters, text)
  end subroutine
