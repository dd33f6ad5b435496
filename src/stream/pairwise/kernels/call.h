/* What one launch of any pairwise kernel is given. ../call.h describes the members, and
 * ../program.c the macros in capitals that shape a program.
 *
 * A kernel sums, for each of its `own` points, over the `other` points. */

typedef struct {
  MIRRORED_GLOBAL const Real *values;
  MIRRORED_GLOBAL const char *starts, *indices;
  size_t first, count, row_step, column_step, start_bytes, index_bytes;
} MirroredCloud;

typedef struct {
  MIRRORED_GLOBAL Real *values;
  size_t first, row_step, column_step;
} MirroredGrid;

typedef struct {
  MirroredCloud own, other;
  MirroredGrid v, addend, out;
  MIRRORED_GLOBAL Real *carry, *partials, *panel, *own_norms, *other_norms, *centre;
  MIRRORED_GLOBAL const Real *numbers;
  size_t dimensions, columns, number_count, degree, top_bit;
  size_t splits, split_length, tasks;
  size_t is_special, has_panel, has_partials, continues, has_addend, has_carry, adds_to_out;
  size_t has_centre, erases;
  Real factor, rate, reach, near, offset;
} MirroredCall;

MIRRORED_FUNCTION Real mirrored_real(uint64_t word) {
  const union {
    uint64_t word;
    Real value;
  } bytes = {word};
  return bytes.value;
}

MIRRORED_FUNCTION size_t mirrored_least(size_t a, size_t b) {
  return a < b ? a : b;
}

/* Finite numbers give zero, and the others NaN. */
#define MIRRORED_IS_FINITE(value) ((value) - (value) == 0)

/* What the differences along an axis are multiplied by. */
MIRRORED_FUNCTION Real mirrored_scale(const MirroredCall *call, size_t axis) {
  return axis < call->number_count ? call->numbers[axis] : call->factor;
}

/* ---- Points ---- */

/* Of dense points. Rows past the last repeat it, so that spare lanes need no branch. */
MIRRORED_FUNCTION MIRRORED_GLOBAL const Real *mirrored_point(const MirroredCloud *cloud,
                                                             size_t row) {
  return cloud->values + (cloud->first + mirrored_least(row, cloud->count - 1)) * cloud->row_step;
}

MIRRORED_FUNCTION size_t mirrored_integer(MIRRORED_GLOBAL const char *list, size_t bytes,
                                          size_t i) {
  return bytes == 8 ? (size_t)((MIRRORED_GLOBAL const uint64_t *)list)[i]
                    : (size_t)((MIRRORED_GLOBAL const uint32_t *)list)[i];
}

/* The stored coordinates of one point, sparse or dense. */
typedef struct {
  MIRRORED_GLOBAL const Real *values;
  MIRRORED_GLOBAL const char *indices;
  size_t count, step, index_bytes;
} MirroredEntries;

MIRRORED_FUNCTION MirroredEntries mirrored_entries(const MirroredCall *call,
                                                   const MirroredCloud *cloud, size_t row) {
  MirroredEntries entries = {cloud->values, cloud->indices, call->dimensions, cloud->column_step,
                             cloud->index_bytes};
  if (!cloud->index_bytes) {
    entries.values = mirrored_point(cloud, row);
    return entries;
  }
  const size_t at = cloud->first + mirrored_least(row, cloud->count - 1);
  const size_t start = mirrored_integer(cloud->starts, cloud->start_bytes, at);
  const size_t skipped = start - mirrored_integer(cloud->starts, cloud->start_bytes, 0);
  entries.values += skipped;
  entries.indices += skipped * cloud->index_bytes;
  entries.count = mirrored_integer(cloud->starts, cloud->start_bytes, at + 1) - start;
  return entries;
}

MIRRORED_FUNCTION size_t mirrored_axis(const MirroredEntries *entries, size_t k) {
  return entries->index_bytes ? mirrored_integer(entries->indices, entries->index_bytes, k) : k;
}

MIRRORED_FUNCTION Real mirrored_entry(const MirroredEntries *entries, size_t k) {
  return entries->values[k * entries->step];
}
