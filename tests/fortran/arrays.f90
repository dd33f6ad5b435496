! Fortran's arrays and pointers against MirroredArrays. None of this needs a kernel.
module arrays
  use, intrinsic :: iso_c_binding, only: c_associated
  use support
  implicit none

contains

  subroutine shapes_and_views_are_in_fortrans_order()
    real(real64) :: data(2, 3, 4)
    real(real64), pointer :: values(:, :, :), flat(:), table(:, :)
    type(MirroredArray) :: x, view, other
    type(MirroredPointer) :: held
    integer :: i
    data = reshape([(i, i=1, 24)], shape(data))
    call mirrored_array_create_from(context, data, x)
    call assert(all(mirrored_array_shape(x) == [2, 3, 4]), 'shape')
    call assert(mirrored_array_count(x) == 24, 'count')

    call mirrored_array_view(x, 2, 2, view)
    call mirrored_array_prefetch(view, MIRRORED_DEVICE)
    call assert_copied(96, 0, 'only the view goes to the device')
    call assert(mirrored_array_availability(view) == MIRRORED_ON_BOTH, 'availability')
    call mirrored_array_drop(view, MIRRORED_HOST)
    call mirrored_array_acquire_host(view, MIRRORED_READ_WRITE, values, held)
    call assert_copied(0, 96, 'and comes back')
    call assert(all(shape(values) == [2, 3, 2]) .and. all(lbound(values) == 1), 'bounds')
    call assert(all(values == data(:, :, 2:3)), 'values of the view')
    values(2, 1, 1) = -1
    nullify (flat)
    block
      type(MirroredPointer) :: second
      call mirrored_array_acquire_host(x, MIRRORED_READ, flat, second, stat)
      call assert(stat == MIRRORED_ERROR_BUSY .and. .not. associated(flat), 'busy')
    end block
    call mirrored_pointer_release(held)
    call mirrored_pointer_release(held, stat)
    call assert(stat == MIRRORED_ERROR_ARGUMENT, 'a second release')

    call mirrored_array_acquire_host(x, MIRRORED_READ, flat, held)
    call assert(size(flat) == 24 .and. flat(8) == -1, 'rank 1 sees all of it')
    call mirrored_pointer_release(held)
    call mirrored_array_reshape(x, [4_int64, 6_int64], other)
    call mirrored_array_acquire_host(other, MIRRORED_READ, table, held)
    call assert(all(shape(table) == [4, 6]) .and. table(4, 2) == -1, 'reshaped')
    call mirrored_pointer_release(held)
    call mirrored_array_acquire(view, MIRRORED_DEVICE, MIRRORED_READ, held)
    call assert(held%count == 12 .and. c_associated(held%buffer), 'a device pointer')
    call assert_copied(96, 0, 'what the host wrote')
    call mirrored_pointer_release(held)

    call mirrored_array_destroy(x)
    call mirrored_array_destroy(x)
    call mirrored_array_destroy(view)
    call mirrored_array_destroy(other)
  end subroutine

  subroutine each_type_has_its_constant()
    type(MirroredArray) :: x(8)
    complex(real32), pointer :: one => null()
    integer(int16) :: short(2)
    type(MirroredPointer) :: held
    integer :: i
    call mirrored_array_create_from(context, [1_int8], x(1))
    call mirrored_array_create_from(context, [1_int16, 2_int16], x(2))
    call mirrored_array_create_from(context, [1_int32], x(3))
    call mirrored_array_create_from(context, [1_int64], x(4))
    call mirrored_array_create_from(context, [1.0_real32], x(5))
    call mirrored_array_create_from(context, [1.0_real64], x(6))
    call mirrored_array_create_from(context, (1.0_real32, 2.0_real32), x(7))
    call mirrored_array_create_from(context, [(1.0_real64, 2.0_real64)], x(8))
    call assert(all([(mirrored_array_type(x(i)), i=1, 8)] == [0, 2, 4, 6, 8, 9, 10, 11]), 'types')
    call mirrored_array_read(x(2), short)
    call assert(all(short == [1, 2]), 'int16')
    call assert(size(mirrored_array_shape(x(7))) == 0, 'a scalar has no extents')
    call mirrored_array_acquire_host(x(7), MIRRORED_READ, one, held)
    call assert(one == (1, 2), 'a scalar pointer')
    call mirrored_pointer_release(held)
    do i = 1, 8
      call mirrored_array_destroy(x(i))
    end do
  end subroutine

  subroutine sections_are_copied_but_never_wrapped()
    type :: Point
      real(real64) :: x, y
    end type
    type(Point), target :: points(3)
    real(real64), target :: data(2, 3)
    real(real64), pointer :: strided(:), none(:)
    type(MirroredArray) :: x
    data = reshape([1, 2, 3, 4, 5, 6], shape(data))
    points = [Point(1, 2), Point(3, 4), Point(5, 6)]
    strided => points%y
    nullify (none)

    call mirrored_array_wrap_host(context, data(1, :), x, stat)
    call assert_refused('not contiguous')
    call mirrored_array_wrap_host(context, data(:, 3:1:-1), x, stat)
    call assert_refused('not contiguous')
    call mirrored_array_wrap_host(context, strided, x, stat)
    call assert_refused('not contiguous')
    call mirrored_array_wrap_host(context, points%x, x, stat)
    call assert_refused('not contiguous')
    call mirrored_array_wrap_host(context, none, x, stat)
    call assert_refused('not associated')

    call mirrored_array_create_from(context, data(2, 3:1:-1), x)
    call assert_values(x, [6, 4, 2], 'from a section')
    call mirrored_array_read(x, data(1, :))
    call assert(all([data] == [6, 2, 4, 4, 2, 6]), 'into a section')
    call mirrored_array_write(x, points%x)
    call assert_values(x, [1, 3, 5], 'from a component')
    call mirrored_array_read(x, strided)
    call assert(all(points%y == [1, 3, 5]) .and. all(points%x == [1, 3, 5]), 'into a component')
    call mirrored_array_write(x, 2*data(2, :))
    call mirrored_array_read(x, points%x)
    call assert(all(points%y == [1, 3, 5]) .and. all(points%x == [4, 8, 12]), 'an expression')
    call mirrored_array_write(x, strided)
    call assert_values(x, [1, 3, 5], 'from a pointer to a component')
    call mirrored_array_destroy(x)
  end subroutine

  subroutine wrapping_uses_the_programs_own_memory()
    real(real64), allocatable, target :: data(:, :)
    real(real64), pointer :: values(:, :)
    type(MirroredArray) :: x
    type(MirroredPointer) :: held
    allocate (data(0:1, -1:2), source=7.0_real64)
    call mirrored_array_wrap_host(context, data, x)
    call assert(all(mirrored_array_shape(x) == [2, 4]), 'bounds do not matter')
    call mirrored_array_destroy(x)
    call mirrored_array_wrap_host(context, data(:, 0:1), x)
    call mirrored_array_acquire_host(x, MIRRORED_READ, values, held)
    call assert(associated(values, data(:, 0:1)), 'the same memory')
    call mirrored_array_destroy(x, stat)
    call assert(stat == MIRRORED_ERROR_BUSY .and. c_associated(x%handle), 'the handle stays')
    call mirrored_pointer_release(held)
    call mirrored_array_fill(0, x)
    call mirrored_array_destroy(x)
    call assert(all([data] == [7, 7, 0, 0, 0, 0, 7, 7]), 'up to date when the borrow ends')
    call mirrored_array_wrap_host(context, data(1, 2), x)
    call mirrored_array_fill(0, x)
    call mirrored_array_destroy(x)
    call assert(all(data(:, 2) == [7, 0]), 'a scalar')
    call assert_copied(0, 0, 'zeros are never copied')
  end subroutine

  subroutine empty_arrays_are_ordinary()
    real(real64), target :: data(3, 0)
    real(real64), pointer :: values(:, :)
    type(MirroredArray) :: x
    type(MirroredPointer) :: held
    call mirrored_array_wrap_host(context, data, x)
    call mirrored_array_acquire_host(x, MIRRORED_WRITE, values, held)
    call assert(associated(values), 'an empty pointer is associated')
    call assert(all(shape(values) == [3, 0]), 'and has the shape')
    call mirrored_pointer_release(held)
    call mirrored_array_read(x, data)
    call mirrored_array_destroy(x)
  end subroutine

  subroutine a_variable_must_fit_the_array()
    real(real64) :: transposed(3, 2), scalar
    real(real32), pointer :: singles(:, :)
    real(real64), pointer :: cube(:, :, :)
    type(MirroredArray) :: x, view
    type(MirroredPointer) :: held
    call mirrored_array_create(context, MIRRORED_FLOAT64, [2, 3], x)
    call mirrored_array_set_name(x, 'speed   ')
    call mirrored_array_acquire_host(x, MIRRORED_WRITE, singles, held, stat)
    call assert_refused('array "speed" holds float64, but the Fortran variable holds float32')
    call mirrored_array_acquire_host(x, MIRRORED_WRITE, cube, held, stat)
    call assert_refused('"speed" has rank 2, but the Fortran variable has rank 3')
    call mirrored_array_read(x, scalar, stat)
    call assert_refused('has rank 0')
    call mirrored_array_read(x, transposed, stat)
    call assert_refused('"speed" needs a Fortran variable of shape (2, 3), not (3, 2)')
    call mirrored_array_write(x, [1.0_real64], stat)
    call assert_refused('of shape (6), not (1)')
    call mirrored_array_view(x, 0, 1, view, stat)
    call assert_refused('the first row of a view is 0, but must be at least 1')
    call mirrored_array_create(context, MIRRORED_FLOAT64, [2, -3], view, stat)
    call assert_refused('is -3, but must be at least 0')
    call assert_values(x, [0, 0, 0, 0, 0, 0], 'a refusal holds nothing and changes nothing')
    call mirrored_array_destroy(x)
    call mirrored_array_read(x, scalar, stat)
    call assert_refused('has been destroyed')
  end subroutine

  subroutine copies_can_be_forbidden()
    type(MirroredArray) :: x
    type(MirroredPointer) :: held
    call mirrored_array_create_from(context, [1.0_real64], x)
    call mirrored_context_forbid_copies_begin(context)
    call mirrored_array_acquire(x, MIRRORED_ACTIVE, MIRRORED_READ, held, stat)
    if (mirrored_context_property(context, MIRRORED_PROPERTY_ONE_BUFFER) == 1) then
      call mirrored_pointer_release(held)
    else
      call assert(stat == MIRRORED_ERROR_FORBIDDEN, 'forbidden')
    end if
    call mirrored_context_forbid_copies_end(context)
    call mirrored_context_set_offloading(context, .false.)
    call mirrored_array_acquire(x, MIRRORED_ACTIVE, MIRRORED_READ, held)
    call assert(held%side == MIRRORED_HOST, 'offloading is off')
    call mirrored_pointer_release(held)
    call mirrored_context_set_offloading(context, .true.)
    call mirrored_context_synchronize(context)
    call assert_copied(0, 0, 'nothing crossed')
    call mirrored_array_destroy(x)
  end subroutine

end module arrays
