#include "sparse/csr.h"

#include <inttypes.h>
#include <stdio.h>

Digits integers_spell(Integers integers, size_t i) {
  Digits digits;
  uint64_t bits = integers_at(integers, i);
  if (integers.is_signed) {
    (void)snprintf(digits.text, sizeof digits.text, "%" PRId64,
                   integers.is_wide ? (int64_t)bits : (int32_t)bits);
  } else {
    (void)snprintf(digits.text, sizeof digits.text, "%" PRIu64, bits);
  }
  return digits;
}

size_t csr_find(const Csr *csr, size_t row, size_t column) {
  const size_t first = csr_start(csr, row), end = csr_start(csr, row + 1);
  size_t k = first;
  for (size_t left = end - first; left > 1; left -= left / 2)
    k = csr_column(csr, k + left / 2) <= column ? k + left / 2 : k;
  if (k < end && csr_column(csr, k) == column) return k;
  for (k = first; k < end; k++)
    if (csr_column(csr, k) == column) return k;
  return SIZE_MAX;
}

static MirroredStatus check_starts(const Csr *csr) {
  for (size_t i = 0; i <= csr->rows; i++) {
    if (!integers_are_below(csr->starts, i, csr->entries + 1))
      return FAIL_ARGUMENT("row %zu %s at %s, but there are %zu entries", i ? i - 1 : 0,
                           i ? "ends" : "starts", integers_spell(csr->starts, i).text,
                           csr->entries);
    if (i && csr_start(csr, i) < csr_start(csr, i - 1))
      return FAIL_ARGUMENT("row %zu starts at %zu, but ends at %zu", i - 1, csr_start(csr, i - 1),
                           csr_start(csr, i));
  }
  return MIRRORED_OK;
}

static MirroredStatus check_range(const Csr *csr, const char *columns, bool *is_ascending) {
  *is_ascending = true;
  for (size_t row = 0; row < csr->rows; row++) {
    size_t first = csr_start(csr, row);
    for (size_t k = first, end = csr_start(csr, row + 1); k < end; k++) {
      if (!integers_are_below(csr->indices, k, csr->columns))
        return FAIL_ARGUMENT("row %zu names column %s at entry %zu, but set \"%s\" has %zu rows",
                             row, integers_spell(csr->indices, k).text, k, columns, csr->columns);
      if (k > first && csr_column(csr, k) <= csr_column(csr, k - 1)) *is_ascending = false;
    }
  }
  return MIRRORED_OK;
}

static MirroredStatus check_no_repeats(const Csr *csr, size_t *after_last_use) {
  for (size_t row = 0; row < csr->rows; row++) {
    size_t first = csr_start(csr, row);
    for (size_t k = first, end = csr_start(csr, row + 1); k < end; k++) {
      size_t column = csr_column(csr, k);
      if (after_last_use[column] > first)
        return FAIL_ARGUMENT("row %zu names column %zu twice, at entries %zu and %zu", row, column,
                             after_last_use[column] - 1, k);
      after_last_use[column] = k + 1;
    }
  }
  return MIRRORED_OK;
}

MirroredStatus csr_check(const Csr *csr, const char *columns) {
  bool is_ascending = false;
  TRY(check_starts(csr));
  TRY(check_range(csr, columns, &is_ascending));
  if (is_ascending) return MIRRORED_OK;
  size_t *after_last_use = new_zeros(csr->columns, sizeof *after_last_use);
  if (!after_last_use) return FAIL_HOST_MEMORY("checking a matrix");
  MirroredStatus status = check_no_repeats(csr, after_last_use);
  free(after_last_use);
  return status;
}
