#include "model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 2 };

ModelMap model_map(MirroredSet *from, MirroredSet *to, MirroredType type, size_t arity,
                   const double *values) {
  return (ModelMap){test_map("map", from, to, type, arity, values), to, arity, values};
}

ModelMap model_random_map(MirroredSet *from, MirroredSet *to, MirroredType type, size_t arity,
                          uint64_t seed) {
  size_t rows = mirrored_set_size(to);
  double *values = test_allocate(mirrored_set_size(from) * arity, sizeof *values);
  for (size_t i = 0, row = 0; i < mirrored_set_size(from) * arity; i++) {
    row =
        i % arity ? (row + 1 + test_random(&seed, rows / arity)) % rows : test_random(&seed, rows);
    values[i] = (double)row;
  }
  return model_map(from, to, type, arity, values);
}

/* ---- Numbers ---- */

/* A level is (x % levels - offset) * unit, which spans an integer type, its top bit included. An
 * increment is a small multiple of step, which carries between the halves of 64 bits. */
typedef struct {
  const char *name, *part;
  int levels, offset;
  double unit, step;
} Scale;

static const Scale scales[] = {
    {"int8_t", "int8_t", 1 << 8, 1 << 7, 1, 1},
    {"uint8_t", "uint8_t", 1 << 8, 0, 1, 1},
    {"int16_t", "int16_t", 1 << 16, 1 << 15, 1, 1},
    {"uint16_t", "uint16_t", 1 << 16, 0, 1, 1},
    {"int32_t", "int32_t", 1 << 20, 1 << 19, 0x1p12, 1},
    {"uint32_t", "uint32_t", 1 << 20, 0, 0x1p12, 1},
    {"int64_t", "int64_t", 1 << 20, 1 << 19, 0x1p44, 0x1p28 + 1},
    {"uint64_t", "uint64_t", 1 << 20, 0, 0x1p44, 0x1p28 + 1},
    {"float", "float", 1 << 20, 1 << 19, 0.25, 1},
    {"double", "double", 1 << 20, 1 << 19, 0.25, 0x1p28 + 1},
    {"float _Complex", "float", 1 << 20, 1 << 19, 0.25, 1},
    {"double _Complex", "double", 1 << 20, 1 << 19, 0.25, 0x1p28 + 1},
};

static uint32_t draw(uint32_t seed, size_t k) {
  uint32_t x = (seed + (uint32_t)k * 0x9E3779B9U) * 0x85EBCA6BU;
  return x ^ x >> 15;
}

static const char draw_source[] = KERNEL(static uint32_t draw(uint32_t seed, uint32_t k) {
  uint32_t x = (seed + k * 0x9E3779B9U) * 0x85EBCA6BU;
  return x ^ x >> 15;
});

static double level(const Scale *scale, uint32_t x) {
  return ((int)(x % (uint32_t)scale->levels) - scale->offset) * scale->unit;
}

/* Sums of 8 and 16 bits wrap round. */
static double increase(const Scale *scale, double value, uint32_t x) {
  value += ((int)(x % 7) - (scale->offset ? 2 : 0)) * scale->step;
  if (scale->levels > 1 << 16) return value;
  return fmod(value + scale->offset + scale->levels, scale->levels) - scale->offset;
}

static size_t row_length(const ModelArgument *argument) {
  return argument->components * (argument->type >= MIRRORED_COMPLEX64 ? 2 : 1);
}

static size_t arity(const ModelArgument *argument) {
  return argument->map ? argument->map->arity : 1;
}

/* ---- The kernel ---- */

static void write_statement(FILE *out, const ModelArgument *argument, size_t index) {
  const Scale *scale = &scales[argument->type];
  static const char *const statements[] = {
      [MIRRORED_READ] = "seed = seed * 31 + (uint32_t)(int)(%s / unit);",
      [MIRRORED_WRITE] = "if (x %% 5) %s += level;",
      [MIRRORED_READ_WRITE] = "T *v = &%s; *v = (T)((int)*v * (int)(2 + x %% 99) %% 101);",
      [MIRRORED_INC] = "%s += increment;",
      [MIRRORED_MIN] = "T *v = &%s; if (level < *v) *v = level;",
      [MIRRORED_MAX] = "T *v = &%s; if (level > *v) *v = level;",
  };
  fprintf(out,
          "  for (uint32_t k = 0; k < %zu; k++) {\n"
          "    typedef %s T;\n"
          "    uint32_t x = draw(seed, %zu + k);\n"
          "    T unit = %.2f, level = (T)((int)(x %% %d) - %d) * unit;\n"
          "    T increment = (T)((int)(x %% 7) - %d) * (T)%.0f;\n    ",
          arity(argument) * row_length(argument), scale->part, 1000 * index, scale->unit,
          scale->levels, scale->offset, scale->offset ? 2 : 0, scale->step);
  char value[32];
  snprintf(value, sizeof value, argument->type >= MIRRORED_COMPLEX64 ? "((T *)a%zu)[k]" : "a%zu[k]",
           index);
  fprintf(out, statements[argument->access], value);
  fputs("\n  }\n", out);
}

