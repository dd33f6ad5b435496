/* Subsets, extruded sets and derived maps in one line each, as in mesh/objects.h. */
#ifndef TESTS_ITERATION_MAKING_H
#define TESTS_ITERATION_MAKING_H

#include "mesh/objects.h"

#define OFFSETS(...) ((const int64_t[]){__VA_ARGS__})
#define ENTRIES(...) LENGTH(((size_t[]){__VA_ARGS__})), ((size_t[]){__VA_ARGS__})

static inline MirroredSet *test_subset(MirroredSet *set, size_t count, const double *elements) {
  MirroredSet *subset = NULL;
  ASSERT_OK(
      mirrored_set_create_subset(set, test_table(MIRRORED_INT32, count, 1, elements), &subset));
  TEST_DEFER(subset);
  return subset;
}

static inline MirroredSet *test_extrude(MirroredSet *base, size_t layers, bool periodic) {
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create_extruded(base, layers, periodic, &set));
  TEST_DEFER(set);
  return set;
}

static inline MirroredSet *test_extrude_unevenly(MirroredSet *base, size_t rows,
                                                 const double *layers) {
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create_extruded_unevenly(base, test_table(MIRRORED_INT32, rows, 2, layers),
                                                  &set));
  TEST_DEFER(set);
  return set;
}

static inline MirroredMap *test_extruded_map(const char *name, MirroredSet *from, MirroredSet *to,
                                             MirroredArray *values, const int64_t *offsets,
                                             const int64_t *quotients) {
  MirroredMap *map = NULL;
  ASSERT_OK(mirrored_map_create_extruded(from, to, values, offsets, quotients, &map));
  TEST_DEFER(map);
  ASSERT_OK(mirrored_map_set_name(map, name));
  return map;
}

static inline MirroredMap *test_select(MirroredMap *map, size_t count, const size_t *entries) {
  MirroredMap *selection = NULL;
  ASSERT_OK(mirrored_map_create_selection(map, count, entries, &selection));
  TEST_DEFER(selection);
  return selection;
}

static inline MirroredMap *test_compose(MirroredMap *first, MirroredMap *second) {
  MirroredMap *composition = NULL;
  ASSERT_OK(mirrored_map_create_composition(first, second, &composition));
  TEST_DEFER(composition);
  return composition;
}

/* With no arguments yet. */
static inline MirroredParloop *test_new_loop(MirroredSet *set, const char *name,
                                             const char *source) {
  return test_loop(set, name, source, 0, NULL);
}

#endif
