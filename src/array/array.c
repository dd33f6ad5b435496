/* Making, viewing, destroying and asking about arrays. */
#include "array/array.h"

#include <stdlib.h>
#include <string.h>

#include "array/history.h"
#include "array/lease.h"
#include "base/trace.h"
#include "device/census.h"

/* Zero extents do not hide an overflow among the others, so the size of a row is always valid. */
static MirroredStatus count_elements(MirroredType type, int ndim, const size_t *shape,
                                     size_t *count) {
  TRY(type_check(type));
  if (ndim < 0 || ndim > ARRAY_MAX_NDIM)
    return FAIL_ARGUMENT("an array has 0 to %d dimensions, not %d", ARRAY_MAX_NDIM, ndim);
  if (ndim > 0 && !shape) return FAIL_ARGUMENT("the shape is NULL, but ndim is %d", ndim);
  size_t room = PTRDIFF_MAX / type_info(type)->size;
  *count = 1;
  for (int axis = 0; axis < ndim; axis++) {
    if (shape[axis] > room)
      return FAIL_ARGUMENT(
          "the shape overflows at extent %d, which is %zu: an array has under 2^63 "
          "bytes",
          axis, shape[axis]);
    room /= size_max(shape[axis], 1);
    *count *= shape[axis];
  }
  return MIRRORED_OK;
}

static MirroredArray *new_handle(ArrayRole role, MirroredType type, int ndim, const size_t *shape,
                                 size_t count) {
  MirroredArray *array = malloc(sizeof *array + (size_t)ndim * sizeof *shape);
  if (!array) return NULL;
  *array =
      (MirroredArray){.references = 1, .role = role, .type = type, .count = count, .ndim = ndim};
  if (ndim) memcpy(array->shape, shape, (size_t)ndim * sizeof *shape);
  return array;
}

static void free_handle(MirroredArray *array) {
  if (array->span.storage) census_remove(array_context(array), array);
  storage_release(array->span.storage);
  free(array->name);
  free(array);
}

MirroredStatus mirrored_array_create(MirroredContext *context, MirroredType type, int ndim,
                                     const size_t *shape, MirroredArray **array) {
  REQUIRE(array);
  *array = NULL;
  REQUIRE(context);
  size_t count = 0;
  TRY(count_elements(type, ndim, shape, &count));
  MirroredArray *made = new_handle(ARRAY_BASE, type, ndim, shape, count);
  if (!made) return FAIL_HOST_MEMORY("an array");
  made->span.range.end = count * type_info(type)->size;
  MirroredStatus status = storage_create(context, made->span.range.end, &made->span.storage);
  if (status == MIRRORED_OK) {
    made->span.storage->is_internal = false;
    census_add(context, "array", made, &made->span.storage->name);
    *array = made;
  } else {
    free_handle(made);
  }
  return status;
}

MirroredStatus mirrored_array_create_from(MirroredContext *context, MirroredType type, int ndim,
                                          const size_t *shape, const void *data,
                                          MirroredArray **array) {
  TRY(mirrored_array_create(context, type, ndim, shape, array));
  MirroredStatus status = TRACED(OPERATION, __func__, NULL,
                                 array_write(*array, range_size((*array)->span.range), data));
  if (status != MIRRORED_OK) {
    free_handle(*array);
    *array = NULL;
  }
  return status;
}

static MirroredStatus view_whole(const MirroredArray *array, ArrayRole role, int ndim,
                                 const size_t *shape, MirroredArray **view) {
  *view = new_handle(role, array->type, ndim, shape, array->count);
  if (!*view) return FAIL_HOST_MEMORY("a view");
  (*view)->span = array->span;
  storage_retain(array->span.storage);
  return MIRRORED_OK;
}

MirroredStatus array_share(const MirroredArray *array, ArrayRole role, MirroredArray **view) {
  return view_whole(array, role, array->ndim, array->shape, view);
}

