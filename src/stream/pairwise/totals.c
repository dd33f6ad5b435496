#include "stream/pairwise/totals.h"

#include <math.h>
#include <stdlib.h>

static size_t place(const Sheet *sheet, size_t row, size_t column) {
  return sheet->is_by_columns ? column * sheet->rows + row : row * sheet->columns + column;
}

/* Neumaier's sum, in doubles. */
static double total_at(const Sheet *terms, const MirroredPointer *pointers, size_t count,
                       size_t row, size_t column) {
  double sum = 0, lost = 0;
  for (size_t k = 0; k < count; k++) {
    if (!terms[k].array) continue;
    const size_t i = place(&terms[k], row, column);
    const double term = terms[k].array->type == MIRRORED_FLOAT32
                            ? ((const float *)pointers[k].read)[i]
                            : ((const double *)pointers[k].read)[i];
    const double next = sum + term;
    lost += fabs(sum) >= fabs(term) ? (sum - next) + term : (term - next) + sum;
    sum = next;
  }
  return isfinite(sum) ? sum + lost : sum;
}

static MirroredStatus add(const Sheet *terms, MirroredPointer *pointers, size_t count,
                          const Sheet *out) {
  for (size_t k = 0; k < count; k++)
    if (terms[k].array)
      TRY_IN(span_acquire(terms[k].array->span, MIRRORED_HOST, MIRRORED_READ, &pointers[k]), "%s",
             terms[k].name);
  HostAccess access;
  TRY_IN(host_access_begin(&access, out->array->span, MIRRORED_WRITE), "%s", out->name);
  for (size_t row = 0; row < out->rows; row++) {
    for (size_t column = 0; column < out->columns; column++) {
      const double total = total_at(terms, pointers, count, row, column);
      if (out->array->type == MIRRORED_FLOAT32) {
        ((float *)access.data)[place(out, row, column)] = (float)total;
      } else {
        ((double *)access.data)[place(out, row, column)] = total;
      }
    }
  }
  host_access_end(&access);
  return MIRRORED_OK;
}

MirroredStatus totals_add(const Sheet *terms, size_t count, const Sheet *out) {
  MirroredPointer *pointers = calloc(count, sizeof *pointers);
  if (!pointers) return FAIL_HOST_MEMORY("the devices' sums");
  MirroredStatus status = add(terms, pointers, count, out);
  for (size_t k = 0; k < count; k++)
    if (pointers[k].read) mirrored_pointer_release(&pointers[k]);
  free(pointers);
  return status;
}
