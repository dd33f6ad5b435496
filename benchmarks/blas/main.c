/* dot, nrm2 and axpy on the host and on OpenCL, each against the best of the peers. */
#include <math.h>
#include <stdlib.h>

#include "harness/harness.h"
#include "vectors.h"

/* Ours, then the peers on OpenCL, then those on the host. */
enum { HOST, OPENCL, CLBLAST, VIENNACL_OPENCL, VIENNACL_OPENMP, OPENBLAS, PETSC, LIBRARIES };
enum { FIRST_PEER = CLBLAST, PEERS = LIBRARIES - FIRST_PEER, OPENCL_PEERS = 2 };

static const char *const operation_names[] = {[DOT] = "dot", [NRM2] = "nrm2", [AXPY] = "axpy"};

typedef struct {
  const char *name;
  Vectors *vectors; /* NULL if the library is missing */
  Operation operation;
  int axpys;
} Library;

/* The sums of x x and of x y at the start, in extended precision. */
static double xx, xy;

static void work_out_sums(void) {
  double *x = initial_x(0, LENGTH), *y = initial_y(0, LENGTH);
  long double squares = 0, products = 0;
  for (size_t i = 0; i < LENGTH; i++) {
    squares += (long double)x[i] * x[i];
    products += (long double)x[i] * y[i];
  }
  xx = (double)squares;
  xy = (double)products;
  free(x);
  free(y);
}

static double run(void *state) {
  Library *library = state;
  double result = NAN;
  double seconds = library->vectors->apply(library->vectors, library->operation, &result);
  switch (library->operation) {
  case DOT: check_close(library->name, result, xy + library->axpys * ALPHA * xx, 1e-11); break;
  case NRM2: check_close(library->name, result, sqrt(xx), 1e-11); break;
  case AXPY: library->axpys++; break;
  }
  return seconds;
}

static void open_libraries(Library libraries[LIBRARIES]) {
  MirroredContext *host = open_context("host");
  MirroredContext *opencl = open_context_if_present("opencl");
  libraries[HOST].vectors = open_mirrored(host);
  if (opencl) libraries[OPENCL].vectors = open_mirrored(opencl);
#ifdef HAVE_CLBLAST
  if (opencl) libraries[CLBLAST].vectors = open_clblast(opencl);
#endif
#ifdef HAVE_VIENNACL
  if (opencl) libraries[VIENNACL_OPENCL].vectors = open_viennacl_opencl(opencl);
  libraries[VIENNACL_OPENMP].vectors = open_viennacl_openmp();
#endif
#ifdef HAVE_OPENBLAS
  libraries[OPENBLAS].vectors = open_openblas();
#endif
#ifdef HAVE_PETSC
  libraries[PETSC].vectors = open_petsc(core_count());
#endif
  mirrored_context_destroy(host);
  mirrored_context_destroy(opencl);
}

static void compare(Operation operation, Library libraries[LIBRARIES]) {
  Side sides[LIBRARIES];
  for (int i = 0; i < LIBRARIES; i++) {
    Library *library = &libraries[i];
    library->operation = operation;
    sides[i] =
        (Side){.name = library->name, .run = library->vectors ? run : NULL, .state = library};
  }
  Label work = label("%s of 2e7", operation_names[operation]);
  race(work.text, (Schedule){.rounds = 7, .untimed_runs = 1, .timed_runs = 2}, sides, LIBRARIES);

  const Side *best = fastest(sides + FIRST_PEER, PEERS);
  Label on_opencl = label("%s, OpenCL", work.text);
  report_speed(label("%s, host", work.text).text, &sides[HOST], best, 0.95);
  report_speed(on_opencl.text, &sides[OPENCL], best, 0.95);
  if (operation != AXPY)
    report_speed(label("%s, among OpenCL peers", on_opencl.text).text, &sides[OPENCL],
                 fastest(sides + FIRST_PEER, OPENCL_PEERS), 2);
}

int main(void) {
  Label petsc = label("PETSc on %d ranks", core_count());
  Library libraries[LIBRARIES] = {
      [HOST] = {.name = "Mirrored on the host"},
      [OPENCL] = {.name = "Mirrored on OpenCL"},
      [CLBLAST] = {.name = "CLBlast"},
      [VIENNACL_OPENCL] = {.name = "ViennaCL on OpenCL"},
      [VIENNACL_OPENMP] = {.name = "ViennaCL on OpenMP"},
      [OPENBLAS] = {.name = "OpenBLAS"},
      [PETSC] = {.name = petsc.text},
  };
  work_out_sums();
  open_libraries(libraries);
  compare(DOT, libraries);
  compare(NRM2, libraries);
  compare(AXPY, libraries);

  for (Library *library = libraries; library < libraries + LIBRARIES; library++) {
    if (!library->vectors) {
      report_missing("dot, nrm2 and axpy", library->name);
      continue;
    }
    library->operation = DOT; /* whose value shows that every axpy was done */
    run(library);
    library->vectors->close(library->vectors);
  }
}
