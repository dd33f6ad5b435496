! The same as with_mpi.c.
program with_mpi
  use mpi
  use mirrored
  use mirrored_mpi
  implicit none

  integer :: rank, error
  type(MirroredContext) :: context
  type(MirroredSet) :: set

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call mirrored_context_create('host', context)
  call mirrored_set_create_distributed(context, MPI_COMM_WORLD, 3, [0], [3], set)
  if (rank == 0) then
    print '(i0, " owned, ", i0, " ghost")', mirrored_set_size(set), mirrored_set_ghost_count(set)
  end if
  call mirrored_set_destroy(set)
  call mirrored_context_destroy(context)
  call MPI_Finalize(error)
end program with_mpi
