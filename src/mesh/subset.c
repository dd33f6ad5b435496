/* Making subsets. */
#include <inttypes.h>

#include "base/trace.h"
#include "mesh/set.h"
#include "mesh/table.h"

static int compare(const void *a, const void *b) {
  size_t x = *(const size_t *)a, y = *(const size_t *)b;
  return (x > y) - (x < y);
}

static MirroredStatus copy_elements(const MirroredSet *set, const MirroredArray *given,
                                    const void *values, size_t *elements, bool *is_sorted) {
  for (size_t i = 0; i < given->count; i++) {
    int64_t value = integer_load(values, given->type, i);
    if (value < 0 || (uint64_t)value >= set->size)
      return FAIL_ARGUMENT("array \"%s\" holds %" PRId64 " at %zu, but the set owns %zu elements",
                           array_label(given), value, i, set->size);
    elements[i] = set_element(set, (size_t)value);
    if (i && elements[i] < elements[i - 1]) *is_sorted = false;
  }
  return MIRRORED_OK;
}

/* As elements of the base, ascending, and each once. */
static MirroredStatus read_elements(const MirroredSet *set, const MirroredArray *given,
                                    size_t *elements, size_t *count) {
  HostAccess access;
  bool is_sorted = true;
  TRY(array_status(given, host_access_begin(&access, given->span, MIRRORED_READ)));
  MirroredStatus status = copy_elements(set, given, access.data, elements, &is_sorted);
  host_access_end(&access);
  TRY(status);
  if (!is_sorted) qsort(elements, given->count, sizeof *elements, compare);
  for (size_t i = 0; i < given->count; i++)
    if (!*count || elements[i] != elements[*count - 1]) elements[(*count)++] = elements[i];
  return MIRRORED_OK;
}

static MirroredStatus create(MirroredSet *set, const MirroredArray *given, MirroredSet **subset) {
  TRY(set_check_indices(set, given));
  size_t count = 0;
  size_t *elements = new_zeros(given->count, sizeof *elements);
  if (!elements) return FAIL_HOST_MEMORY("a subset");
  MirroredStatus status = TRACED(OPERATION, "mirrored_set_create_subset", NULL,
                                 read_elements(set, given, elements, &count));
  if (status == MIRRORED_OK) status = set_derive(set_base(set), count, set->extrusion, subset);
  if (status == MIRRORED_OK) {
    (*subset)->elements = elements;
  } else {
    free(elements);
  }
  return status;
}

MirroredStatus mirrored_set_create_subset(MirroredSet *set, MirroredArray *elements,
                                          MirroredSet **subset) {
  REQUIRE(subset);
  *subset = NULL;
  REQUIRE(set);
  REQUIRE(elements);
  TRY_IN(create(set, elements, subset), "a subset of set \"%s\"", set_label(set));
  return MIRRORED_OK;
}
