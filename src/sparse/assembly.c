/* Matrices that loops can assemble into. */
#include <mirrored/halo.h>

#include "base/hash.h"
#include "mesh/dat.h"
#include "mesh/vote.h"
#include "sparse/mail.h"
#include "sparse/matrix.h"
#include "sparse/sparsity.h"

/* values has one dimension, and an element for each of the sparsity's entries, ghosts too. */
static MirroredStatus attach(MirroredMatrix *matrix, MirroredSparsity *sparsity,
                             MirroredArray *values) {
  MirroredDat *entries = NULL;
  TRY(mirrored_dat_wrap(sparsity->entries, values, &entries));
  MirroredStatus status = mirrored_dat_set_name(entries, mirrored_matrix_name(matrix));
  if (status != MIRRORED_OK) {
    mirrored_dat_destroy(entries);
    return status;
  }
  entries->is_matrix = true;
  matrix->entries = entries;
  matrix->sparsity = sparsity;
  for (Axis axis = 0; axis < AXES; axis++)
    if (sparsity->spaces[axis].count == 1)
      matrix->block_sizes[axis] = sparsity->spaces[axis].parts[0].components;
  return mirrored_sparsity_retain(sparsity);
}

/* ---- From a sparsity ---- */

static MirroredStatus check_type(MirroredType type) {
  TRY(type_check(type));
  if (!type_is_integer(type)) return MIRRORED_OK;
  return FAIL_ARGUMENT("its values are real or complex, not %s", type_info(type)->name);
}

/* The ranks must have the same type and parts, and all have fixed the sparsity or none. */
static MirroredStatus compare_ranks(const MirroredSparsity *sparsity, MirroredType type,
                                    MirroredStatus status) {
  Transport *transport = sparsity_transport(sparsity);
  if (!transport) return status;
  uint64_t shape = 2 * (uint64_t)type + !sparsity->entries;
  for (Axis axis = 0; axis < AXES; axis++) {
    const Space *space = &sparsity->spaces[axis];
    shape = hash_mix(shape) + space->count;
    for (size_t k = 0; k < space->count; k++) shape = hash_mix(shape) + space->parts[k].components;
  }
  return vote(transport, status, shape, (uint64_t[VOTE_WORDS]){0});
}

static MirroredStatus make(MirroredSparsity *sparsity, MirroredType type, MirroredMatrix **matrix) {
  enum { ALL_VALUES, STARTS, INDICES, VALUES, ARRAYS };
  const MirroredSet *entries = sparsity->entries;
  MirroredSet *rows = sparsity->spaces[AXIS_ROWS].set;
  MirroredArray *arrays[ARRAYS] = {0};
  MirroredStatus status =
      mirrored_array_create(entries->context, type, 1, &entries->rows, &arrays[ALL_VALUES]);
  if (status == MIRRORED_OK)
    status = mirrored_array_view(sparsity->starts, 0, rows->size + 1, &arrays[STARTS]);
  if (status == MIRRORED_OK)
    status = mirrored_array_view(sparsity->indices, 0, entries->size, &arrays[INDICES]);
  if (status == MIRRORED_OK)
    status = mirrored_array_view(arrays[ALL_VALUES], 0, entries->size, &arrays[VALUES]);
  if (status == MIRRORED_OK)
    status = mirrored_matrix_create(rows, sparsity->spaces[AXIS_COLUMNS].set, arrays[STARTS],
                                    arrays[INDICES], arrays[VALUES], matrix);
  if (status == MIRRORED_OK) status = attach(*matrix, sparsity, arrays[ALL_VALUES]);
  for (size_t i = 0; i < ARRAYS; i++) mirrored_array_destroy(arrays[i]);
  return status;
}

MirroredStatus mirrored_matrix_create_from_sparsity(MirroredSparsity *sparsity, MirroredType type,
                                                    MirroredMatrix **matrix) {
  if (matrix) *matrix = NULL;
  REQUIRE(sparsity);
  MirroredMatrix *made = NULL;
  MirroredStatus status =
      compare_ranks(sparsity, type, matrix ? check_type(type) : FAIL_ARGUMENT("matrix is NULL"));
  if (status == MIRRORED_OK) status = TRACED(OPERATION, __func__, NULL, sparsity_fix(sparsity));
  if (status == MIRRORED_OK)
    status = mail_agree(sparsity_transport(sparsity), make(sparsity, type, &made));
  if (status == MIRRORED_OK && matrix) {
    *matrix = made;
  } else {
    error_prefix("a matrix from a sparsity");
    mirrored_matrix_destroy(made);
  }
  return status;
}

/* ---- From arrays ---- */

static MirroredStatus describe(const MirroredMatrix *matrix, MirroredSparsity **sparsity) {
  const size_t one = 1;
  TRY(mirrored_sparsity_create(1, &matrix->rows, &one, 1, &matrix->columns, &one, sparsity));
  MirroredSparsity *made = *sparsity;
  made->follows_arrays = true;
  for (Axis axis = 0; axis < AXES; axis++) TRY(space_make_set(&made->spaces[axis], MIRRORED_OK));
  TRY(array_share(matrix->starts, ARRAY_VIEW, &made->starts));
  TRY(array_share(matrix->indices, ARRAY_VIEW, &made->indices));
  return mirrored_set_create(matrix_context(matrix), matrix->values->count, &made->entries);
}

static MirroredStatus adopt(MirroredMatrix *matrix) {
  if (matrix->rows->transport)
    return FAIL_ARGUMENT("its sets are distributed, so it must be made from a sparsity, which "
                         "plans how entries reach the ranks that own their rows");
  MirroredSparsity *sparsity = NULL;
  MirroredArray *values = NULL;
  MirroredStatus status = describe(matrix, &sparsity);
  if (status == MIRRORED_OK)
    status = mirrored_array_reshape(matrix->values, 1, &matrix->values->count, &values);
  if (status == MIRRORED_OK) status = attach(matrix, sparsity, values);
  mirrored_array_destroy(values);
  mirrored_sparsity_destroy(sparsity);
  return status;
}

MirroredStatus matrix_allow_assembly(MirroredMatrix *matrix) {
  pthread_mutex_lock(&matrix->mutex);
  MirroredStatus status = matrix->entries ? MIRRORED_OK : adopt(matrix);
  pthread_mutex_unlock(&matrix->mutex);
  return status;
}

/* ---- Several loops with one exchange ---- */

MirroredStatus mirrored_matrix_assembly_begin(MirroredMatrix *matrix) {
  REQUIRE(matrix);
  TRY_IN(matrix_allow_assembly(matrix), "matrix \"%s\"", matrix_label(matrix));
  return mirrored_dat_assembly_begin(matrix->entries, MIRRORED_INC);
}

MirroredStatus mirrored_matrix_assembly_end(MirroredMatrix *matrix) {
  REQUIRE(matrix);
  TRY_IN(matrix_allow_assembly(matrix), "matrix \"%s\"", matrix_label(matrix));
  return mirrored_dat_assembly_end(matrix->entries);
}
