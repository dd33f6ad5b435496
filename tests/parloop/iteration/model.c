#include "model.h"

#include <stdio.h>
#include <string.h>

enum { MODULUS = 101, MAX_WIDTH = 32 };

typedef struct {
  ArgumentShape shape;
  const DrawnMap *map;
  size_t rows, first, components; /* that the kernel sees */
  MirroredDat *dat;
  MirroredArray *array;
  double *expected, *found;
  bool *is_explained; /* under WRITE, for each row */
} Argument;

typedef struct {
  const Shape *shape;
  Geometry geometry;
  size_t count, visits;
  Argument arguments[MAX_ARGUMENTS];
} Model;

static size_t width_of(const Argument *argument) {
  return argument->rows * argument->components;
}

/* ---- The loop ---- */

static void describe(Model *model, const ArgumentShape *shape) {
  Argument *argument = &model->arguments[model->count++];
  *argument = (Argument){*shape, .rows = 1, .components = shape->components};
  if (shape->flags & (LAST_COMPONENT | MIDDLE_COMPONENT)) {
    argument->first = shape->components - (shape->flags & LAST_COMPONENT ? 1 : 2);
    argument->components = 1;
  }
  if (shape->source < MAP_0 || shape->source > MAP_2) return;
  argument->map = &model->geometry.maps[shape->source - MAP_0];
  const MapShape *map = argument->map->shape;
  const bool has_pairs =
      map->is_extruded && model->shape->region == MIRRORED_REGION_INTERIOR_FACETS;
  argument->rows = map->arity * (has_pairs ? 2 : 1);
}

static void write_statement(FILE *text, const Model *model, size_t i) {
  const Argument *argument = &model->arguments[i];
  size_t parameter = i, offset = 0;
  while (model->arguments[parameter].shape.flags & JOINED)
    offset += width_of(&model->arguments[--parameter]);
  char x[32];
  (void)snprintf(x, sizeof x, "p%zu[%zu + k]", parameter, offset);
  const MirroredAccess access = argument->shape.access;
  (void)fprintf(text, "  for (int k = 0; k < %zu; k++) { ", width_of(argument));
  if (argument->shape.source == PLACES) {
    (void)fprintf(text, "%s = s %% 997;", x);
  } else if (access == MIRRORED_READ) {
    (void)fprintf(text, "s += (k + %zu) * (int)%s;", i + 1, x);
  } else {
    (void)fprintf(text, "int v = (s + 5 * k + %zu) %% %d; ", i, MODULUS);
    if (access == MIRRORED_MIN || access == MIRRORED_MAX) {
      (void)fprintf(text, "%s = v %c %s ? v : %s;", x, access == MIRRORED_MIN ? '<' : '>', x, x);
    } else {
      (void)fprintf(text, "%s += v;", x);
    }
  }
  (void)fprintf(text, " }\n");
}

static const char *write_kernel(const Model *model) {
  static const char *const names[] = {[MIRRORED_INT32] = "int32_t", [MIRRORED_UINT32] = "uint32_t",
                                      [MIRRORED_INT64] = "int64_t", [MIRRORED_UINT64] = "uint64_t",
                                      [MIRRORED_FLOAT32] = "float", [MIRRORED_FLOAT64] = "double"};
  static char source[4096];
  FILE *text = fmemopen(source, sizeof source, "w");
  (void)fprintf(text, "void mix(");
  for (size_t i = 0; i < model->count; i++)
    if (!(model->arguments[i].shape.flags & JOINED))
      (void)fprintf(text, "%s%s *p%zu", i ? ", " : "", names[model->arguments[i].shape.type], i);
  (void)fprintf(text, ") {\n  int s = 0;\n");
  for (int stores = 0; stores <= 1; stores++)
    for (size_t i = 0; i < model->count; i++)
      if ((model->arguments[i].shape.access != MIRRORED_READ) == stores)
        write_statement(text, model, i);
  (void)fprintf(text, "}\n");
  ck_assert_int_eq(fclose(text), 0);
  return source;
}

