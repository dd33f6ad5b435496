/* Arrays, views, pointers and borrowing. */
#include <stdlib.h>

#include "world.h"

static double scratch[MAX_VALUES];

/* ---- Making ---- */

size_t choose_rows(World *world) {
  static const size_t sizes[] = {4, 4, 4, 8, 8, 2, 1, 1, 0, 3, 5, LARGE_ROWS};
  return INPUT_CHOICE(&world->input, sizes);
}

static Array *add_array(World *world, Region region) {
  Array *array = &world->arrays[world->array_count++];
  *array = (Array){.region = region};
  return array;
}

/* With no room to spare, so that the sanitizer sees any access beyond it. */
static void *copy_of(Region region) {
  void *memory = malloc(region_bytes(region) + !region_count(region));
  CHECK(memory, "no memory");
  region_export(region, memory);
  return memory;
}

static void give_back(void *memory, size_t bytes, void *user) {
  (void)bytes;
  Store *store = user;
  CHECK(store->is_taken, "memory was given back twice");
  store->is_taken = false;
  free(memory);
}

static void borrow_device(World *world, MirroredContext *context, const size_t *shape,
                          Array *array) {
  Store *store = array->region.store;
  const MirroredAvailability valid = (MirroredAvailability)(3 - input_below(&world->input, 4));
  const bool has_host = !input_chance(&world->input, 3);
  if (has_host) store->lent[0] = copy_of(array->region);
  store->lent[1] = copy_of(array->region);
  if (has_host && valid != MIRRORED_ON_BOTH && region_count(array->region))
    *(char *)store->lent[valid == MIRRORED_ON_HOST] ^= 1;
  expect(world, !valid || (valid & MIRRORED_ON_HOST && !has_host && region_count(array->region)),
         WRONG);
  array->borrows =
      CALL(world, mirrored_array_wrap_device(context, store->type, 2, shape, store->lent[1], 0,
                                             store->lent[0], valid, &array->handle));
}

static void open_array(World *world, MirroredContext *context, Array *array) {
  Store *store = array->region.store;
  const MirroredType type = store->type;
  const size_t shape[] = {array->region.rows, array->region.columns};
  const size_t way = input_below(&world->input, 7);
  if (way != 3) region_draw(world, array->region);
  expect(world, !context, WRONG);
  if (way < 3) {
    region_export(array->region, scratch);
    CALL(world, mirrored_array_create_from(context, type, 2, shape, scratch, &array->handle));
  } else if (way == 3) {
    CALL(world, mirrored_array_create(context, type, 2, shape, &array->handle));
  } else if (way == 4) {
    store->lent[0] = copy_of(array->region);
    array->borrows = CALL(
        world, mirrored_array_wrap_host(context, type, 2, shape, store->lent[0], &array->handle));
  } else if (way == 5) {
    void *data = copy_of(array->region);
    store->is_taken = true;
    if (!CALL(world, mirrored_array_take_host(context, type, 2, shape, data, give_back, store,
                                              &array->handle)))
      give_back(data, 0, store);
  } else {
    borrow_device(world, context, shape, array);
  }
}

Array *new_array(World *world, MirroredType type, size_t rows, size_t columns, size_t bound) {
  Store *store = &world->stores[world->store_count++];
  *store = (Store){.values = calloc(rows * columns + 1, sizeof(double)),
                   .type = type,
                   .bound = bound,
                   .is_foreign = input_chance(&world->input, 64)};
  CHECK(store->values, "no memory");
  Array *array = add_array(world, (Region){store, 0, rows, columns});
  open_array(world, store->is_foreign ? world->other : world->context, array);
  return array;
}

