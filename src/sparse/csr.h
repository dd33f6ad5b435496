/* A matrix's starts and indices in plain memory. Nothing here knows of a device. */
#ifndef SPARSE_CSR_H
#define SPARSE_CSR_H

#include "base/types.h"
#include "mesh/table.h"

/* 32- or 64-bit integers. */
typedef struct {
  void *data;
  bool is_wide, is_signed;
} Integers;

static inline Integers integers_of(MirroredType type, void *data) {
  const TypeInfo *info = type_info(type);
  return (Integers){data, info->size == sizeof(uint64_t), info->kind == KIND_SIGNED};
}

/* Of one that is not negative. */
static inline size_t integers_at(Integers integers, size_t i) {
  return index_load(integers.data, integers.is_wide, i);
}

static inline void integers_set(Integers integers, size_t i, size_t value) {
  index_store(integers.data, integers.is_wide, i, value);
}

/* Whether it is from 0 up to the limit, which is at most 2^63. */
static inline bool integers_are_below(Integers integers, size_t i, size_t limit) {
  size_t value = integers_at(integers, i);
  return value < limit && (integers.is_wide || !integers.is_signed || value <= INT32_MAX);
}

/* For messages. */
typedef struct {
  char text[24];
} Digits;

Digits integers_spell(Integers integers, size_t i);

typedef struct {
  Integers starts, indices;
  size_t rows, entries;
  size_t owned, columns; /* the ghost columns are those from the first up to the second */
} Csr;

static inline size_t csr_start(const Csr *csr, size_t row) {
  return integers_at(csr->starts, row);
}

static inline size_t csr_column(const Csr *csr, size_t entry) {
  return integers_at(csr->indices, entry);
}

static inline bool csr_names_ghost(const Csr *csr, size_t row) {
  if (csr->columns == csr->owned) return false;
  for (size_t k = csr_start(csr, row), end = csr_start(csr, row + 1); k < end; k++)
    if (csr_column(csr, k) >= csr->owned) return true;
  return false;
}

/* The entry of a row that is in that column, or SIZE_MAX. It is quick if the row ascends. */
size_t csr_find(const Csr *csr, size_t row, size_t column);

/* What must be known before anything may index with them. columns names that set. */
MirroredStatus csr_check(const Csr *csr, const char *columns);

#endif
