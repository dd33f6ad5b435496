/* The bytes that cross between separate memories, against the stale bytes that were asked for.
 * Random overlapping views are acquired on random sides in random modes, and a model keeps each
 * element's value and the sides that hold it. */
#include <string.h>

#include "harness/harness.h"
#include "harness/raw_opencl.h"

enum { LENGTH = 4096 };

typedef struct {
  int32_t values[LENGTH];
  MirroredAvailability held[LENGTH];
  uint64_t stale_bytes[MIRRORED_DEVICE + 1]; /* asked for on each side */
} Model;

/* These transfers go straight to the queue, so the library does not count them. */
static void load(cl_command_queue queue, const MirroredPointer *pointer, int32_t *values) {
  size_t bytes = pointer->count * sizeof *values;
  if (pointer->read) {
    memcpy(values, pointer->read, bytes);
  } else {
    CHECK_PEER(clEnqueueReadBuffer(queue, pointer->buffer, CL_TRUE, pointer->offset, bytes, values,
                                   0, NULL, NULL));
  }
}

static void store(cl_command_queue queue, const MirroredPointer *pointer, const int32_t *values) {
  size_t bytes = pointer->count * sizeof *values;
  if (pointer->write) {
    memcpy(pointer->write, values, bytes);
  } else {
    CHECK_PEER(clEnqueueWriteBuffer(queue, pointer->buffer, CL_TRUE, pointer->offset, bytes, values,
                                    0, NULL, NULL));
  }
}

static void access_at_random(MirroredArray *array, Model *model, uint64_t step) {
  static const MirroredAccess modes[] = {MIRRORED_READ, MIRRORED_WRITE, MIRRORED_READ_WRITE};
  size_t count = 1 + random_below(4 * step, LENGTH / 8);
  size_t first = random_below(4 * step + 1, LENGTH - count + 1);
  MirroredSide side = random_below(4 * step + 2, 2) ? MIRRORED_DEVICE : MIRRORED_HOST;
  MirroredAccess access = modes[random_below(4 * step + 3, COUNT_OF(modes))];
  MirroredAvailability here = side == MIRRORED_HOST ? MIRRORED_ON_HOST : MIRRORED_ON_DEVICE;
  cl_command_queue queue = queue_of(mirrored_array_context(array));

  MirroredArray *view;
  MirroredPointer pointer;
  check(mirrored_array_view(array, first, count, &view));
  check(mirrored_array_acquire(view, side, access, &pointer));
  if (access != MIRRORED_WRITE) {
    int32_t seen[LENGTH];
    load(queue, &pointer, seen);
    if (memcmp(seen, model->values + first, count * sizeof *seen) != 0)
      fail("access %zu read wrong values", (size_t)step);
    for (size_t i = first; i < first + count; i++) {
      if (!(model->held[i] & here)) model->stale_bytes[side] += sizeof *seen;
      model->held[i] |= here;
    }
  }
  if (access != MIRRORED_READ) {
    for (size_t i = first; i < first + count; i++) {
      model->values[i] = (int32_t)(step * LENGTH + i);
      model->held[i] = here;
    }
    store(queue, &pointer, model->values + first);
  }
  check(mirrored_pointer_release(&pointer));
  check(mirrored_array_destroy(view));
}

int main(void) {
  const size_t accesses = scaled(20000);
  const Label name = label("%zu random views", accesses);
  const Work work = {.name = name.text, .device = SEPARATE_MEMORY};
  if (!is_wanted(work.name, work.device)) return 0;
  MirroredContext *context = open_context(work.device);
  MirroredArray *array;
  check(mirrored_array_create(context, MIRRORED_INT32, 1, &(size_t){LENGTH}, &array));
  static Model model;
  for (size_t i = 0; i < LENGTH; i++) model.held[i] = MIRRORED_ON_BOTH;

  for (uint64_t step = 0; step < accesses; step++) access_at_random(array, &model, step);

  report_count(with_detail(work, "bytes to the device"),
               mirrored_context_counter(context, MIRRORED_BYTES_TO_DEVICE), "stale bytes",
               model.stale_bytes[MIRRORED_DEVICE]);
  report_count(with_detail(work, "bytes to the host"),
               mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST), "stale bytes",
               model.stale_bytes[MIRRORED_HOST]);
  mirrored_array_destroy(array);
  mirrored_context_destroy(context);
}
