/* Sets, subsets, maps, Dats, and loops over three fixed kernels. */
#include "world.h"

enum { DIRECT, SCATTER, GATHER };

static const char source[] =
    "void direct(double *y, const double *x, double *sum) { *sum += *x; *y = 2 * *y + *x; }\n"
    "void scatter(double *y, const double *x) { y[0] += x[1]; y[1] -= x[0]; }\n"
    "void gather(double *y, const double *x) { *y = x[0] + 2 * x[1]; }\n";

/* ---- Sets, maps and Dats ---- */

Set *any_set(World *world) {
  Set *set = &world->sets[input_below(&world->input, world->set_count + 1)];
  if (set < world->sets + world->set_count && !set->base) return set;
  set = &world->sets[world->set_count++];
  set->size = choose_rows(world);
  expect(world, !world->context, WRONG);
  CALL(world, mirrored_set_create(world->context, set->size, &set->handle));
  return set;
}

static const Set *new_subset(World *world, const Set *base) {
  const Array *list = fitting_array(world, MIRRORED_INT32, choose_rows(world), 1, base->size);
  Set *subset = &world->sets[world->set_count++];
  *subset = (Set){.size = base->size, .base = base};
  expect_array(world, list, MIRRORED_INT32, region_count(list->region));
  expect(world, !base->handle || !region_is_below(list->region, base->size), WRONG);
  expect(world, is_busy(world, list->region, false), BUSY);
  if (CALL(world, mirrored_set_create_subset(base->handle, list->handle, &subset->handle)))
    for (size_t i = 0; i < region_count(list->region); i++)
      subset->has[(size_t)region_values(list->region)[i]] = true;
  return subset;
}

static const Map *fitting_map(World *world, const Set *from) {
  Map *map = &world->maps[input_below(&world->input, world->map_count + 1)];
  if (map->from == from || (map->from && input_chance(&world->input, 16))) return map;
  const Set *to = any_set(world);
  const Array *values = fitting_array(world, MIRRORED_INT32, from->size, 2, to->size);
  map = &world->maps[world->map_count++];
  *map = (Map){NULL, from, to, values->region};
  expect_array(world, values, MIRRORED_INT32, region_count(values->region));
  expect(world, !from->handle || !to->handle || values->region.rows != from->size, WRONG);
  CALL(world, mirrored_map_create(from->handle, to->handle, values->handle, &map->handle));
  return map;
}

static const Dat *fitting_dat(World *world, const Set *set) {
  Dat *dat = &world->dats[input_below(&world->input, world->dat_count + 1)];
  if (dat->set == set || (dat->set && input_chance(&world->input, 16))) return dat;
  const Array *array = fitting_array(world, MIRRORED_FLOAT64, set->size, 1, 4);
  dat = &world->dats[world->dat_count++];
  *dat = (Dat){NULL, set, array->region};
  expect_array(world, array, array->region.store->type, region_count(array->region));
  expect(world, !set->handle || array->region.rows != set->size, WRONG);
  CALL(world, mirrored_dat_wrap(set->handle, array->handle, &dat->handle));
  return dat;
}

/* Takes a view of a Dat, which shows its values even if the array that it wrapped is gone. */
void step_dat(World *world) {
  const Dat *dat = fitting_dat(world, any_set(world));
  Array *view = &world->arrays[world->array_count++];
  *view = (Array){.region = dat->region};
  expect(world, !dat->handle, WRONG);
  CALL(world,
       mirrored_array_view(mirrored_dat_owned(dat->handle), 0, dat->region.rows, &view->handle));
}

/* ---- Making loops ---- */

static const Set *base_of(const Set *set) {
  return set->base ? set->base : set;
}

/* Any other would need a kernel of its own. */
static bool is_plain(const Dat *dat) {
  return dat->region.store->type == MIRRORED_FLOAT64 && dat->region.columns == 1;
}

static bool add_dat(World *world, const Loop *loop, const Dat *dat, const Map *map,
                    MirroredAccess access) {
  if (!is_plain(dat)) return false;
  expect(world, !dat->handle || dat->set != (map ? map->to : base_of(loop->set)), WRONG);
  expect(world, map && map->from != base_of(loop->set), WRONG);
  return CALL(
      world, mirrored_parloop_add_dat(loop->handle, dat->handle, map ? map->handle : NULL, access));
}

