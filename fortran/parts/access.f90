  ! Pointers, and whether a Fortran array can stand for a MirroredArray.
  public :: mirrored_array_acquire, mirrored_array_acquire_host, mirrored_pointer_release
  public :: mirrored_array_read, mirrored_array_write

  type, bind(c), public :: MirroredPointer
    type(c_ptr) :: read = c_null_ptr, write = c_null_ptr, buffer = c_null_ptr
    integer(c_size_t) :: offset = 0, count = 0
    integer(c_int32_t) :: side = 0, access = 0
    integer(c_int64_t), private :: internal(4) = 0
  end type

  integer, parameter :: greatest_rank = 7

  ! What a Fortran pointer to no elements points at. It is aligned for any type.
  complex(c_double_complex), target :: nothing

contains

  ! C's addresses, for either side.
  subroutine mirrored_array_acquire(array, side, access, pointer, stat)
    type(MirroredArray), intent(in) :: array
    integer(c_int), intent(in) :: side, access
    type(MirroredPointer), intent(out) :: pointer
    integer, intent(out), optional :: stat
    call finish(c_array_acquire(array%handle, side, access, pointer), stat)
  end subroutine

  subroutine mirrored_pointer_release(pointer, stat)
    type(MirroredPointer), intent(inout) :: pointer
    integer, intent(out), optional :: stat
    call finish(c_pointer_release(pointer), stat)
  end subroutine

  integer(c_int) function refuse_array(array, cause) result(status)
    type(MirroredArray), intent(in) :: array
    character(*), intent(in) :: cause
    character(:), allocatable :: name
    call from_c(c_array_name(array%handle), name)
    if (name == '') name = '(unnamed)'
    status = refuse('array "'//name//'" '//cause)
  end function

  ! The extents that a Fortran array of this type and rank must have: the array's own or, for rank
  ! 1, its count.
  integer(c_int) function find_extents(array, type, extents) result(status)
    type(MirroredArray), intent(in) :: array
    integer(c_int), intent(in) :: type
    integer(c_size_t), intent(out) :: extents(:)
    character(:), allocatable :: held, given
    character(message_length) :: cause
    integer(c_size_t) :: count
    extents = 0
    status = check_made('the array', array%handle)
    if (status /= MIRRORED_OK) return
    count = c_array_count(array%handle)
    if (mirrored_array_type(array) /= type) then
      call from_c(c_type_name(mirrored_array_type(array)), held)
      call from_c(c_type_name(type), given)
      status = refuse_array(array, 'holds '//held//', but the Fortran variable holds '//given)
    else if (size(extents) == c_array_ndim(array%handle)) then
      extents = mirrored_array_shape(array)
    else if (size(extents) == 1) then
      extents = count
    else if (size(extents) > 0 .or. count /= 1) then
      write (cause, '(*(g0))') 'has rank ', c_array_ndim(array%handle), &
        ', but the Fortran variable has rank ', size(extents)
      status = refuse_array(array, cause)
    end if
  end function

  integer(c_int) function check_variable(array, type, given) result(status)
    type(MirroredArray), intent(in) :: array
    integer(c_int), intent(in) :: type
    integer(c_size_t), intent(in) :: given(:)
    integer(c_size_t) :: extents(size(given))
    character(message_length) :: needed, found
    status = find_extents(array, type, extents)
    if (status /= MIRRORED_OK .or. all(extents == given)) return
    write (needed, '(*(i0, :, ", "))') extents
    write (found, '(*(i0, :, ", "))') given
    status = refuse_array(array, 'needs a Fortran variable of shape ('//trim(needed)// &
                          '), not ('//trim(found)//')')
  end function

  ! Holds the host side for a Fortran pointer that will have these extents.
  integer(c_int) function hold_host(array, type, access, pointer, address, extents) result(status)
    type(MirroredArray), intent(in) :: array
    integer(c_int), intent(in) :: type, access
    type(MirroredPointer), intent(out) :: pointer
    type(c_ptr), intent(out) :: address
    integer(c_size_t), intent(out) :: extents(:)
    status = find_extents(array, type, extents)
    if (status == MIRRORED_OK .and. size(extents) > greatest_rank) &
      status = refuse_array(array, 'has a rank above 7, so it needs a pointer of rank 1')
    if (status == MIRRORED_OK) &
      status = c_array_acquire(array%handle, MIRRORED_HOST, access, pointer)
    address = pointer%read
    if (pointer%count == 0) address = c_loc(nothing)
  end function

  type(c_ptr) function address_of(data)
    type(*), intent(in), target :: data(..)
    address_of = c_null_ptr
    if (size(data, kind=c_size_t) > 0) address_of = c_loc(data)
  end function

  integer(c_int) function check_associated(is_associated) result(status)
    logical, intent(in) :: is_associated
    status = MIRRORED_OK
    if (.not. is_associated) status = refuse('the pointer to wrap is not associated')
  end function

  ! What is wrapped arrives as a pointer, so it needs TARGET and is no temporary copy. gfortran
  ! calls a component such as points%x contiguous, so the addresses of its ends decide too. Only a
  ! pointer of known rank gives those truly, which is why each rank has a procedure.
  integer(c_int) function wrap(context, type, extents, is_said_contiguous, first, last, array) &
    result(status)
    type(MirroredContext), intent(in) :: context
    integer(c_int), intent(in) :: type
    integer(c_size_t), intent(in) :: extents(:)
    logical, intent(in) :: is_said_contiguous
    type(c_ptr), intent(in) :: first, last
    type(MirroredArray), intent(out) :: array
    integer(c_size_t) :: length, distance
    length = (product(extents) - 1)*c_type_size(type)
    distance = transfer(last, 0_c_intptr_t) - transfer(first, 0_c_intptr_t)
    if (length <= 0 .or. (is_said_contiguous .and. distance == length)) then
      status = c_array_wrap_host(context%handle, type, size(extents, kind=c_int), &
                                 reversed(extents), first, array%handle)
    else
      status = refuse('the array to wrap is not contiguous; use mirrored_array_create_from')
    end if
  end function

  ! Here and below, data is contiguous and holds that type.
  integer(c_int) function copy_in(context, type, data, array) result(status)
    type(MirroredContext), intent(in) :: context
    integer(c_int), intent(in) :: type
    type(*), target :: data(..)
    type(MirroredArray), intent(out) :: array
    integer(c_size_t) :: extents(rank(data))
    extents = reversed(shape(data, c_size_t))
    status = check_extents(extents)
    if (status == MIRRORED_OK) &
      status = c_array_create_from(context%handle, type, size(extents, kind=c_int), extents, &
                                   address_of(data), array%handle)
  end function

  integer(c_int) function move_values(reads, array, type, data) result(status)
    logical, intent(in) :: reads
    type(MirroredArray), intent(in) :: array
    integer(c_int), intent(in) :: type
    type(*), target :: data(..)
    integer(c_size_t) :: bytes
    status = check_variable(array, type, shape(data, c_size_t))
    if (status /= MIRRORED_OK) return
    bytes = size(data, kind=c_size_t)*c_type_size(type)
    if (reads) then
      status = c_array_read(array%handle, bytes, address_of(data))
    else
      status = c_array_write(array%handle, bytes, address_of(data))
    end if
  end function
