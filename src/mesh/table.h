/* A map's values in plain memory, and orders of its rows. Nothing here knows of a device. */
#ifndef MESH_TABLE_H
#define MESH_TABLE_H

#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/types.h"

/* Each of its rows names `arity` of the `targets` rows of another set. */
typedef struct {
  const void *values;
  bool is_wide; /* 64 bits each, not 32 */
  size_t rows, arity, targets;
} Table;

static inline uint64_t index_load(const void *values, bool is_wide, size_t i) {
  return is_wide ? ((const uint64_t *)values)[i] : ((const uint32_t *)values)[i];
}

/* For any 32- or 64-bit integer type. A MIRRORED_UINT64 that is too large comes out negative. */
static inline int64_t integer_load(const void *values, MirroredType type, size_t i) {
  if (type == MIRRORED_INT32) return ((const int32_t *)values)[i];
  return (int64_t)index_load(values, type != MIRRORED_UINT32, i);
}

static inline void index_store(void *values, bool is_wide, size_t i, uint64_t value) {
  if (is_wide) {
    ((uint64_t *)values)[i] = value;
  } else {
    ((uint32_t *)values)[i] = (uint32_t)value;
  }
}

static inline size_t table_at(const Table *table, size_t row, size_t column) {
  return index_load(table->values, table->is_wide, row * table->arity + column);
}

/* An order lists rows by their turn. NULL is the order that they are stored in. */
static inline size_t order_at(const size_t *order, size_t turn) {
  return order ? order[turn] : turn;
}

/* The same for a pass over the table that ends at that turn. An order may leap about a table that
 * is far larger than the cache, so this also asks for a row that comes later. */
static inline size_t table_row_of_turn(const Table *table, const size_t *order, size_t turn,
                                       size_t end) {
  enum { AHEAD = 64 };
  if (!order) return turn;
  if (table->values && turn + AHEAD < end)
    __builtin_prefetch((const char *)table->values +
                       order[turn + AHEAD] * table->arity * (table->is_wide ? 8 : 4));
  return order[turn];
}

/* Zeros. NULL only if there is no memory, even for a count of 0. */
static inline void *new_zeros(size_t count, size_t size) {
  return calloc(count ? count : 1, size);
}

/* Lists the rows by the least target of each; equal ones keep their order. */
MirroredStatus table_order_by_least_target(const Table *table, size_t *row_order);

/* Lists rows and targets breadth first, from a far end of each connected part, so that neighbours
 * come close together however they are numbered. Either order may be NULL. */
MirroredStatus table_order_by_walk(const Table *table, size_t *row_order, size_t *target_order);

#endif
