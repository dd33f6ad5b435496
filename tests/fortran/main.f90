! With an argument, it also runs the algebra, which has many kernels.
program main
  use arrays
  use kernels
  implicit none
  character(20) :: device

  call mirrored_context_create('nowhere', context, stat)
  call assert_refused('there is no backend "nowhere"')
  call assert(verify(mirrored_version(), '0123456789.') == 0, 'version')

  call open_context()
  call get_environment_variable('MIRRORED_DEVICE', device)
  call assert(index(mirrored_context_resource(context), device(:4)) == 1, 'the device named')
  call shapes_and_views_are_in_fortrans_order()
  call each_type_has_its_constant()
  call sections_are_copied_but_never_wrapped()
  call wrapping_uses_the_programs_own_memory()
  call empty_arrays_are_ordinary()
  call a_variable_must_fit_the_array()
  call copies_can_be_forbidden()
  call loops_take_maps_of_either_base()
  if (command_argument_count() > 0) then
    call algebra_stays_on_the_device()
    call scalars_lose_nothing_silently()
  end if
  call mirrored_context_destroy(context)
end program main
