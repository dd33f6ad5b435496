  ! Contexts.
  public :: mirrored_context_create, mirrored_context_destroy, mirrored_context_synchronize
  public :: mirrored_context_set_offloading, mirrored_context_counter, mirrored_context_property
  public :: mirrored_context_forbid_copies_begin, mirrored_context_forbid_copies_end
  public :: mirrored_context_resource

contains

  ! A blank resource means $MIRRORED_DEVICE, else "auto".
  subroutine mirrored_context_create(resource, context, stat)
    character(*), intent(in) :: resource
    type(MirroredContext), intent(out) :: context
    integer, intent(out), optional :: stat
    if (resource == '') then
      call finish(c_context_create(context=context%handle), stat)
    else
      call finish(c_context_create(to_c(resource), context%handle), stat)
    end if
  end subroutine

  subroutine mirrored_context_destroy(context, stat)
    type(MirroredContext), intent(inout) :: context
    integer, intent(out), optional :: stat
    call finish_destroy(c_context_destroy(context%handle), context%handle, stat)
  end subroutine

  subroutine mirrored_context_synchronize(context, stat)
    type(MirroredContext), intent(in) :: context
    integer, intent(out), optional :: stat
    call finish(c_context_synchronize(context%handle), stat)
  end subroutine

  subroutine mirrored_context_set_offloading(context, on, stat)
    type(MirroredContext), intent(in) :: context
    logical, intent(in) :: on
    integer, intent(out), optional :: stat
    call finish(c_context_set_offloading(context%handle, logical(on, c_bool)), stat)
  end subroutine

  subroutine mirrored_context_forbid_copies_begin(context, stat)
    type(MirroredContext), intent(in) :: context
    integer, intent(out), optional :: stat
    call finish(c_context_forbid_copies_begin(context%handle), stat)
  end subroutine

  subroutine mirrored_context_forbid_copies_end(context, stat)
    type(MirroredContext), intent(in) :: context
    integer, intent(out), optional :: stat
    call finish(c_context_forbid_copies_end(context%handle), stat)
  end subroutine

  integer(c_int64_t) function mirrored_context_counter(context, counter)
    type(MirroredContext), intent(in) :: context
    integer(c_int), intent(in) :: counter
    mirrored_context_counter = c_context_counter(context%handle, counter)
  end function

  ! A budget with no limit is the greatest integer.
  integer(c_int64_t) function mirrored_context_property(context, property) result(number)
    type(MirroredContext), intent(in) :: context
    integer(c_int), intent(in) :: property
    number = c_context_property(context%handle, property)
    if (number < 0) number = huge(number)
  end function

  function mirrored_context_resource(context) result(resource)
    type(MirroredContext), intent(in) :: context
    character(:), allocatable :: resource
    call from_c(c_context_resource(context%handle), resource)
  end function
