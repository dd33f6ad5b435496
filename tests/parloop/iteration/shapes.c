/* Each shape is one kernel, with as many features as fit. The draws choose the rest: subsets and
 * subsets of them, the layers, the index types, and whether each map is selected or composed. */
#include "model.h"

/* Then come the components, and any flags. */
#define ARGUMENT(from, mode, of, ...) \
  { from, MIRRORED_##mode, MIRRORED_##of, .components = __VA_ARGS__ }

static const Shape shapes[] = {
    /* In batches on a CPU. */
    {FLAT,
     MIRRORED_REGION_ALL,
     {{.arity = 3, .parts = 1}, {.arity = 2, .parts = 2, .allows_negative = true}},
     {ARGUMENT(ELEMENT, READ, INT32, 1), ARGUMENT(OWN, READ, INT32, 2, JOINED | LAST_COMPONENT),
      ARGUMENT(MAP_0, READ, FLOAT64, 3, MIDDLE_COMPONENT), ARGUMENT(MAP_0, INC, FLOAT64, 1),
      ARGUMENT(MAP_1, INC, FLOAT64, 2, JOINED), ARGUMENT(MAP_1, MIN, FLOAT32, 2, LAST_COMPONENT),
      ARGUMENT(OWN, WRITE, INT32, 3, MIDDLE_COMPONENT), ARGUMENT(SHARED, MAX, FLOAT32, 2),
      ARGUMENT(PLACES, MIN, INT64, 2)}},
    /* What atomics cannot do, through negative entries. */
    {FLAT,
     MIRRORED_REGION_ALL,
     {{.arity = 4, .parts = 2, .allows_negative = true},
      {.arity = 2, .parts = 1, .allows_negative = true, .is_distinct = true},
      {.arity = 1, .parts = 1, .allows_negative = true, .is_to_base = true}},
     {ARGUMENT(MAP_0, READ, FLOAT64, 2), ARGUMENT(SHARED, READ, FLOAT64, 2, JOINED),
      ARGUMENT(ELEMENT, READ, UINT64, 1), ARGUMENT(MAP_0, WRITE, INT32, 2, LAST_COMPONENT),
      ARGUMENT(MAP_1, READ_WRITE, INT32, 2, JOINED), ARGUMENT(MAP_1, MAX, INT64, 1),
      ARGUMENT(MAP_2, INC, FLOAT64, 1), ARGUMENT(OWN, INC, FLOAT64, 1, SAME_DAT),
      ARGUMENT(OWN, WRITE, FLOAT32, 1)}},
    /* Column by column; on a GPU the cells of one run at once. */
    {EVEN,
     MIRRORED_REGION_ALL,
     {{.arity = 3, .parts = 1, .is_extruded = true, .offsets = {2, 1, -1}},
      {.arity = 1, .parts = 1}},
     {ARGUMENT(LAYER, READ, INT32, 1), ARGUMENT(OWN, READ, FLOAT64, 1),
      ARGUMENT(MAP_0, READ, FLOAT64, 1), ARGUMENT(MAP_0, INC, FLOAT64, 2),
      ARGUMENT(MAP_1, INC, FLOAT64, 2, SAME_DAT | LAST_COMPONENT),
      ARGUMENT(SHARED, INC, INT64, 1)}},
    /* Layer by layer. The cells of a column share its row of a direct argument. */
    {UNEVEN,
     MIRRORED_REGION_INTERIOR_FACETS,
     {{.arity = 2,
       .parts = 2,
       .allows_negative = true,
       .is_extruded = true,
       .offsets = {LAYER_MAJOR, LAYER_MAJOR}}},
     {ARGUMENT(LAYER, READ, INT64, 1), ARGUMENT(ELEMENT, READ, INT64, 1, JOINED),
      ARGUMENT(MAP_0, READ, INT32, 2), ARGUMENT(MAP_0, WRITE, FLOAT64, 2),
      ARGUMENT(MAP_0, INC, FLOAT32, 1), ARGUMENT(OWN, READ_WRITE, INT32, 1),
      ARGUMENT(OWN, WRITE, INT32, 1)}},
    {PERIODIC,
     MIRRORED_REGION_INTERIOR_FACETS,
     {{.arity = 4,
       .parts = 1,
       .is_extruded = true,
       .offsets = {2, 2, -1, LAYER_MAJOR},
       .quotients = {0, 1, 1, 3}}},
     {ARGUMENT(LAYER, READ, UINT32, 1), ARGUMENT(MAP_0, READ, FLOAT64, 1),
      ARGUMENT(MAP_0, INC, INT32, 1), ARGUMENT(OWN, INC, FLOAT64, 1)}},
    {UNEVEN,
     MIRRORED_REGION_TOP,
     {{.arity = 2, .parts = 1, .is_extruded = true, .offsets = {1, 2}}},
     {ARGUMENT(LAYER, READ, INT32, 1), ARGUMENT(MAP_0, READ, FLOAT64, 1),
      ARGUMENT(MAP_0, INC, FLOAT64, 1)}},
    {UNEVEN,
     MIRRORED_REGION_BOTTOM,
     {{.arity = 2, .parts = 2, .is_extruded = true, .is_distinct = true, .offsets = {2, 2}}},
     {ARGUMENT(LAYER, READ, INT32, 1), ARGUMENT(MAP_0, READ_WRITE, FLOAT64, 1)}},
};

/* The last ones differ from the others only in their region. A kernel takes the system's OpenCL
 * driver seconds to compile, so it leaves them to Oclgrind. */
enum { REGION_SHAPES = 2, MAIN_SHAPES = LENGTH(shapes) - REGION_SHAPES };

static void try_shape(size_t index) {
  static const size_t sizes[] = {17, 0, 24, 9, 1, 70, 40};
  const size_t draws = test_runs_on(OCLGRIND_ONLY) ? 4 : test_runs_on(SIMULATORS) ? 14 : 49;
  size_t visits = 0;
  for (size_t i = 0; i < draws; i++)
    visits += model_try(&shapes[index], 100 * index + i, sizes[i % LENGTH(sizes)]);
  /* Enough for the plan to reorder the elements, and for several blocks of each colour. */
  for (size_t i = 0; i < 3 && !test_runs_on(SIMULATORS); i++)
    visits += model_try(&shapes[index], 1000 * index + i, 6000);
  ck_assert_uint_gt(visits, test_runs_on(SIMULATORS) ? 30 : 6000);
}

TEST_LOOP(a_loop_does_what_a_serial_model_does, ANY_DEVICE, MAIN_SHAPES) {
  try_shape((size_t)_i);
}

TEST_LOOP(so_does_one_over_the_top_or_the_bottom, ANY_DEVICE & ~DRIVER_ONLY, REGION_SHAPES) {
  try_shape(MAIN_SHAPES + (size_t)_i);
}