/* The caller frees it. */
static char *write_kernel(size_t count, const ModelArgument *arguments) {
  char *source = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&source, &length);
  ASSERT_THAT(out, "out of memory");
  fprintf(out, "%s\nvoid model(", draw_source);
  for (size_t i = 0; i < count; i++)
    fprintf(out, "%s%s *a%zu, ", arguments[i].access == MIRRORED_READ ? "const " : "",
            scales[arguments[i].type].name, i);
  fputs("const uint32_t *element) {\n  uint32_t seed = *element;\n", out);
  for (size_t i = 0; i < count; i++) write_statement(out, &arguments[i], i);
  fputs("}\n", out);
  fclose(out);
  return source;
}

/* ---- The same, one element after another ---- */

typedef struct {
  MirroredArray *array;
  size_t numbers;
  double *expected;
  const double *found;
  bool *has_winner; /* for each row: some element's WRITE is what was found there */
} Data;

static void visit_row(const ModelArgument *argument, Data *data, size_t row, size_t first_k,
                      uint32_t *seed) {
  const Scale *scale = &scales[argument->type];
  size_t length = row_length(argument);
  if (data->has_winner[row]) return;
  bool is_found = argument->access == MIRRORED_WRITE;
  for (size_t k = 0; k < length; k++) {
    double *value = &data->expected[row * length + k];
    uint32_t x = draw(*seed, first_k + k);
    switch (argument->access) {
    case MIRRORED_READ: *seed = *seed * 31 + (uint32_t)(int)(*value / scale->unit); break;
    case MIRRORED_WRITE: *value = x % 5 ? level(scale, x) : 0; break;
    case MIRRORED_READ_WRITE: *value = (int)*value * (int)(2 + x % 99) % 101; break;
    case MIRRORED_INC: *value = increase(scale, *value, x); break;
    case MIRRORED_MIN: *value = fmin(*value, level(scale, x)); break;
    case MIRRORED_MAX: *value = fmax(*value, level(scale, x)); break;
    }
    is_found &= *value == data->found[row * length + k];
  }
  data->has_winner[row] = is_found;
}

static void visit_element(size_t element, size_t count, const ModelArgument *arguments,
                          Data *data) {
  uint32_t seed = (uint32_t)element;
  for (size_t i = 0; i < count; i++) {
    const ModelArgument *argument = &arguments[i];
    for (size_t column = 0; column < arity(argument); column++) {
      size_t row = argument->is_global ? 0 : element;
      if (argument->map) row = (size_t)argument->map->values[element * arity(argument) + column];
      visit_row(argument, &data[i], row, 1000 * i + column * row_length(argument), &seed);
    }
  }
}

/* ---- Both ---- */

static TestArgument make_data(MirroredSet *set, const ModelArgument *argument, size_t index,
                              Data *data) {
  if (argument->map) set = argument->map->to;
  size_t rows = argument->is_global ? 1 : mirrored_set_size(set);
  data->numbers = rows * row_length(argument);
  data->expected = test_allocate(data->numbers, sizeof(double));
  data->has_winner = test_allocate(rows, sizeof(bool));
  bool is_small = argument->access == MIRRORED_INC || argument->access == MIRRORED_READ_WRITE;
  for (size_t k = 0; k < data->numbers; k++) {
    uint32_t x = draw(~(uint32_t)index, k);
    data->expected[k] = is_small ? 1 + x % 100 : level(&scales[argument->type], x);
  }
  data->array = test_table(argument->type, rows, argument->components, data->expected);
  if (argument->is_global) return (TestArgument){argument->access, .global = data->array};
  return (TestArgument){argument->access, test_wrap("data", set, data->array),
                        argument->map ? argument->map->map : NULL, NULL};
}

static void run_loop(MirroredParloop *loop) {
  ASSERT_OK(mirrored_parloop_run(loop));
  uint64_t builds = test_counter(MIRRORED_KERNEL_BUILDS);
  uint64_t plans = test_counter(MIRRORED_PLAN_BUILDS);
  test_forget_copies();
  for (size_t run = 1; run < RUNS; run++) ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_COPIED(0, 0);
  ASSERT_COUNTER(MIRRORED_KERNEL_BUILDS, builds);
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, plans);
}

void model_check(MirroredSet *set, size_t count, const ModelArgument *arguments) {
  size_t size = mirrored_set_size(set);
  Data data[MODEL_MAX_ARGUMENTS];
  TestArgument bound[MODEL_MAX_ARGUMENTS + 1];
  for (size_t i = 0; i < count; i++) bound[i] = make_data(set, &arguments[i], i, &data[i]);
  double *elements = test_allocate(size, sizeof *elements);
  for (size_t i = 0; i < size; i++) elements[i] = (double)i;
  bound[count] = DIRECT(READ, test_dat("element", set, MIRRORED_UINT32, 1, elements));

  char *source = write_kernel(count, arguments);
  MirroredParloop *loop = test_loop(set, "model", source, count + 1, bound);
  free(source);
  run_loop(loop);

  for (size_t i = 0; i < count; i++) data[i].found = test_read_numbers(data[i].array);
  for (size_t visit = 0; visit < RUNS * size; visit++)
    visit_element(visit % size, count, arguments, data);
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < data[i].numbers; k++)
      ASSERT_THAT(data[i].found[k] == data[i].expected[k],
                  "%zu elements, argument %zu (%s, access %d): number %zu is %.17g, not %.17g",
                  size, i, mirrored_type_name(arguments[i].type), arguments[i].access, k,
                  data[i].found[k], data[i].expected[k]);
}
