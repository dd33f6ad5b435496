! The lumped mass matrix of four triangles, from a code's own arrays.
program lumped_mass
  use, intrinsic :: iso_fortran_env, only: real64
  use mirrored
  implicit none

  character(*), parameter :: source = &
    'void lump(const double x[3][2], double mass[3]) {&
    &  double twice = (x[1][0] - x[0][0]) * (x[2][1] - x[0][1]) -&
    &                 (x[2][0] - x[0][0]) * (x[1][1] - x[0][1]);&
    &  for (int i = 0; i < 3; i++) mass[i] += fabs(twice) / 6;&
    &}'
  integer :: triangles(3, 4) = reshape([1, 2, 5, 2, 3, 5, 3, 4, 5, 4, 1, 5], [3, 4])
  real(real64), target :: xy(2, 5) = reshape([0, 0, 6, 0, 6, 6, 0, 6, 3, 3], [2, 5])
  real(real64), pointer :: values(:)
  character(100) :: device

  type(MirroredContext) :: context
  type(MirroredSet) :: cells, nodes
  type(MirroredMap) :: cell_nodes
  type(MirroredArray) :: borrowed
  type(MirroredDat) :: coordinates, mass
  type(MirroredParloop) :: loop
  type(MirroredPointer) :: held

  call get_command_argument(1, device)
  call mirrored_context_create(device, context)
  call mirrored_set_create(context, size(triangles, 2), cells)
  call mirrored_set_create(context, size(xy, 2), nodes)
  call mirrored_map_create_from(cells, nodes, triangles, cell_nodes) ! counts from 1
  call mirrored_array_wrap_host(context, xy, borrowed)               ! makes no copy
  call mirrored_dat_wrap(nodes, borrowed, coordinates)
  call mirrored_dat_create(nodes, MIRRORED_FLOAT64, 1, mass)

  call mirrored_parloop_create(cells, 'lump', source, loop)
  call mirrored_parloop_add_dat(loop, coordinates, MIRRORED_READ, cell_nodes)
  call mirrored_parloop_add_dat(loop, mass, MIRRORED_INC, cell_nodes)
  call mirrored_parloop_run(loop)

  call mirrored_array_acquire_host(mirrored_dat_owned(mass), MIRRORED_READ, values, held)
  print '(*(f5.1))', values
  call mirrored_pointer_release(held)
  print '(i0, " bytes came back")', mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST)

  call mirrored_parloop_destroy(loop)
  call mirrored_dat_destroy(mass)
  call mirrored_dat_destroy(coordinates)
  call mirrored_array_destroy(borrowed)
  call mirrored_map_destroy(cell_nodes)
  call mirrored_set_destroy(nodes)
  call mirrored_set_destroy(cells)
  call mirrored_context_destroy(context)
end program lumped_mass
