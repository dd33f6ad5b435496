! A ring, in which each rank's ghost is the first row of the next.
program ranks
  use mpi_f08
  use mirrored_mpi
  use support
  implicit none
  type(MirroredSet) :: set
  type(MirroredDat) :: x
  integer :: rank, count, next, i
  real(real64) :: greatest

  call open_context()
  call mirrored_set_create_distributed(context, 0, 2, [0], [1], set, stat)
  call assert_failed(MIRRORED_ERROR_UNAVAILABLE, 'MPI_Init')
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, count)
  next = mod(rank + 1, count)

  call mirrored_set_create_distributed(context, MPI_COMM_NULL%MPI_VAL, 2, [0], [1], set, stat)
  call assert_refused('MPI_COMM_NULL')
  call mirrored_set_create_distributed(context, MPI_COMM_WORLD%MPI_VAL, 2, [next], &
                                       [(1, i=0, rank)], set, stat)
  call assert_refused('owner_rank')
  if (rank == 1) call assert_refused('owner_rank has 1 ghosts, but owner_row has 2')
  call mirrored_set_create_distributed(context, MPI_COMM_WORLD%MPI_VAL, 0_int64, [integer ::], &
                                       [integer(int64) ::], set)
  call mirrored_set_destroy(set)

  call mirrored_set_create_distributed(context, MPI_COMM_WORLD%MPI_VAL, 2, [next], [1], set)
  call assert(mirrored_set_ghost_count(set) == 1, 'one ghost')
  call mirrored_dat_create(set, MIRRORED_FLOAT64, 1, x)
  call mirrored_array_write(mirrored_dat_owned(x), [real(real64) :: 10*rank + 1, 10*rank + 2])
  call mirrored_dat_update_ghosts(x)
  call assert_values(mirrored_dat_local(x), [10*rank + 1, 10*rank + 2, 10*next + 1], 'the ghost')
  call mirrored_dat_reduce(MIRRORED_REDUCE_MAX, x, greatest)
  call assert(greatest == 10*count - 8, 'a reduction over the ranks')
  call assert(mirrored_context_counter(context, MIRRORED_HALO_EXCHANGES) == 1, 'one exchange')

  call mirrored_dat_destroy(x)
  call mirrored_set_destroy(set)
  call mirrored_context_destroy(context)
  call MPI_Finalize()
end program ranks