static void make_data(Geometry *geometry, Argument *argument) {
  const ArgumentShape *shape = &argument->shape;
  if (shape->flags & SAME_DAT) {
    argument->dat = argument[-1].dat;
    argument->array = argument[-1].array;
    argument->expected = argument[-1].expected;
    return;
  }
  if (shape->source < SHARED) {
    MirroredSet *set = argument->map ? argument->map->to : geometry->base;
    argument->dat = test_dat("data", set, shape->type, shape->components, NULL);
  }
  argument->array = argument->dat ? mirrored_dat_owned(argument->dat)
                                  : test_array(shape->type, shape->components, NULL);
  const size_t count = mirrored_array_count(argument->array);
  argument->expected = test_allocate(count, sizeof(double));
  for (size_t i = 0; i < count; i++)
    argument->expected[i] = (double)test_random(&geometry->random, MODULUS);
  test_write_numbers(argument->array, argument->expected);
}

static MirroredStatus add_argument(MirroredParloop *loop, const Argument *argument) {
  const ArgumentShape *shape = &argument->shape;
  MirroredMap *map = argument->map ? argument->map->map : NULL;
  if (shape->source >= ELEMENT)
    return mirrored_parloop_add_index(
        loop, shape->source == LAYER ? MIRRORED_INDEX_LAYER : MIRRORED_INDEX_ELEMENT, shape->type);
  if (shape->source == PLACES)
    return mirrored_parloop_add_located(loop, argument[-1].array, argument->array,
                                        argument[-1].shape.access);
  if (argument[1].shape.source == PLACES) return MIRRORED_OK;
  if (!argument->dat) return mirrored_parloop_add_global(loop, argument->array, shape->access);
  if (argument->components < shape->components)
    return mirrored_parloop_add_component(loop, argument->dat, argument->first, map, shape->access);
  return mirrored_parloop_add_dat(loop, argument->dat, map, shape->access);
}

static MirroredParloop *make_loop(Model *model) {
  for (const ArgumentShape *shape = model->shape->arguments; shape->source != END; shape++)
    describe(model, shape);
  MirroredParloop *loop = test_new_loop(model->geometry.set, "mix", write_kernel(model));
  ASSERT_OK(mirrored_parloop_set_region(loop, model->shape->region));
  for (Argument *argument = model->arguments; argument->shape.source != END; argument++) {
    if (argument->shape.source < ELEMENT) make_data(&model->geometry, argument);
    ASSERT_OK(add_argument(loop, argument));
    if (argument->shape.flags & JOINED) ASSERT_OK(mirrored_parloop_join(loop, 2));
  }
  return loop;
}

/* ---- What it should do ---- */

static long row_of(const Model *model, const Argument *argument, size_t element, long layer,
                   size_t r) {
  if (!argument->map) return argument->dat ? (long)element : 0;
  const size_t arity = argument->map->shape->arity;
  return geometry_row(&model->geometry, argument->map, element, layer + (long)(r / arity),
                      r % arity);
}

static long fold(const Model *model, size_t element, long layer) {
  long sum = 0;
  for (size_t i = 0; i < model->count; i++) {
    const Argument *argument = &model->arguments[i];
    for (size_t k = 0; argument->shape.access == MIRRORED_READ && k < width_of(argument); k++) {
      const long row = row_of(model, argument, element, layer, k / argument->components);
      if (row == NO_ROW) continue;
      const size_t at =
          (size_t)row * argument->shape.components + argument->first + k % argument->components;
      sum += (long)(k + i + 1) * (argument->array                   ? (long)argument->expected[at]
                                  : argument->shape.source == LAYER ? layer
                                                                    : (long)element);
    }
  }
  return sum;
}

