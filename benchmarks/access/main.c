/* One acquire and release when there is nothing to copy, against PETSc and libCEED. */
#include "harness/harness.h"
#include "peers.h"

#define NAME "acquire and release"

typedef struct {
  MirroredArray *array;
  MirroredSide side;
} Reader;

/* An array of ones that both sides hold; NULL without such a device. */
static MirroredArray *ones_on(const char *resource) {
  MirroredContext *context = open_context_for(NAME, resource);
  if (!context) return NULL;
  double ones[LENGTH];
  for (int i = 0; i < LENGTH; i++) ones[i] = 1;
  MirroredArray *array;
  check(mirrored_array_create_from(context, MIRRORED_FLOAT64, 1, &(size_t){LENGTH}, ones, &array));
  check(mirrored_array_prefetch(array, MIRRORED_DEVICE));
  check(mirrored_context_synchronize(context));
  mirrored_context_destroy(context);
  return array;
}

static double run(void *state) {
  MirroredArray *array = ((Reader *)state)->array;
  MirroredSide side = ((Reader *)state)->side;
  size_t good = 0;
  double start = now();
  for (int i = 0; i < PAIRS; i++) {
    MirroredPointer pointer;
    check(mirrored_array_acquire(array, side, MIRRORED_READ, &pointer));
    good += pointer.read ? *(const double *)pointer.read == 1 : pointer.buffer != NULL;
    check(mirrored_pointer_release(&pointer));
  }
  check(mirrored_context_synchronize(mirrored_array_context(array)));
  double seconds = now() - start;
  if (good != PAIRS) fail("Mirrored gave a wrong pointer");
  return seconds / PAIRS;
}

static Side side_of(const char *name, Reader *reader) {
  return (Side){.name = name, .run = reader->array ? run : NULL, .state = reader};
}

int main(void) {
  enum { CEED, PETSC, MARKER, OURS };
  if (!is_wanted(NAME, NULL)) return 0;
  Side ceed = ceed_open();
  Side petsc = petsc_open();
  MirroredArray *one_buffer = ones_on("host");
  MirroredArray *two_buffers = ones_on(SEPARATE_MEMORY);
  Side sides[] = {ceed,
                  petsc,
                  marker_side(two_buffers),
                  side_of("host backend", &(Reader){one_buffer, MIRRORED_HOST}),
                  side_of("OpenCL, host side", &(Reader){two_buffers, MIRRORED_HOST}),
                  side_of("OpenCL, device side", &(Reader){two_buffers, MIRRORED_DEVICE})};
  race(NAME, (Schedule){.rounds = 15, .untimed_runs = 1, .timed_runs = 2}, sides, COUNT_OF(sides));

  const Work works[] = {{.name = NAME, .device = "host", .detail = "a host pointer"},
                        {.name = NAME, .device = SEPARATE_MEMORY, .detail = "a host pointer"},
                        {.name = NAME, .device = SEPARATE_MEMORY, .detail = "a device pointer"}};
  for (size_t i = 0; i < COUNT_OF(works); i++) {
    report_time(works[i], &sides[OURS + i], &sides[PETSC], 2);
    report_speed(works[i], &sides[OURS + i], &sides[CEED], 1);
  }
  if (two_buffers) report_time(works[2], &sides[OURS + 2], &sides[MARKER], NO_TARGET);
  mirrored_array_destroy(one_buffer);
  mirrored_array_destroy(two_buffers);
  petsc_close(&petsc);
  ceed_close(&ceed);
}
