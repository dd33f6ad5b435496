#include "world.h"

#include <math.h>

bool regions_overlap(Region a, Region b) {
  return a.store == b.store && region_count(a) && region_count(b) &&
         a.first < b.first + region_count(b) && b.first < a.first + region_count(a);
}

bool regions_are_equal(Region a, Region b) {
  return a.store == b.store && a.first == b.first && region_count(a) == region_count(b);
}

/* Coverage of these loops would only slow the fuzzer down. */
#ifdef __clang__
#define UNCOVERED __attribute__((no_sanitize("coverage")))
#else
#define UNCOVERED
#endif

UNCOVERED bool region_is_tame(Region region) {
  for (size_t i = 0, count = region_count(region); i < count; i++)
    if (fabs(region_values(region)[i]) > 1e4) return false;
  return true;
}

UNCOVERED bool region_is_below(Region region, size_t bound) {
  for (size_t i = 0, count = region_count(region); i < count; i++)
    if (region_values(region)[i] < 0 || region_values(region)[i] >= (double)bound) return false;
  return true;
}

UNCOVERED void region_export(Region region, void *memory) {
  const double *values = region_values(region);
  for (size_t i = 0, count = region_count(region); i < count; i++) {
    if (region.store->type == MIRRORED_INT32) {
      ((int32_t *)memory)[i] = (int32_t)values[i];
    } else {
      ((double *)memory)[i] = values[i];
    }
  }
}

UNCOVERED void region_check(Region region, const void *memory) {
  const double *values = region_values(region);
  for (size_t i = 0, count = region_count(region); i < count; i++) {
    const double found = region.store->type == MIRRORED_INT32 ? ((const int32_t *)memory)[i]
                                                              : ((const double *)memory)[i];
    CHECK(found == values[i], "element %zu of the storage is %.17g, not %.17g", region.first + i,
          found, values[i]);
  }
}

UNCOVERED void region_draw(World *world, Region region) {
  const size_t seed = input_byte(&world->input), count = region_count(region);
  const bool is_index = region.store->type == MIRRORED_INT32;
  const size_t bound = is_index ? region.store->bound + !region.store->bound : 19;
  double *values = region_values(region);
  for (size_t i = 0; i < count; i++)
    values[i] = (double)((seed + i * (1 + seed / 16)) % bound) - (is_index ? 0 : 9);
  if (is_index && count && seed >= 240) values[seed % count] = seed % 2 ? -1 : (double)bound;
}

bool is_busy(const World *world, Region region, bool writes) {
  for (const Pointer *held = world->pointers; held < world->pointers + MAX_POINTERS; held++)
    if (held->region.store && regions_overlap(held->region, region) &&
        (writes || held->pointer.access != MIRRORED_READ))
      return true;
  return false;
}

void expect_room(World *world) {
  world->fits = true;
  for (size_t i = 0; i < world->store_count; i++) world->fits &= !world->stores[i].pins;
  for (size_t i = 0; i < MAX_POINTERS; i++) world->fits &= !world->pointers[i].region.store;
}

bool judge(World *world, MirroredStatus status, const char *call, const char *file, int line) {
  const unsigned must = world->must,
                 may = must | world->may | (world->has_budget && !world->fits ? SHORT : 0);
  world->fits = false;
  world->must = world->may = 0;
  if (status == MIRRORED_OK ? must != 0 : !(may & 1U << status))
    fuzz_fail(file, line, "%s gave status %d, but the reasons to fail were %#x: %s", call,
              (int)status, must, mirrored_last_error());
  if (status != MIRRORED_OK && !*mirrored_last_error())
    fuzz_fail(file, line, "%s gave status %d and no message", call, (int)status);
  return status == MIRRORED_OK;
}
