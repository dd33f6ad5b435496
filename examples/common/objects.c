#include "objects.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *program_name = "example";

void stop(const char *format, ...) {
  char line[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s: %s\n", program_name, line);
  exit(EXIT_FAILURE);
}

void *zeros(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory) stop("no memory for %zu items of %zu bytes; try a smaller --size", count, size);
  return memory;
}

MirroredArray *new_scalar(MirroredContext *context, MirroredType type, const void *value) {
  MirroredArray *scalar;
  must(mirrored_array_create_from(context, type, 0, NULL, value, &scalar));
  return scalar;
}

MirroredArray *new_table(MirroredContext *context, size_t rows, size_t columns,
                         const int32_t *values) {
  MirroredArray *table;
  must(mirrored_array_create_from(context, MIRRORED_INT32, 2, (size_t[]){rows, columns}, values,
                                  &table));
  return table;
}

MirroredMap *new_map(MirroredSet *from, MirroredSet *to, size_t arity, const int32_t *values) {
  MirroredArray *table =
      new_table(mirrored_set_context(from), mirrored_set_size(from), arity, values);
  MirroredMap *map;
  must(mirrored_map_create(from, to, table, &map));
  mirrored_array_destroy(table);
  return map;
}

MirroredDat *new_field(MirroredSet *set, size_t components, const double *values) {
  MirroredDat *dat;
  must(mirrored_dat_create(set, MIRRORED_FLOAT64, components, &dat));
  MirroredArray *owned = mirrored_dat_owned(dat);
  if (values)
    must(mirrored_array_write(owned, mirrored_array_count(owned) * sizeof *values, values));
  return dat;
}

double *read_field(MirroredDat *dat) {
  MirroredArray *owned = mirrored_dat_owned(dat);
  double *values = zeros(mirrored_array_count(owned), sizeof *values);
  must(mirrored_array_read(owned, mirrored_array_count(owned) * sizeof *values, values));
  return values;
}

void write_real(MirroredArray *scalar, double value) {
  must(mirrored_array_write(scalar, sizeof value, &value));
}

double read_real(MirroredArray *scalar) {
  double value;
  must(mirrored_array_read(scalar, sizeof value, &value));
  return value;
}

void add_real_constant(MirroredParloop *loop, MirroredContext *context, const char *name,
                       double value) {
  MirroredArray *scalar = new_scalar(context, MIRRORED_FLOAT64, &value);
  must(mirrored_parloop_add_constant(loop, name, scalar));
  mirrored_array_destroy(scalar);
}
