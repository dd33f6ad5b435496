#include "operand.h"

#include <math.h>
#include <string.h>

enum { GUARD_ROWS = 16, GUARD_BYTE = 0x5a };

static Operand create(Trial *trial, const char *name, MirroredType type, int ndim, size_t rows,
                      size_t columns, size_t skip) {
  size_t size = mirrored_type_size(type);
  Operand operand = {.name = name,
                     .type = type,
                     .count = rows * columns,
                     .bytes = rows * columns * size,
                     .before = skip * columns,
                     .after = GUARD_ROWS * columns};
  operand.values = trial_allocate(trial, operand.count, sizeof *operand.values);
  size_t total = operand.before + operand.count + operand.after;
  char *data = memset(trial_allocate(trial, total, size), GUARD_BYTE, total * size);
  for (size_t i = 0; i < operand.count; i++) {
    operand.values[i] = number_random(trial, type);
    number_store(type, data, operand.before + i, operand.values[i]);
  }
  const size_t shape[] = {skip + rows + GUARD_ROWS, columns};
  must(trial,
       mirrored_array_create_from(trial_context(trial), type, ndim, shape, data, &operand.base));
  trial_own(trial, OWNED_ARRAY, operand.base);
  must(trial, mirrored_array_set_name(operand.base, name));
  must(trial, mirrored_array_view(operand.base, skip, rows, &operand.array));
  trial_own(trial, OWNED_ARRAY, operand.array);
  return operand;
}

Operand operand_matrix(Trial *trial, const char *name, MirroredType type, size_t rows,
                       size_t columns, size_t skip) {
  return create(trial, name, type, 2, rows, columns, skip);
}

Operand operand_vector(Trial *trial, const char *name, MirroredType type, size_t count,
                       size_t skip) {
  return create(trial, name, type, 1, count, 1, skip);
}

void operand_write(Trial *trial, const Operand *operand) {
  size_t mark = trial_mark(trial);
  void *data = trial_allocate(trial, operand->bytes, 1);
  for (size_t i = 0; i < operand->count; i++)
    number_store(operand->type, data, i, operand->values[i]);
  must(trial, mirrored_array_write(operand->array, operand->bytes, data));
  trial_release(trial, mark);
}

void expect_values(Trial *trial, const Operand *operand, double magnitude) {
  MirroredType type = operand->type;
  size_t mark = trial_mark(trial);
  void *data = trial_allocate(trial, operand->bytes, 1);
  must(trial, mirrored_array_read(operand->array, operand->bytes, data));
  size_t wrong = 0, first = 0;
  for (size_t i = 0; i < operand->count; i++) {
    Number expected = operand->values[i];
    double size = (double)(fabsl(creall(expected)) + fabsl(cimagl(expected))) + magnitude;
    if (number_matches(number_load(type, data, i), expected, type_tolerance(type) * size)) continue;
    if (wrong++ == 0) first = i;
  }
  if (wrong)
    trial_fail(trial, "%s[%zu] is %s, expected %s; %zu of %zu differ", operand->name, first,
               number_spell(type, number_load(type, data, first)).text,
               number_spell(type, operand->values[first]).text, wrong, operand->count);
  trial_release(trial, mark);
}

/* The rows before the view, or those after it. */
static MirroredArray *guard_rows(Trial *trial, const Operand *operand, bool is_after) {
  size_t total = mirrored_array_shape(operand->base)[0];
  size_t skip = total - GUARD_ROWS - mirrored_array_shape(operand->array)[0];
  MirroredArray *view;
  must(trial, mirrored_array_view(operand->base, is_after ? total - GUARD_ROWS : 0,
                                  is_after ? GUARD_ROWS : skip, &view));
  return trial_own(trial, OWNED_ARRAY, view);
}

static size_t guard_bytes(const Operand *operand) {
  return (operand->before + operand->after) * mirrored_type_size(operand->type);
}

void operand_guard(Trial *trial, const Operand *operand) {
  for (int is_after = 0; is_after < 2; is_after++)
    must(trial, mirrored_array_drop(guard_rows(trial, operand, is_after), MIRRORED_HOST));
  expect_copied(trial, guard_bytes(operand), 0);
}

void expect_guards_intact(Trial *trial, const Operand *operand) {
  for (int is_after = 0; is_after < 2; is_after++) {
    MirroredArray *rows = guard_rows(trial, operand, is_after);
    size_t bytes = mirrored_array_count(rows) * mirrored_type_size(operand->type);
    unsigned char *data = trial_allocate(trial, bytes, 1);
    must(trial, mirrored_array_read(rows, bytes, data));
    for (size_t i = 0; i < bytes; i++)
      if (data[i] != GUARD_BYTE)
        trial_fail(trial, "memory just %s %s was changed", is_after ? "after" : "before",
                   operand->name);
  }
  expect_copied(trial, 0, guard_bytes(operand));
}