/* Under WRITE, the row that was found must be what one of its writers gave. */
static void store_row(Argument *argument, size_t row, const double *values, double place) {
  const size_t at = row * argument->shape.components + argument->first;
  const MirroredAccess access = argument->shape.access;
  if (access == MIRRORED_WRITE) {
    if (argument->is_explained[row]) return;
    memcpy(argument->expected + at, values, argument->components * sizeof *values);
    argument->is_explained[row] = true;
    for (size_t c = 0; c < argument->components; c++)
      argument->is_explained[row] &= argument->found[at + c] == values[c];
    return;
  }
  double *places = argument[1].shape.source == PLACES ? argument[1].expected : NULL;
  for (size_t c = 0; c < argument->components; c++) {
    double *old = &argument->expected[at + c];
    if (access == MIRRORED_INC || access == MIRRORED_READ_WRITE) {
      *old += values[c];
    } else if ((access == MIRRORED_MIN ? values[c] < *old : values[c] > *old) ||
               (places && values[c] == *old && place < places[c])) {
      *old = values[c];
      if (places) places[c] = place;
    }
  }
}

static void visit(Model *model, size_t element, long layer) {
  const long sum = fold(model, element, layer);
  model->visits++;
  for (size_t i = 0; i < model->count; i++) {
    Argument *argument = &model->arguments[i];
    if (argument->shape.access == MIRRORED_READ || argument->shape.source == PLACES) continue;
    double values[MAX_WIDTH] = {0};
    for (size_t k = 0; k < width_of(argument); k++)
      values[k] = (double)((sum + (long)(5 * k + i)) % MODULUS);
    for (size_t r = 0; r < argument->rows; r++) {
      const long row = row_of(model, argument, element, layer, r);
      if (row != NO_ROW)
        store_row(argument, (size_t)row, values + r * argument->components, (double)(sum % 997));
    }
  }
}

static bool is_in_region(const Shape *shape, Layers layers, long layer) {
  const bool is_top = layer == layers.top - 1;
  if (shape->region == MIRRORED_REGION_INTERIOR_FACETS)
    return !is_top || shape->columns == PERIODIC;
  if (shape->region == MIRRORED_REGION_BOTTOM) return layer == layers.bottom;
  return is_top || shape->region == MIRRORED_REGION_ALL;
}

static void check_run(Model *model, uint64_t seed, int run) {
  const Geometry *geometry = &model->geometry;
  for (Argument *argument = model->arguments; argument->shape.source != END; argument++) {
    if (!argument->array) continue;
    argument->found = test_read_numbers(argument->array);
    argument->is_explained = test_allocate(mirrored_array_count(argument->array), sizeof(bool));
  }
  for (size_t element = 0; element < geometry->size; element++) {
    const Layers layers = geometry->layers[element];
    for (long layer = layers.bottom; geometry->is_taken[element] && layer < layers.top; layer++)
      if (is_in_region(model->shape, layers, layer)) visit(model, element, layer);
  }
  for (size_t i = 0; i < model->count; i++) {
    const Argument *argument = &model->arguments[i];
    for (size_t k = 0; k < mirrored_array_count(argument->array); k++)
      ASSERT_THAT(argument->found[k] == argument->expected[k],
                  "seed %zu, run %d: argument %zu has %g at %zu, not %g", (size_t)seed, run, i,
                  argument->found[k], k, argument->expected[k]);
  }
}

size_t model_try(const Shape *shape, uint64_t seed, size_t size) {
  Model model = {shape, .geometry = geometry_draw(seed, size, shape->columns, shape->maps)};
  MirroredParloop *loop = make_loop(&model);
  for (int run = 0; run < 3; run++) {
    for (size_t m = 0; run == 2 && m < model.geometry.map_count; m++)
      geometry_redraw(&model.geometry, &model.geometry.maps[m]);
    test_forget_copies();
    ASSERT_OK(mirrored_parloop_run(loop));
    if (run == 1) ASSERT_COPIED(0, 0);
    check_run(&model, seed, run);
  }
  return model.visits;
}
