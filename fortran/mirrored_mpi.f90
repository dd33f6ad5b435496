! Sets that are spread over MPI's ranks. A program that uses this module also links mirrored-mpi.
module mirrored_mpi
  use, intrinsic :: iso_c_binding
  use mirrored
  implicit none
  private
  public :: mirrored_set_create_distributed

  ! Collective. comm is an integer of `use mpi`, or the MPI_VAL of one from `use mpi_f08`. Ghost g
  ! is local row owned + g, and mirrors row owner_row(g) of rank owner_rank(g). Rows count from 1,
  ! and ranks from 0.
  interface mirrored_set_create_distributed
    module procedure create_int32, create_int64
  end interface

  interface
    integer(c_int) function c_create(context, comm, owned, ghosts, owner_rank, owner_row, set) &
      bind(c, name='mirrored_set_create_distributed_fortran')
      import
      type(c_ptr), value :: context
      integer(c_int), value :: comm
      integer(c_size_t), value :: owned, ghosts
      integer(c_int), intent(in), optional :: owner_rank(*)
      integer(c_int64_t), intent(in), optional :: owner_row(*)
      type(c_ptr), intent(inout) :: set
    end function
    subroutine c_record_error(message) bind(c, name='mirrored_record_error')
      import
      character(kind=c_char), intent(in) :: message(*)
    end subroutine
  end interface

contains

  subroutine create_int32(context, comm, owned, owner_rank, owner_row, set, stat)
    type(MirroredContext), intent(in) :: context
    integer, intent(in) :: comm, owner_rank(:)
    integer(c_int32_t), intent(in) :: owned, owner_row(:)
    type(MirroredSet), intent(out) :: set
    integer, intent(out), optional :: stat
    call create_int64(context, comm, int(owned, c_int64_t), owner_rank, int(owner_row, c_int64_t), &
                      set, stat)
  end subroutine

  subroutine create_int64(context, comm, owned, owner_rank, owner_row, set, stat)
    type(MirroredContext), intent(in) :: context
    integer, intent(in) :: comm, owner_rank(:)
    integer(c_int64_t), intent(in) :: owned, owner_row(:)
    type(MirroredSet), intent(out) :: set
    integer, intent(out), optional :: stat
    character(:), allocatable :: message
    character(128) :: cause
    integer(c_int) :: status
    if (size(owner_rank) == size(owner_row)) then
      status = c_create(context%handle, int(comm, c_int), int(owned, c_size_t), &
                        size(owner_row, kind=c_size_t), int(owner_rank, c_int), owner_row - 1, &
                        set%handle)
    else
      ! A ghost with no lists makes every rank fail, where a return from here would hang the others.
      status = c_create(context%handle, int(comm, c_int), 0_c_size_t, 1_c_size_t, set=set%handle)
      write (cause, '(*(g0))') 'owner_rank has ', size(owner_rank), ' ghosts, but owner_row has ', &
        size(owner_row)
      call c_record_error(trim(cause)//c_null_char)
    end if

    if (present(stat)) then
      stat = status
    else if (status /= MIRRORED_OK) then
      message = mirrored_last_error()
      error stop message
    end if
  end subroutine

end module mirrored_mpi
