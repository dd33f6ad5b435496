/* dot, nrm2 and axpy on the host and on OpenCL, each against the best of the peers. */
#include <math.h>
#include <stdlib.h>

#include "harness/binding.h"
#include "harness/harness.h"
#include "vectors.h"

/* Ours, then the peers on OpenCL, then those on the host. */
enum { HOST, OPENCL, CLBLAST, VIENNACL_OPENCL, VIENNACL_OPENMP, OPENBLAS, PETSC, LIBRARIES };
enum { FIRST_PEER = CLBLAST, PEERS = LIBRARIES - FIRST_PEER, OPENCL_PEERS = 2 };

static const struct {
  const char *name;
  int passes; /* over a vector */
} operations[] = {[DOT] = {"dot", 2}, [NRM2] = {"nrm2", 1}, [AXPY] = {"axpy", 3}};

static Label name_of(Operation operation) {
  return label("%s of %zu doubles", operations[operation].name, LENGTH);
}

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
  MirroredContext *host = open_context_for(NULL, "host");
  MirroredContext *opencl = open_context_if_present("opencl");
  if (host) libraries[HOST].vectors = open_mirrored(host);
  if (opencl && is_wanted(NULL, "opencl")) libraries[OPENCL].vectors = open_mirrored(opencl);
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
  const Label name = name_of(operation);
  if (!is_wanted(name.text, NULL)) return;
  Side sides[LIBRARIES];
  for (int i = 0; i < LIBRARIES; i++) {
    Library *library = &libraries[i];
    library->operation = operation;
    sides[i] =
        (Side){.name = library->name, .run = library->vectors ? run : NULL, .state = library};
  }
#ifdef HAVE_VIENNACL
  sides[VIENNACL_OPENMP].bind = bind_openmp;
#endif
  drop_slow_sides(name.text, sides + FIRST_PEER, OPENCL_PEERS);
  drop_slow_sides(name.text, sides + FIRST_PEER + OPENCL_PEERS, PEERS - OPENCL_PEERS);
  race(name.text, (Schedule){.rounds = 11, .untimed_runs = 1, .timed_runs = 3}, sides, LIBRARIES);

  const Side *best = fastest(sides + FIRST_PEER, PEERS);
  const Work work = {.name = name.text,
                     .device = "opencl",
                     .bytes = (double)(operations[operation].passes * LENGTH * sizeof(double))};
  report_speed(on_device(work, "host"), &sides[HOST], best, 0.95);
  report_speed(work, &sides[OPENCL], best, 0.95);
  if (operation != AXPY)
    report_speed(with_detail(work, "among OpenCL peers"), &sides[OPENCL],
                 fastest(sides + FIRST_PEER, OPENCL_PEERS), 2);
}

static void report_missing_peer(const char *peer) {
  for (Operation operation = DOT; operation <= AXPY; operation++) {
    const Label name = name_of(operation);
    report_missing((Work){.name = name.text}, peer);
  }
}

int main(void) {
  if (!is_wanted(name_of(DOT).text, NULL) && !is_wanted(name_of(NRM2).text, NULL) &&
      !is_wanted(name_of(AXPY).text, NULL))
    return 0;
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
      if (library >= libraries + FIRST_PEER) report_missing_peer(library->name);
      continue;
    }
    library->operation = DOT; /* whose value shows that every axpy was done */
    run(library);
    library->vectors->close(library->vectors);
  }
}
