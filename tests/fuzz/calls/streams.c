/* Pins, and streams over one device or two, which may be stopped part of the way. */
#include <string.h>

#include "world.h"

void step_pin(World *world) {
  const Array *array = any_array(world);
  Store *store = array->region.store;
  expect(world, !array->handle, WRONG);
  if (input_chance(&world->input, 2)) {
    expect(world, !store->pins, WRONG);
    store->pins -= CALL(world, mirrored_array_unpin(array->handle));
  } else {
    store->pins += CALL(world, mirrored_array_pin(array->handle));
  }
}

enum { X, Y, FACTOR, TOTAL, OPERANDS };

typedef struct {
  bool overwrites;
  size_t stop; /* the row that fails, or at which the run is cancelled */
  bool cancels;
} Work;

static MirroredStatus add_up(MirroredArray *x, MirroredArray *total) {
  MirroredScalar squares;
  double sum = 0;
  TRY(mirrored_array_dot(x, x, &squares));
  TRY(mirrored_array_read(total, sizeof sum, &sum));
  sum += squares.real;
  return mirrored_array_write(total, sizeof sum, &sum);
}

static MirroredStatus do_block(const MirroredBlock *block, void *user) {
  const Work *work = user;
  MirroredArray *const *arrays = block->arrays;
  CHECK(block->rows && mirrored_array_shape(arrays[X])[0] == block->rows, "a block's rows differ");
  if (!work->cancels && work->stop - block->first < block->rows) return MIRRORED_ERROR_CANCELLED;
  if (work->overwrites) TRY(mirrored_array_copy(arrays[X], arrays[Y]));
  TRY(mirrored_array_axpy(mirrored_scalar_array(arrays[FACTOR]), arrays[X], arrays[Y]));
  return add_up(arrays[X], arrays[TOTAL]);
}

static bool goes_on(uint64_t done, uint64_t total, void *user) {
  const Work *work = user;
  CHECK(done <= total, "more than all is done");
  return !work->cancels || done <= work->stop;
}

static bool set_operands(World *world, MirroredStream *stream, const Array *const *arrays,
                         const Work *work) {
  const MirroredAccess modes[] = {MIRRORED_READ,
                                  work->overwrites ? MIRRORED_WRITE : MIRRORED_READ_WRITE,
                                  MIRRORED_READ, MIRRORED_INC};
  for (size_t i = 0; i < OPERANDS; i++) {
    expect(world, !arrays[i]->handle || arrays[i]->region.store->is_foreign, WRONG);
    if (!CALL(world, (i <= Y ? mirrored_stream_set_rows
                             : mirrored_stream_set_shared)(stream, i, arrays[i]->handle, modes[i])))
      return false;
  }
  MirroredContext *const devices[] = {world->other, world->context, world->context};
  const size_t first = input_below(&world->input, 2), count = 1 + input_below(&world->input, 2);
  expect(world, first == 1 && count == 2, WRONG);
  CALL(world, mirrored_stream_set_devices(stream, count, devices + first));
  const size_t rows = arrays[X]->region.rows;
  CHECK_OK(mirrored_stream_set_block_rows(stream, input_below(&world->input, 4) * (1 + rows / 9)));
  return true;
}

static void expect_of_run(World *world, const Array *const *arrays, const Work *work) {
  const size_t rows = arrays[X]->region.rows;
  expect(world, rows != arrays[Y]->region.rows, WRONG);
  for (size_t i = 0; i < OPERANDS; i++) {
    const bool writes = i == Y || i == TOTAL;
    (rows ? expect : allow)(world, is_busy(world, arrays[i]->region, writes), BUSY);
    for (size_t k = 0; k < OPERANDS && writes; k++)
      expect(world, k != i && regions_overlap(arrays[i]->region, arrays[k]->region), WRONG);
  }
  (work->cancels ? allow : expect)(world, work->stop < rows, CANCELLED);
  allow(world, true, SHORT); /* the other context has a budget */
}

static void run(World *world, MirroredStream *stream, const Array *const *arrays, Work *work) {
  CHECK_OK(mirrored_stream_set_progress(stream, goes_on, work));
  expect_of_run(world, arrays, work);
  double *y = region_values(arrays[Y]->region), *total = region_values(arrays[TOTAL]->region);
  if (CALL(world, mirrored_stream_run(stream, do_block, work))) {
    for (size_t i = 0; i < region_count(arrays[X]->region); i++) {
      const double x = region_values(arrays[X]->region)[i];
      y[i] = (work->overwrites ? x : y[i]) + *region_values(arrays[FACTOR]->region) * x;
      *total += x * x;
    }
  } else if (strstr(mirrored_last_error(), "unspecified")) {
    const double zeros[MAX_VALUES] = {0};
    for (size_t i = Y; i <= TOTAL; i += TOTAL - Y) {
      const Region region = arrays[i]->region;
      CHECK_OK(mirrored_array_write(arrays[i]->handle, region_bytes(region), zeros));
      memset(region_values(region), 0, region_bytes(region));
    }
  }
}

void step_stream(World *world) {
  const size_t rows = choose_rows(world);
  const Array *arrays[OPERANDS];
  for (size_t i = 0; i < OPERANDS; i++) {
    arrays[i] = fitting_array(world, MIRRORED_FLOAT64, i <= Y ? rows : 1, 1, 4);
    const Region region = arrays[i]->region;
    if (region.store->type != MIRRORED_FLOAT64 || region.columns != 1 || !region_is_tame(region) ||
        (i > Y && region.rows != 1))
      return;
  }
  Work work = {.overwrites = input_chance(&world->input, 2), .stop = MAX_VALUES};
  if (input_chance(&world->input, 4)) work.stop = input_below(&world->input, rows);
  work.cancels = input_chance(&world->input, 2);
  MirroredStream *stream = NULL;
  expect(world, !world->context, WRONG);
  if (!CALL(world, mirrored_stream_create(world->context, "fuzzed", &stream))) return;
  if (set_operands(world, stream, arrays, &work)) run(world, stream, arrays, &work);
  CHECK_OK(mirrored_stream_destroy(stream));
}
