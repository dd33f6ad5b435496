/* A large array crosses to a device with separate memory and back, against memcpy. */
#include <stdlib.h>
#include <string.h>

#include "harness/binding.h"
#include "harness/harness.h"

#define BYTES scaled((size_t)256 << 20)

typedef struct {
  MirroredArray *array;
  MirroredSide from, to;
} Crossing;

typedef struct {
  char *from, *to;
} Buffers;

static void visit(MirroredArray *array, MirroredSide side, MirroredAccess access) {
  MirroredPointer pointer;
  check(mirrored_array_acquire(array, side, access, &pointer));
  check(mirrored_pointer_release(&pointer));
  check(mirrored_context_synchronize(mirrored_array_context(array)));
}

static double run_mirrored(void *state) {
  const Crossing *crossing = state;
  MirroredContext *context = mirrored_array_context(crossing->array);
  MirroredCounter counter =
      crossing->to == MIRRORED_DEVICE ? MIRRORED_BYTES_TO_DEVICE : MIRRORED_BYTES_TO_HOST;
  visit(crossing->array, crossing->from, MIRRORED_READ_WRITE); /* makes the other side stale */
  uint64_t before = mirrored_context_counter(context, counter);

  double start = now();
  visit(crossing->array, crossing->to, MIRRORED_READ);
  double seconds = now() - start;

  if (mirrored_context_counter(context, counter) - before != BYTES)
    fail("the array did not cross exactly once");
  return seconds;
}

static double run_memcpy(void *state) {
  const Buffers *buffers = state;
  double start = now();
  memcpy(buffers->to, buffers->from, BYTES);
  return now() - start;
}

static double run_split_memcpy(void *state) {
  const Buffers *buffers = state;
  size_t parts = core_count();
  double start = now();
#pragma omp parallel for
  for (size_t part = 0; part < parts; part++) {
    size_t first = BYTES * part / parts, end = BYTES * (part + 1) / parts;
    memcpy(buffers->to + first, buffers->from + first, end - first);
  }
  return now() - start;
}

/* The twin is written on the device, so its values have crossed both ways. */
static void check_round_trip(MirroredArray *array, const Buffers *buffers) {
  MirroredContext *context = mirrored_array_context(array);
  MirroredArray *twin;
  check(mirrored_array_create(context, MIRRORED_UINT8, 1, &(size_t){BYTES}, &twin));
  check(mirrored_array_copy(array, twin));
  memset(buffers->to, 0, BYTES);
  check(mirrored_array_read(twin, BYTES, buffers->to));
  if (memcmp(buffers->to, buffers->from, BYTES) != 0) fail("the array changed on its way");
  check(mirrored_array_destroy(twin));
}

static void check_memcpy(const Side *side, const Buffers *buffers) {
  memset(buffers->to, 0, BYTES);
  side->run(side->state);
  if (memcmp(buffers->to, buffers->from, BYTES) != 0) fail("%s made a wrong copy", side->name);
}

int main(void) {
  const Label names[] = {label("%zu MB to the device", BYTES >> 20),
                         label("%zu MB to the host", BYTES >> 20)};
  const bool wanted[] = {is_wanted(names[0].text, SEPARATE_MEMORY),
                         is_wanted(names[1].text, SEPARATE_MEMORY)};
  if (!wanted[0] && !wanted[1]) return 0;
  MirroredContext *context = open_context(SEPARATE_MEMORY);
  Buffers buffers = {allocate(BYTES, 1), allocate(BYTES, 1)};
  for (size_t i = 0; i < BYTES; i += 64) buffers.from[i] = (char)random_below(i, 128);
  MirroredArray *array;
  check(mirrored_array_create_from(context, MIRRORED_UINT8, 1, &(size_t){BYTES}, buffers.from,
                                   &array));

  Crossing up = {array, MIRRORED_HOST, MIRRORED_DEVICE};
  Crossing down = {array, MIRRORED_DEVICE, MIRRORED_HOST};
  Side sides[] = {{.name = "to the device", .run = wanted[0] ? run_mirrored : NULL, .state = &up},
                  {.name = "to the host", .run = wanted[1] ? run_mirrored : NULL, .state = &down},
                  {.name = "memcpy", .run = run_memcpy, .state = &buffers},
                  {.name = "memcpy on every core",
                   .run = run_split_memcpy,
                   .bind = bind_openmp,
                   .state = &buffers}};
  race("large copies", USUAL_SCHEDULE, sides, COUNT_OF(sides));
  check_memcpy(&sides[2], &buffers);
  check_memcpy(&sides[3], &buffers);
  check_round_trip(array, &buffers);

  for (int way = 0; way < 2; way++) {
    const Work work = {
        .name = names[way].text, .device = SEPARATE_MEMORY, .bytes = 2 * (double)BYTES};
    report_speed(work, &sides[way], &sides[2], 0.9);
    report_speed(work, &sides[way], &sides[3], 0.9);
  }
  mirrored_array_destroy(array);
  mirrored_context_destroy(context);
  free(buffers.from);
  free(buffers.to);
}
