! The same as dot.c. A call that fails, and has no `stat`, stops the program with its message.
program dot
  use, intrinsic :: iso_fortran_env, only: real64
  use mirrored
  implicit none

  real(real64), target :: values(4) = [1, 2, 3, 4]
  real(real64) :: square = 0
  character(100) :: device
  type(MirroredContext) :: context
  type(MirroredArray) :: x

  call get_command_argument(1, device)
  call mirrored_context_create(device, context)
  call mirrored_array_wrap_host(context, values, x)
  call mirrored_array_dot(x, x, square)
  print '("x.x = ", i0, " on ", a)', nint(square), mirrored_context_resource(context)
  call mirrored_array_destroy(x)
  call mirrored_context_destroy(context)
end program dot
