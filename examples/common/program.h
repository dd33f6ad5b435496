/* The frame of an example: MPI, the options and the device. Every call is collective. */
#ifndef COMMON_PROGRAM_H
#define COMMON_PROGRAM_H

#include <mirrored/mpi.h>

/* --NAME NUMBER */
typedef struct {
  const char *name, *meaning;
  double value, least, most;
  bool is_whole;
} Option;

typedef struct {
  const char *name, *summary;
  Option *options; /* besides --device and --help */
  size_t option_count;

  /* Set by program_begin. */
  MirroredContext *context;
  int rank, ranks;
} Program;

/* Does not return after --help, nor after refusing an option or the device in one line. */
void program_begin(Program *program, int argc, char **argv);

/* Gives the exit status. */
int program_end(Program *program);

/* The ghosts mirror the first rows of that neighbour. */
MirroredSet *program_set(const Program *program, const char *name, size_t owned, size_t ghosts,
                         int neighbour);

/* Replaces each value by its sum, or other combination, over the ranks. */
void program_combine(MPI_Op op, int count, double *values);

/* Bytes that this rank has copied. */
typedef struct {
  uint64_t to_device, to_host;
} Traffic;

Traffic program_traffic(const Program *program);

/* Prints what all ranks copied between those two times. */
void program_print_traffic(const Program *program, Traffic before, Traffic after);

#endif
