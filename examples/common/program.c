#include "program.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "objects.h"

/* Open MPI leaks as it starts and as it ends, so LeakSanitizer checks only what is between. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#define LEAK_SANITIZER(action) __lsan_##action()
#else
#define LEAK_SANITIZER(action) (void)0
#endif

enum { EXIT_USAGE = 2 };

/* All ranks end, and one of them says why. */
__attribute__((format(printf, 3, 4))) static _Noreturn void refuse(Program *program, int speaker,
                                                                   const char *format, ...) {
  char line[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  for (char *c = line; *c; c++)
    if (iscntrl((unsigned char)*c)) *c = ' ';
  if (program->rank == speaker) fprintf(stderr, "%s: %s\n", program->name, line);
  program_end(program);
  exit(EXIT_USAGE);
}

static void print_help(const Program *program) {
  printf("Usage: [mpiexec -n RANKS] %s [--OPTION VALUE]...\n\n%s\n\n", program->name,
         program->summary);
  printf("  %-12s such as host or opencl:0 (default: $MIRRORED_DEVICE, else auto)\n", "--device");
  for (size_t i = 0; i < program->option_count; i++) {
    const Option *option = &program->options[i];
    printf("  %-12s %s (default %g)\n", option->name, option->meaning, option->value);
  }
}

static void parse_number(Program *program, Option *option, const char *text) {
  char *end;
  const double value = strtod(text, &end);
  const bool fits = value >= option->least && value <= option->most;
  if (*end || !fits || (option->is_whole && value != floor(value)))
    refuse(program, 0, "%s takes a %snumber from %g to %g, not \"%s\"", option->name,
           option->is_whole ? "whole " : "", option->least, option->most, text);
  option->value = value;
}

/* Gives the device, or NULL. */
static const char *parse(Program *program, char **words) {
  const char *device = NULL;
  for (; *words; words += 2) {
    Option *option = NULL;
    for (size_t i = 0; i < program->option_count; i++)
      if (strcmp(*words, program->options[i].name) == 0) option = &program->options[i];
    if (!option && strcmp(*words, "--device") != 0)
      refuse(program, 0, "unknown option \"%s\"; --help lists them", *words);
    if (!words[1] || !*words[1]) refuse(program, 0, "%s needs a value", *words);
    if (option)
      parse_number(program, option, words[1]);
    else
      device = words[1];
  }
  return device;
}

void program_begin(Program *program, int argc, char **argv) {
  program_name = program->name;
  LEAK_SANITIZER(disable);
  MPI_Init(&argc, &argv);
  LEAK_SANITIZER(enable);
  MPI_Comm_rank(MPI_COMM_WORLD, &program->rank);
  MPI_Comm_size(MPI_COMM_WORLD, &program->ranks);
  for (int i = 1; i < argc; i++) {
    if (strcmp(argv[i], "--help") != 0) continue;
    if (program->rank == 0) print_help(program);
    exit(program_end(program));
  }

  const bool failed = mirrored_context_create(parse(program, argv + 1), &program->context);
  int first_to_fail = failed ? program->rank : program->ranks;
  MPI_Allreduce(MPI_IN_PLACE, &first_to_fail, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  if (first_to_fail < program->ranks) refuse(program, first_to_fail, "%s", mirrored_last_error());
}

int program_end(Program *program) {
  mirrored_context_destroy(program->context);
  LEAK_SANITIZER(do_leak_check);
  MPI_Finalize();
  if (fflush(stdout) != 0) stop("cannot write to standard output: %s", strerror(errno));
  return EXIT_SUCCESS;
}

MirroredSet *program_set(const Program *program, const char *name, size_t owned, size_t ghosts,
                         int neighbour) {
  int *ranks = zeros(ghosts, sizeof *ranks);
  int64_t *rows = zeros(ghosts, sizeof *rows);
  for (size_t ghost = 0; ghost < ghosts; ghost++)
    ranks[ghost] = neighbour, rows[ghost] = (int64_t)ghost;
  MirroredSet *set;
  must(mirrored_set_create_distributed(program->context, MPI_COMM_WORLD, owned, ghosts, ranks, rows,
                                       &set));
  must(mirrored_set_set_name(set, name));
  free(rows);
  free(ranks);
  return set;
}

void program_combine(MPI_Op op, int count, double *values) {
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, op, MPI_COMM_WORLD);
}

Traffic program_traffic(const Program *program) {
  return (Traffic){mirrored_context_counter(program->context, MIRRORED_BYTES_TO_DEVICE),
                   mirrored_context_counter(program->context, MIRRORED_BYTES_TO_HOST)};
}

void program_print_traffic(const Program *program, Traffic before, Traffic after) {
  double bytes[] = {(double)(after.to_device - before.to_device),
                    (double)(after.to_host - before.to_host)};
  program_combine(MPI_SUM, 2, bytes);
  if (program->rank == 0)
    printf("last step      %.0f bytes to the device, %.0f to the host\n", bytes[0], bytes[1]);
}