static bool add_arguments(World *world, Loop *loop) {
  static const MirroredAccess modes[] = {MIRRORED_READ_WRITE, MIRRORED_INC, MIRRORED_WRITE};
  const Set *set = base_of(loop->set);
  const Map *map = loop->map = loop->kernel == DIRECT ? NULL : fitting_map(world, set);
  if (map && (!map->handle || map->region.columns != 2)) return false;
  loop->y = fitting_dat(world, loop->kernel == SCATTER && map ? map->to : set);
  loop->x = fitting_dat(world, map ? map->to : set);
  if (!add_dat(world, loop, loop->y, loop->kernel == SCATTER ? map : NULL, modes[loop->kernel]) ||
      !add_dat(world, loop, loop->x, map, MIRRORED_READ))
    return false;
  if (map) return true;
  const Array *sum = fitting_array(world, MIRRORED_FLOAT64, 1, 1, 4);
  loop->sum = sum->region;
  if (sum->region.store->type != MIRRORED_FLOAT64 || region_count(sum->region) != 1) return false;
  expect_array(world, sum, MIRRORED_FLOAT64, 1);
  return CALL(world, mirrored_parloop_add_global(loop->handle, sum->handle, MIRRORED_INC));
}

void step_loop(World *world) {
  static const char *const names[] = {"direct", "scatter", "gather"};
  const Set *set = any_set(world);
  const size_t kernel = input_below(&world->input, 3);
  if (input_chance(&world->input, 4) && (fuzz_is_thorough || kernel == SCATTER))
    set = new_subset(world, set);
  Loop *loop = &world->loops[world->loop_count];
  *loop = (Loop){.kernel = kernel, .set = set};
  expect(world, !set->handle, WRONG);
  if (!CALL(world, mirrored_parloop_create(set->handle, names[kernel], source, &loop->handle)))
    return;
  if (add_arguments(world, loop)) {
    world->loop_count++;
  } else {
    CALL(world, mirrored_parloop_destroy(loop->handle));
    loop->handle = NULL;
  }
}

static Loop *any_loop(World *world) {
  if (!world->loop_count) step_loop(world);
  return world->loop_count ? &world->loops[input_below(&world->input, world->loop_count)] : NULL;
}

void step_rebind(World *world) {
  Loop *loop = any_loop(world);
  if (!loop) return;
  const size_t argument = input_chance(&world->input, 16) ? 2 : input_below(&world->input, 2);
  const Dat **bound = argument ? &loop->x : &loop->y;
  const Dat *dat = fitting_dat(world, (*bound)->set);
  expect(world, !loop->handle || argument == 2, WRONG);
  expect(world, !dat->handle || !is_plain(dat) || dat->set != (*bound)->set, WRONG);
  if (CALL(world, mirrored_parloop_set_dat(loop->handle, argument, dat->handle))) *bound = dat;
}

/* ---- Running ---- */

static void expect_of_run(World *world, const Loop *loop) {
  const Region y = loop->y->region, x = loop->x->region;
  expect(world, !loop->handle, WRONG);
  expect(world, regions_overlap(y, x) && (loop->map || !regions_are_equal(y, x)), WRONG);
  bool meets_pointer = is_busy(world, y, true) || is_busy(world, x, false);
  if (!loop->map) {
    if (!loop->set->base) expect_room(world);
    expect(world, regions_overlap(loop->sum, y) || regions_overlap(loop->sum, x), WRONG);
    meets_pointer |= is_busy(world, loop->sum, true);
  }
  /* A subset's plan has rows of its own, and an empty loop may touch nothing. */
  const bool is_whole = !loop->set->base && loop->set->size;
  (is_whole ? expect : allow)(world, meets_pointer, BUSY);
  if (!loop->map) return;
  (is_whole ? expect : allow)(world, is_busy(world, loop->map->region, false), BUSY);
  (is_whole ? expect : allow)(world, !region_is_below(loop->map->region, loop->map->to->size),
                              WRONG);
}

static void run_element(const Loop *loop, size_t element) {
  double *y = region_values(loop->y->region);
  const double *x = region_values(loop->x->region);
  if (!loop->map) {
    *region_values(loop->sum) += x[element];
    y[element] = 2 * y[element] + x[element];
    return;
  }
  const Region row = {loop->map->region.store, loop->map->region.first + 2 * element, 1, 2};
  CHECK(region_is_below(row, loop->map->to->size), "row %zu of a map was not checked", element);
  const size_t a = (size_t)region_values(row)[0], b = (size_t)region_values(row)[1];
  if (loop->kernel == GATHER) {
    y[element] = x[a] + 2 * x[b];
  } else {
    y[a] += x[b];
    y[b] -= x[a];
  }
}

void step_run(World *world) {
  const Loop *loop = any_loop(world);
  if (!loop || !region_is_tame(loop->y->region) || !region_is_tame(loop->x->region)) return;
  expect_of_run(world, loop);
  if (!CALL(world, mirrored_parloop_run(loop->handle))) return;
  for (size_t element = 0; element < loop->set->size; element++)
    if (!loop->set->base || loop->set->has[element]) run_element(loop, element);
}
