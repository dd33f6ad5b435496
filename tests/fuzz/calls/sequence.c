/* Sequences of public calls on `debug` and `host`, with bad arguments and any order of destruction.
 * Each call must succeed or fail as the model says, a failure has a message and changes no value,
 * and in the end all memory is back. The kernels are fixed: no input is compiled. */
#include <stdlib.h>

#include "base/numbers.h"
#include "world.h"

enum { MAX_STEPS = 120, MOST_MADE_IN_A_STEP = 10 };

typedef struct {
  const char *resource;
  bool has_budget;
  MirroredContext *context; /* kept between inputs, with its kernels */
} Device;

/* Those after the first USUAL_DEVICES have kernels of other shapes. */
static Device devices[] = {
    {"debug,threads=1", false, NULL},
    {"host,threads=2", false, NULL},
    {"debug,threads=1,pool=off,pinned=8K", false, NULL},
    {"debug,threads=1,memory=32K", true, NULL},
    {"debug,threads=1,memory=6K", true, NULL},
    {"debug,threads=1,strategy=atomics", false, NULL},
    {"debug,threads=1,strategy=colours,memory=64K", true, NULL},
};
enum { USUAL_DEVICES = 5 };

static MirroredContext *kept_context(Device *device) {
  if (!device->context) CHECK_OK(mirrored_context_create(device->resource, &device->context));
  return device->context;
}

/* ---- Steps on the context, and on any object ---- */

static void step_context(World *world) {
  const size_t choice = input_below(&world->input, 4);
  expect(world, !world->context, WRONG);
  if (choice == 0) {
    CALL(world, mirrored_context_trim(world->context));
  } else if (choice == 1) {
    CALL(world, mirrored_context_synchronize(world->context));
  } else {
    CALL(world, mirrored_context_set_offloading(world->context, choice == 2));
  }
}

#define DESTROY(world, kind, object)                                                       \
  do {                                                                                     \
    if (CALL(world, mirrored_##kind##_destroy((object)->handle))) (object)->handle = NULL; \
  } while (0)

enum { KINDS = 5 };

static void destroy_object(World *world, size_t kind, size_t index) {
  if (kind == 0) DESTROY(world, set, &world->sets[index]);
  if (kind == 1) DESTROY(world, map, &world->maps[index]);
  if (kind == 2) DESTROY(world, dat, &world->dats[index]);
  if (kind == 3) DESTROY(world, parloop, &world->loops[index]);
  if (kind == 4) DESTROY(world, matrix, &world->sparses[index]);
}

static void step_destroy(World *world) {
  const size_t kind = input_below(&world->input, KINDS);
  if (!input_chance(&world->input, 16)) {
    destroy_object(world, kind, input_below(&world->input, 4));
  } else if (CALL(world, mirrored_context_destroy(world->context))) {
    world->context = NULL;
  }
}

static void (*const steps[])(World *) = {
    step_read,    step_create,        step_view,    step_view,     step_write,     step_acquire,
    step_acquire, step_acquire,       step_release, step_move,     step_move,      step_retain,
    step_update,  step_update,        step_reduce,  step_dat,      step_loop,      step_run,
    step_run,     step_rebind,        step_sparse,  step_multiply, step_zero_rows, step_diagonal,
    step_context, step_destroy_array, step_destroy, step_pin,      step_stream,    step_stream};

/* ---- A sequence ---- */

static bool has_room(const World *world) {
  const size_t most = size_max(size_max(world->set_count, world->map_count),
                               size_max(world->dat_count, world->loop_count));
  return world->array_count + MOST_MADE_IN_A_STEP < MAX_ARRAYS &&
         size_max(most, world->sparse_count) + MOST_MADE_IN_A_STEP < MAX_OBJECTS;
}

static void destroy_arrays(World *world, size_t parity) {
  for (size_t i = parity; i < world->array_count; i += 2) {
    Array *array = &world->arrays[i];
    if (array->handle) array_check(world, array);
    while (array->handle) array_destroy(world, array);
  }
}

/* order decides what goes first. Nothing may fail now, whatever the budget. */
static void destroy_all(World *world, size_t order) {
  for (size_t i = 0; i < MAX_POINTERS; i++) pointer_release(world, &world->pointers[i]);
  world->has_budget = false;
  for (size_t turn = 0; turn < KINDS + 3; turn++) {
    const size_t kind = (turn * (order / 8 * 2 + 1) + order) % (KINDS + 3);
    for (size_t i = 0; kind < KINDS && i < MAX_OBJECTS; i++) destroy_object(world, kind, i);
    if (kind == KINDS) CHECK_OK(mirrored_context_destroy(world->context));
    if (kind > KINDS) destroy_arrays(world, kind % 2);
  }
  for (Store *store = world->stores; store < world->stores + world->store_count; store++) {
    CHECK(!store->is_taken, "memory that was taken over never came back");
    free(store->lent[0]);
    free(store->lent[1]);
    free(store->values);
  }
}

static void check_idle(MirroredContext *context) {
  CHECK(!mirrored_context_counter(context, MIRRORED_DEVICE_BYTES_USED) &&
            !mirrored_context_counter(context, MIRRORED_HOST_BYTES_USED),
        "memory is still in use, with no object left");
  CHECK(mirrored_context_counter(context, MIRRORED_DEVICE_BYTES_PEAK) <=
            mirrored_context_property(context, MIRRORED_PROPERTY_BUDGET_BYTES),
        "the budget was passed");
  CHECK_OK(mirrored_context_trim(context));
  CHECK_OK(mirrored_context_set_offloading(context, true));
}

void fuzz_calls(Input input) {
  static World world;
  static Device other = {"debug,threads=1,memory=16K", true, NULL};
  Device *device =
      &devices[input_below(&input, fuzz_is_thorough ? COUNT_OF(devices) : USUAL_DEVICES)];
  const bool is_fresh = input_chance(&input, 256);
  const size_t order = input_below(&input, 32);
  world = (World){.input = input, .other = kept_context(&other), .has_budget = device->has_budget};
  if (is_fresh) {
    CHECK_OK(mirrored_context_create(device->resource, &world.context));
  } else {
    CHECK_OK(mirrored_context_retain(world.context = kept_context(device)));
  }
  for (size_t step = 0; step < MAX_STEPS && world.input.size && has_room(&world); step++)
    INPUT_CHOICE(&world.input, steps)(&world);
  destroy_all(&world, order);
  if (!is_fresh) check_idle(device->context);
  check_idle(other.context);
}