void step_create(World *world) {
  Input *input = &world->input;
  if (input_chance(input, 16)) {
    static const size_t shapes[][2] = {{SIZE_MAX, 2}, {SIZE_MAX / 4, 1}, {1ULL << 32, 1ULL << 32}};
    MirroredArray *array = NULL;
    const MirroredType type = (MirroredType)(MIRRORED_INT32 + input_below(input, 10));
    const size_t *shape = INPUT_CHOICE(input, shapes);
    expect(world, true, WRONG | SHORT);
    CALL(world, mirrored_array_create(world->context, type, 2, shape, &array));
    return;
  }
  const MirroredType type = input_chance(input, 4) ? MIRRORED_INT32 : MIRRORED_FLOAT64;
  const size_t rows = choose_rows(world);
  new_array(world, type, rows, 1 + input_chance(input, 4), 4);
}

Array *any_array(World *world) {
  if (!world->array_count) return new_array(world, MIRRORED_FLOAT64, 4, 1, 0);
  return &world->arrays[world->array_count - 1 - input_below(&world->input, world->array_count)];
}

Array *fitting_array(World *world, MirroredType type, size_t rows, size_t columns, size_t bound) {
  if (input_chance(&world->input, 16)) return any_array(world);
  size_t passed = input_below(&world->input, 4);
  for (Array *array = world->arrays; array < world->arrays + world->array_count; array++)
    if (array->handle && array->region.store->type == type && array->region.rows == rows &&
        array->region.columns == columns && array->region.store->bound <= bound && passed-- == 0)
      return array;
  return new_array(world, type, rows, columns, bound);
}

void expect_array(World *world, const Array *array, MirroredType type, size_t count) {
  const Store *store = array->region.store;
  expect(world, !array->handle || store->is_foreign, WRONG);
  expect(world, store->type != type || region_count(array->region) != count, WRONG);
}

void step_view(World *world) {
  Input *input = &world->input;
  const Array *base = any_array(world);
  Region region = base->region;
  MirroredArray *view = NULL;
  expect(world, !base->handle, WRONG);
  if (input_chance(input, 4)) {
    const size_t columns = 1 + input_below(input, 2);
    const size_t shape[] = {region_count(region) / columns, columns};
    expect(world, region_count(region) % columns, WRONG);
    if (!CALL(world, mirrored_array_reshape(base->handle, 2, shape, &view))) return;
    region = (Region){region.store, region.first, shape[0], columns};
  } else {
    const size_t first = input_below(input, region.rows + 2);
    const size_t rows = input_chance(input, 2)    ? choose_rows(world)
                        : input_chance(input, 16) ? SIZE_MAX - first + 1
                                                  : region.rows - first;
    expect(world, first > region.rows || rows > region.rows - first, WRONG);
    if (!CALL(world, mirrored_array_view(base->handle, first, rows, &view))) return;
    region = (Region){region.store, region.first + first * region.columns, rows, region.columns};
  }
  add_array(world, region)->handle = view;
}

/* ---- Destroying ---- */

void step_retain(World *world) {
  Array *array = any_array(world);
  expect(world, !array->handle, WRONG);
  array->retains += CALL(world, mirrored_array_retain(array->handle));
}

/* Borrowed memory is freed at once, so the sanitizer sees any later use. */
void array_destroy(World *world, Array *array) {
  Store *store = array->region.store;
  const bool ends_borrow = array->borrows && !array->retains;
  allow(world, ends_borrow && is_busy(world, array->region, true), BUSY);
  if (!CALL(world, mirrored_array_destroy(array->handle))) return;
  if (array->retains) {
    array->retains--;
    return;
  }
  array->handle = NULL;
  array->borrows = false;
  for (size_t side = 0; side < 2 && ends_borrow; side++) {
    if (store->lent[side]) region_check(array->region, store->lent[side]);
    free(store->lent[side]);
    store->lent[side] = NULL;
  }
}

void step_destroy_array(World *world) {
  array_destroy(world, any_array(world));
}

/* ---- Values ---- */

void array_check(World *world, const Array *array) {
  expect(world, !array->handle, WRONG);
  expect(world, is_busy(world, array->region, false), BUSY);
  if (!CALL(world, mirrored_array_read(array->handle, region_bytes(array->region), scratch)))
    return;
  region_check(array->region, scratch);
  CHECK(mirrored_array_availability(array->handle) & MIRRORED_ON_HOST, "read, yet not on the host");
}