MirroredStatus array_create_part(const MirroredArray *like, size_t rows, MirroredContext *context,
                                 Span span, MirroredArray **part) {
  size_t count = range_size(span.range) / type_info(like->type)->size;
  MirroredArray *made = new_handle(ARRAY_PART, like->type, like->ndim, like->shape, count);
  if (!made) return FAIL_HOST_MEMORY("a view");
  if (rows != SIZE_MAX) made->shape[0] = rows;
  made->span = span;
  if (span.storage) {
    storage_retain(span.storage);
  } else if (storage_create(context, 0, &made->span.storage) != MIRRORED_OK) {
    free_handle(made);
    return MIRRORED_ERROR_MEMORY;
  }
  *part = made;
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_view(MirroredArray *base, size_t first, size_t rows,
                                   MirroredArray **view) {
  REQUIRE(view);
  *view = NULL;
  REQUIRE(base);
  if (base->ndim == 0)
    return FAIL_ARGUMENT("array \"%s\" has no dimensions, and so no rows to view",
                         array_label(base));
  if (first > base->shape[0] || rows > base->shape[0] - first)
    return FAIL_ARGUMENT("array \"%s\" has %zu rows, so it has no view of %zu rows from row %zu",
                         array_label(base), base->shape[0], rows, first);
  TRY(array_share(base, ARRAY_VIEW, view));
  size_t row_count = base->shape[0] ? base->count / base->shape[0] : 0;
  size_t row_bytes = row_count * type_info(base->type)->size;
  size_t begin = base->span.range.begin + first * row_bytes;
  (*view)->span.range = (Range){begin, begin + rows * row_bytes};
  (*view)->shape[0] = rows;
  (*view)->count = rows * row_count;
  census_add(array_context(base), "view", *view, &(*view)->name);
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_reshape(MirroredArray *base, int ndim, const size_t *shape,
                                      MirroredArray **view) {
  REQUIRE(view);
  *view = NULL;
  REQUIRE(base);
  size_t count = 0;
  TRY(array_status(base, count_elements(base->type, ndim, shape, &count)));
  if (count != base->count)
    return FAIL_ARGUMENT("array \"%s\" has %zu elements, but that shape has %zu", array_label(base),
                         base->count, count);
  TRY(view_whole(base, ARRAY_VIEW, ndim, shape, view));
  census_add(array_context(base), "view", *view, &(*view)->name);
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_retain(MirroredArray *array) {
  REQUIRE(array);
  references_add(&array->references);
  return MIRRORED_OK;
}

void array_release_part(MirroredArray *part) {
  if (!part) return;
  part->role = ARRAY_VIEW;
  mirrored_array_destroy(part);
}

void array_abandon(MirroredArray *array) {
  free_handle(array);
}

MirroredStatus mirrored_array_destroy(MirroredArray *array) {
  if (!array) return MIRRORED_OK;
  if (array->role == ARRAY_PART && array->references == 1)
    return FAIL_ARGUMENT(
        "array \"%s\" belongs to a Dat, a map, a matrix or a block; destroy that instead",
        array_label(array));
  if (!references_drop(&array->references)) return MIRRORED_OK;
  Storage *storage = array->span.storage;
  bool is_leased = lease_is_foreign(storage);
  if (is_leased || (array->role == ARRAY_BASE && storage->borrowed)) {
    MirroredStatus status =
        TRACED(OPERATION, __func__, NULL,
               is_leased ? lease_prepare_end(storage) : storage_end_borrow(storage));
    if (status != MIRRORED_OK) {
      references_add(&array->references);
      return array_status(array, status);
    }
  }
  free_handle(array);
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_set_name(MirroredArray *array, const char *name) {
  REQUIRE(array);
  REQUIRE(name);
  TRY(name_assign(array->role == ARRAY_BASE ? &array->span.storage->name : &array->name, name));
  span_label(array->span, "", name);
  return MIRRORED_OK;
}

const char *mirrored_array_name(const MirroredArray *array) {
  if (!array) return "";
  return name_or_empty(array->role == ARRAY_BASE ? array->span.storage->name : array->name);
}

MirroredContext *mirrored_array_context(const MirroredArray *array) {
  return array ? array_context(array) : NULL;
}

MirroredType mirrored_array_type(const MirroredArray *array) {
  return array ? array->type : MIRRORED_INT8;
}

int mirrored_array_ndim(const MirroredArray *array) {
  return array ? array->ndim : 0;
}

const size_t *mirrored_array_shape(const MirroredArray *array) {
  return array ? array->shape : NULL;
}

size_t mirrored_array_count(const MirroredArray *array) {
  return array ? array->count : 0;
}

MirroredAvailability mirrored_array_availability(const MirroredArray *array) {
  return array ? (MirroredAvailability)(span_state(array->span) & STATE_BOTH) : MIRRORED_SPLIT;
}

uint64_t mirrored_array_version(const MirroredArray *array) {
  return array ? storage_version(array->span.storage) : 0;
}
