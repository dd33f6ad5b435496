/* The least program that needs libmirrored-mpi, in C and in C++. */
#include <mirrored/mpi.h>

#include <stdio.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const int owner_rank = 0;
  const int64_t owner_row = 2;
  MirroredContext *context;
  MirroredSet *set;
  if (mirrored_context_create("host", &context) != MIRRORED_OK ||
      mirrored_set_create_distributed(context, MPI_COMM_WORLD, 3, 1, &owner_rank, &owner_row,
                                      &set) != MIRRORED_OK) {
    fprintf(stderr, "%s\n", mirrored_last_error());
    return 1;
  }
  if (rank == 0)
    printf("%zu owned, %zu ghost\n", mirrored_set_size(set), mirrored_set_ghost_count(set));
  mirrored_set_destroy(set);
  mirrored_context_destroy(context);
  return MPI_Finalize();
}