void step_read(World *world) {
  array_check(world, any_array(world));
}

void array_assign(World *world, Array *array, const double *values) {
  const Region region = array->region;
  Store source = {.values = (double *)values, .type = region.store->type};
  region_export((Region){&source, 0, region.rows, region.columns}, scratch);
  const size_t surplus = input_chance(&world->input, 32);
  const uint64_t version = mirrored_array_version(array->handle);
  expect(world, !array->handle || surplus, WRONG);
  expect(world, is_busy(world, region, true), BUSY);
  if (!CALL(world, mirrored_array_write(array->handle, region_bytes(region) + surplus, scratch)))
    return;
  CHECK(mirrored_array_version(array->handle) > version, "a write left the version as it was");
  for (size_t i = 0; i < region_count(region); i++) region_values(region)[i] = values[i];
}

void step_write(World *world) {
  static double values[MAX_VALUES];
  Array *array = any_array(world);
  Store drawn = *array->region.store;
  drawn.values = values;
  region_draw(world, (Region){&drawn, 0, array->region.rows, array->region.columns});
  array_assign(world, array, values);
}

/* ---- Pointers and sides ---- */

static MirroredSide choose_side(World *world) {
  static const int sides[] = {MIRRORED_DEVICE, MIRRORED_HOST, MIRRORED_ACTIVE};
  const bool is_wrong = input_chance(&world->input, 32);
  expect(world, is_wrong, WRONG);
  return (MirroredSide)(is_wrong ? 3 : INPUT_CHOICE(&world->input, sides));
}

/* Whatever happened meanwhile, the pointer still shows the values. */
void pointer_release(World *world, Pointer *held) {
  const Region region = held->region;
  if (region.store) region_check(region, held->pointer.read);
  if (region.store && held->pointer.write && input_chance(&world->input, 2)) {
    region_draw(world, region);
    region_export(region, held->pointer.write);
  }
  if (region.store) held->stale_copy = held->pointer;
  expect(world, !region.store, WRONG);
  CALL(world, mirrored_pointer_release(region.store ? &held->pointer : &held->stale_copy));
  held->region.store = NULL;
}

void step_release(World *world) {
  pointer_release(world, &INPUT_CHOICE(&world->input, world->pointers));
}

void step_acquire(World *world) {
  Pointer *held = &INPUT_CHOICE(&world->input, world->pointers);
  if (held->region.store) pointer_release(world, held);
  const Array *array = any_array(world);
  const MirroredAccess access = (MirroredAccess)input_below(&world->input, MIRRORED_MAX + 2);
  const MirroredSide side = choose_side(world);
  expect(world, !array->handle || access > MIRRORED_MAX, WRONG);
  expect(world, is_busy(world, array->region, access != MIRRORED_READ), BUSY);
  if (!CALL(world, mirrored_array_acquire(array->handle, side, access, &held->pointer))) return;
  held->region = array->region;
  if (access != MIRRORED_WRITE) region_check(held->region, held->pointer.read);
  if (access != MIRRORED_READ) {
    region_draw(world, held->region);
    region_export(held->region, held->pointer.write);
  }
  if (!input_chance(&world->input, 3)) pointer_release(world, held);
}

void step_move(World *world) {
  const Array *array = any_array(world);
  const MirroredSide side = choose_side(world);
  expect(world, !array->handle, WRONG);
  if (input_chance(&world->input, 2)) {
    allow(world, is_busy(world, array->region, true), BUSY);
    CALL(world, mirrored_array_drop(array->handle, side));
    return;
  }
  expect(world, is_busy(world, array->region, false), BUSY);
  if (CALL(world, mirrored_array_prefetch(array->handle, side)) && side != MIRRORED_ACTIVE)
    CHECK(mirrored_array_availability(array->handle) & side, "prefetched, yet not on that side");
}
