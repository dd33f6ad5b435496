/* Stories of a device with too little memory: eviction, work in blocks, and streams. */
#include "story.h"

enum { ROWS = 64, MANY_ROWS = 256 };

#define APART (DEBUG_ONLY | DRIVER_ONLY | ANY_CUDA)

static MirroredArray *counting(size_t count) {
  double values[MANY_ROWS];
  for (size_t i = 0; i < count; i++) values[i] = (double)i;
  return story_list(MIRRORED_FLOAT64, count, values);
}

static void expect_multiples(MirroredArray *array, double factor) {
  double values[MANY_ROWS];
  size_t count = mirrored_array_count(array);
  for (size_t i = 0; i < count; i++) values[i] = factor * (double)i;
  story_check_values(__FILE__, __LINE__, array, count, values);
}

static uint64_t counter(MirroredCounter which) {
  return mirrored_context_counter(story_context, which);
}

/* There is room for three of the arrays, and each that goes has values that the host lacks. */
STORY(arrays_are_evicted, APART, USUAL_FAULTS & ~ONLY(BUILD), "memory=1536") {
  MirroredArray *x = counting(ROWS), *others[3];
  uint64_t evictions = counter(MIRRORED_EVICTIONS);
  for (size_t i = 0; i < LENGTH(others); i++) others[i] = story_list(MIRRORED_FLOAT64, ROWS, NULL);
  STEP(mirrored_array_pin(x));
  for (size_t turn = 0; turn < 6; turn++)
    STEP(mirrored_array_axpy(REAL((double)turn), x, others[turn % 3]));
  STEP(mirrored_array_unpin(x));
  for (size_t i = 0; i < LENGTH(others); i++) expect_multiples(others[i], 2.0 * (double)i + 3);
  EXPECT(counter(MIRRORED_EVICTIONS) > evictions ||
         mirrored_context_property(story_context, MIRRORED_PROPERTY_ONE_BUFFER));
}

STORY(algebra_goes_in_blocks, APART, USUAL_FAULTS & ~ONLY(BUILD), "memory=3000") {
  MirroredArray *x = counting(MANY_ROWS), *y = counting(MANY_ROWS);
  MirroredScalar dot;
  STEP(mirrored_array_axpy(REAL(2), x, y));
  STEP(mirrored_array_dot(x, y, &dot));
  expect_multiples(y, 3);
  EXPECT(dot.real == 3 * (255.0 * 256 * 511 / 6));
}

STORY(a_direct_loop_goes_in_blocks, DEBUG_ONLY, USUAL_FAULTS & ~ONLY(BUILD), "memory=3000") {
  static const char source[] =
      KERNEL(void add(double *y, const double *x, double *sum) { *y += *x, *sum += *x; });
  MirroredSet *set = story_set(MANY_ROWS);
  MirroredArray *x = counting(MANY_ROWS), *y = counting(MANY_ROWS), *sum = STORY_DOUBLES(1);
  MirroredDat *in = NULL, *out = NULL;
  MAKE(dat, in, mirrored_dat_wrap(set, x, &in));
  MAKE(dat, out, mirrored_dat_wrap(set, y, &out));
  MirroredParloop *loop = story_loop(
      set, "add", source, ARGUMENTS(DIRECT(READ_WRITE, out), DIRECT(READ, in), GLOBAL(INC, sum)));
  STEP(mirrored_parloop_run(loop));
  expect_multiples(y, 2);
  EXPECT_VALUES(sum, 1 + 255 * 128);
}

/* ---- Streams ---- */

static MirroredStatus destroy_stream(void *stream) {
  return mirrored_stream_destroy(stream);
}

/* Scales its rows, and counts them. */
static MirroredStatus scale_block(const MirroredBlock *block, void *user) {
  (void)user;
  MirroredPointer count;
  MirroredStatus status =
      mirrored_array_scale(mirrored_scalar_array(block->arrays[1]), block->arrays[0]);
  if (status == MIRRORED_OK)
    status = mirrored_array_acquire(block->arrays[2], MIRRORED_HOST, MIRRORED_READ_WRITE, &count);
  if (status != MIRRORED_OK) return status;
  *(double *)count.write += (double)block->rows;
  return mirrored_pointer_release(&count);
}

static void stream_twice(size_t device_count) {
  MirroredContext *home = story_context;
  MirroredContext *devices[] = {story_open("debug,threads=1,deterministic=on"), home};
  story_context = home;
  MirroredArray *x = counting(ROWS), *factor = STORY_DOUBLES(2), *count = STORY_DOUBLES(1);
  MirroredStream *stream = NULL;
  STEP(mirrored_stream_create(home, "scale", &stream));
  story_keep(stream, destroy_stream, NULL);
  STEP(mirrored_stream_set_devices(stream, device_count, devices + 2 - device_count));
  STEP(mirrored_stream_set_rows(stream, 0, x, MIRRORED_READ_WRITE));
  STEP(mirrored_stream_set_shared(stream, 1, factor, MIRRORED_READ));
  STEP(mirrored_stream_set_shared(stream, 2, count, MIRRORED_INC));
  STEP(mirrored_stream_set_block_rows(stream, ROWS / 4));
  for (int run = 0; run < 2; run++) STEP(mirrored_stream_run(stream, scale_block, NULL));
  expect_multiples(x, 4);
  EXPECT_VALUES(count, 1 + 2 * ROWS);
}

STORY(a_stream_runs_on_its_own_device, APART, USUAL_FAULTS & ~ONLY(BUILD), "memory=400") {
  stream_twice(1);
}

STORY(a_stream_runs_on_two_devices, HOST_ONLY, USUAL_FAULTS, NULL) {
  stream_twice(2);
}
