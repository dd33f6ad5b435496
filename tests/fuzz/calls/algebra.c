/* Element-wise operations and reductions, on doubles only, which keeps the kernels few. */
#include "world.h"

typedef struct {
  MirroredScalar scalar;
  double value;
  const Array *array; /* or NULL */
} Factor;

static Array *any_doubles(World *world) {
  const size_t rows = choose_rows(world);
  Array *array = any_array(world);
  const Store *store = array->region.store;
  const bool fits = store->type == MIRRORED_FLOAT64 && !store->is_foreign;
  return fits ? array : new_array(world, MIRRORED_FLOAT64, rows, 1, 0);
}

static Array *like(World *world, const Array *array) {
  return fitting_array(world, MIRRORED_FLOAT64, array->region.rows, array->region.columns, 4);
}

static Factor choose_factor(World *world) {
  const double number = (double)input_below(&world->input, 5) - 2;
  if (!input_chance(&world->input, 4)) return (Factor){mirrored_scalar_real(number), number, NULL};
  const Array *array = fitting_array(world, MIRRORED_FLOAT64, 1, 1, 4);
  return (Factor){mirrored_scalar_array(array->handle), *region_values(array->region), array};
}

static void expect_input(World *world, const Array *input, const Array *output) {
  expect_array(world, input, MIRRORED_FLOAT64, region_count(output->region));
  expect(world,
         regions_overlap(input->region, output->region) &&
             !regions_are_equal(input->region, output->region),
         WRONG);
  expect(world, is_busy(world, input->region, false), BUSY);
}

static void expect_factor(World *world, const Factor *factor, const Array *output) {
  if (!factor->array) return;
  const Region region = factor->array->region;
  expect_array(world, factor->array, MIRRORED_FLOAT64, 1);
  allow(world, regions_overlap(region, output->region), WRONG);
  allow(world, is_busy(world, region, false), BUSY);
}

void step_update(World *world) {
  enum { AXPY, FILL, COPY, MULTIPLY };
  const size_t operation = input_below(&world->input, 4);
  const Array *y = any_doubles(world), *x = operation == FILL ? y : like(world, y);
  const Factor a = operation <= FILL ? choose_factor(world) : (Factor){0};
  if (y->region.store->is_foreign) return;
  if (operation != FILL && !(region_is_tame(x->region) && region_is_tame(y->region))) return;
  if (a.array && !region_is_tame(a.array->region)) return;
  expect(world, !y->handle, WRONG);
  expect_input(world, x, y);
  expect_factor(world, &a, y);
  expect_room(world);
  const bool does_nothing = operation == COPY && regions_are_equal(x->region, y->region);
  expect(world, is_busy(world, y->region, true), BUSY);
  if (does_nothing) world->may |= BUSY, world->must &= ~(unsigned)BUSY;
  const bool is_done =
      operation == AXPY   ? CALL(world, mirrored_array_axpy(a.scalar, x->handle, y->handle))
      : operation == FILL ? CALL(world, mirrored_array_fill(a.scalar, y->handle))
      : operation == COPY ? CALL(world, mirrored_array_copy(x->handle, y->handle))
                          : CALL(world, mirrored_array_binary(MIRRORED_BINARY_MULTIPLY, x->handle,
                                                              y->handle, y->handle));
  double *to = region_values(y->region);
  const double *from = region_values(x->region);
  for (size_t i = 0; is_done && i < region_count(y->region); i++)
    to[i] = operation == AXPY   ? to[i] + a.value * from[i]
            : operation == FILL ? a.value
            : operation == COPY ? from[i]
                                : from[i] * to[i];
}

void step_reduce(World *world) {
  const Array *x = any_doubles(world), *y = like(world, x);
  const Array *into =
      input_chance(&world->input, 2) ? fitting_array(world, MIRRORED_FLOAT64, 1, 1, 4) : NULL;
  if (x->region.store->is_foreign || !region_is_tame(x->region) || !region_is_tame(y->region))
    return;
  expect(world, !x->handle, WRONG);
  expect_array(world, y, MIRRORED_FLOAT64, region_count(x->region));
  expect(world, is_busy(world, x->region, false) || is_busy(world, y->region, false), BUSY);
  expect_room(world);
  MirroredScalar result = {0};
  if (into) {
    expect_array(world, into, MIRRORED_FLOAT64, 1);
    expect(world, is_busy(world, into->region, true), BUSY);
    allow(world, regions_overlap(into->region, x->region), WRONG);
    allow(world, regions_overlap(into->region, y->region), WRONG);
    if (!CALL(world, mirrored_array_dot_into(x->handle, y->handle, into->handle))) return;
  } else if (!CALL(world, mirrored_array_dot(x->handle, y->handle, &result))) {
    return;
  }
  double sum = 0;
  for (size_t i = 0; i < region_count(x->region); i++)
    sum += region_values(x->region)[i] * region_values(y->region)[i];
  if (into) *region_values(into->region) = sum;
  CHECK(into || result.real == sum, "the dot product is %g, not %g", result.real, sum);
}
