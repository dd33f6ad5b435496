#include "sparse/matrix.h"

#include "algebra/builtin.h"
#include "array/ban.h"
#include "array/history.h"
#include "array/lease.h"
#include "device/census.h"
#include "mesh/vote.h"

/* ---- What the operations share ---- */

void matrix_begin(MirroredMatrix *matrix) {
  pthread_mutex_lock(&matrix->mutex);
}

MirroredStatus matrix_end(MirroredMatrix *matrix, const char *function, MirroredStatus status) {
  pthread_mutex_unlock(&matrix->mutex);
  if (status != MIRRORED_OK) error_prefix("%s: matrix \"%s\"", function, matrix_label(matrix));
  return status;
}

static MirroredStatus check_context(const MirroredContext *context, const MirroredArray *array,
                                    const char *parameter) {
  if (!array) return FAIL_ARGUMENT("%s is NULL", parameter);
  if (array_context(array) == context) return MIRRORED_OK;
  return FAIL_ARGUMENT("array \"%s\" belongs to another context", builtin_label(array, parameter));
}

MirroredStatus matrix_check_integers(const MirroredContext *context, const MirroredArray *array,
                                     const char *parameter) {
  TRY(check_context(context, array, parameter));
  const TypeInfo *type = type_info(array->type);
  if (type_is_integer(array->type) && type->size >= sizeof(int32_t)) return MIRRORED_OK;
  return FAIL_ARGUMENT("array \"%s\" holds %s, not 32- or 64-bit integers",
                       builtin_label(array, parameter), type->name);
}

MirroredStatus matrix_check_vector(const MirroredMatrix *matrix, const MirroredSet *set,
                                   const MirroredArray *array, const char *parameter) {
  TRY(check_context(set->context, array, parameter));
  const char *label = builtin_label(array, parameter);
  if (array->type != matrix->values->type)
    return FAIL_ARGUMENT("array \"%s\" is %s, but the matrix is %s", label,
                         type_info(array->type)->name, type_info(matrix->values->type)->name);
  if (array->count != set->size)
    return FAIL_ARGUMENT("array \"%s\" has %zu elements, but set \"%s\" owns %zu", label,
                         array->count, set_label(set), set->size);
  return MIRRORED_OK;
}

MirroredStatus matrix_check_apart(const MirroredArray *output, const char *output_parameter,
                                  const MirroredArray *input, const char *input_parameter) {
  if (!output || !input || !spans_overlap(output->span, input->span)) return MIRRORED_OK;
  return FAIL_ARGUMENT("the output \"%s\" overlaps the input \"%s\"",
                       builtin_label(output, output_parameter),
                       builtin_label(input, input_parameter));
}

Route matrix_route(MirroredMatrix *matrix, const MirroredArray *vector, MirroredAccess access) {
  return (Route){.set = matrix->columns,
                 .pattern = matrix->columns->pattern,
                 .access = access,
                 .array = vector,
                 .components = 1,
                 .owned = vector->span,
                 .ghosts = matrix->ghosts->span,
                 .depot = &matrix->depot};
}

MirroredStatus matrix_agree(const MirroredMatrix *matrix, MirroredStatus status, uint8_t shape) {
  Transport *transport = matrix->columns->transport;
  if (!transport) return status;
  uint64_t words[VOTE_WORDS] = {vote_on_ban(context_forbids_copies(matrix_context(matrix)))};
  TRY(vote(transport, status, (uint64_t)matrix->values->type << 8 | shape, words));
  return vote_check_ban(words[0]);
}

/* ---- Making one ---- */

static MirroredStatus check_parts(const MirroredSet *rows, const MirroredSet *columns,
                                  const MirroredArray *starts, const MirroredArray *indices,
                                  const MirroredArray *values) {
  TRY(set_check_holds_data(rows));
  TRY(set_check_holds_data(columns));
  if (rows->context != columns->context)
    return FAIL_ARGUMENT("the sets belong to different contexts");
  if (rows->transport != columns->transport)
    return FAIL_ARGUMENT(rows->transport && columns->transport
                             ? "the sets are distributed over different ranks"
                             : "one set is serial, and the other is distributed");
  TRY(matrix_check_integers(rows->context, starts, "starts"));
  TRY(matrix_check_integers(rows->context, indices, "indices"));
  TRY(check_context(rows->context, values, "values"));
  if (type_is_integer(values->type))
    return FAIL_ARGUMENT("array \"%s\" holds %s, not real or complex numbers",
                         builtin_label(values, "values"), type_info(values->type)->name);
  if (starts->count != rows->size + 1)
    return FAIL_ARGUMENT("array \"%s\" has %zu elements, but %zu rows need %zu starts",
                         builtin_label(starts, "starts"), starts->count, rows->size,
                         rows->size + 1);
  if (indices->count != values->count)
    return FAIL_ARGUMENT("array \"%s\" has %zu elements, but \"%s\" has %zu",
                         builtin_label(indices, "indices"), indices->count,
                         builtin_label(values, "values"), values->count);
  TRY(lease_forbid_sharing(starts->span.storage, builtin_label(starts, "starts")));
  return lease_forbid_sharing(indices->span.storage, builtin_label(indices, "indices"));
}

static MirroredStatus share(const MirroredArray *array, MirroredArray **part) {
  TRY(array_share(array, ARRAY_PART, part));
  return array->name ? name_assign(&(*part)->name, array->name) : MIRRORED_OK;
}

static MirroredStatus take_arrays(MirroredMatrix *matrix, const MirroredArray *starts,
                                  const MirroredArray *indices, const MirroredArray *values) {
  TRY(share(starts, &matrix->starts));
  TRY(share(indices, &matrix->indices));
  TRY(share(values, &matrix->values));
  const MirroredSet *columns = matrix->columns;
  if (!columns->transport) return MIRRORED_OK;
  TRY(mirrored_array_create(columns->context, values->type, 1,
                            (size_t[]){columns->rows - columns->size}, &matrix->ghosts));
  mirrored_private_mark_internal(matrix->ghosts);
  return MIRRORED_OK;
}

MirroredStatus mirrored_matrix_create(MirroredSet *rows, MirroredSet *columns,
                                      MirroredArray *starts, MirroredArray *indices,
                                      MirroredArray *values, MirroredMatrix **matrix) {
  REQUIRE(matrix);
  *matrix = NULL;
  REQUIRE(rows);
  REQUIRE(columns);
  REQUIRE(starts);
  REQUIRE(indices);
  REQUIRE(values);
  TRY_IN(check_parts(rows, columns, starts, indices, values),
         "a matrix of set \"%s\" by set \"%s\"", set_label(rows), set_label(columns));

  MirroredMatrix *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a matrix");
  *made = (MirroredMatrix){
      .references = 1, .rows = rows, .columns = columns, .narrow_limit = UINT32_MAX};
  pthread_mutex_init(&made->mutex, NULL);
  references_add(&rows->references);
  references_add(&columns->references);
  MirroredStatus status = take_arrays(made, starts, indices, values);
  if (status == MIRRORED_OK) {
    *matrix = made;
    census_add(rows->context, "matrix", made, &made->name);
  } else {
    mirrored_matrix_destroy(made);
  }
  return status;
}

MirroredStatus mirrored_matrix_retain(MirroredMatrix *matrix) {
  REQUIRE(matrix);
  references_add(&matrix->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_matrix_destroy(MirroredMatrix *matrix) {
  if (!matrix || !references_drop(&matrix->references)) return MIRRORED_OK;
  census_remove(matrix->rows->context, matrix);
  structure_clear(&matrix->structure);
  mirrored_dat_destroy(matrix->entries);
  mirrored_sparsity_destroy(matrix->sparsity);
  depot_free(&matrix->depot);
  mirrored_array_destroy(matrix->ghosts);
  array_release_part(matrix->starts);
  array_release_part(matrix->indices);
  array_release_part(matrix->values);
  mirrored_set_destroy(matrix->rows);
  mirrored_set_destroy(matrix->columns);
  pthread_mutex_destroy(&matrix->mutex);
  free(matrix->name);
  free(matrix);
  return MIRRORED_OK;
}

/* ---- Asking ---- */

static void label_part(const MirroredArray *part, const char *prefix, const char *name) {
  if (!array_name(part)) span_label(part->span, prefix, name);
}

MirroredStatus mirrored_matrix_set_name(MirroredMatrix *matrix, const char *name) {
  REQUIRE(matrix);
  REQUIRE(name);
  if (matrix->entries) TRY(mirrored_dat_set_name(matrix->entries, name));
  TRY(name_assign(&matrix->name, name));
  label_part(matrix->starts, "row starts of ", name);
  label_part(matrix->indices, "indices of ", name);
  label_part(matrix->values, "values of ", name);
  return MIRRORED_OK;
}

const char *mirrored_matrix_name(const MirroredMatrix *matrix) {
  return matrix ? name_or_empty(matrix->name) : "";
}

MirroredSet *mirrored_matrix_row_set(const MirroredMatrix *matrix) {
  return matrix ? matrix->rows : NULL;
}

MirroredSet *mirrored_matrix_column_set(const MirroredMatrix *matrix) {
  return matrix ? matrix->columns : NULL;
}

MirroredArray *mirrored_matrix_starts(MirroredMatrix *matrix) {
  return matrix ? matrix->starts : NULL;
}

MirroredArray *mirrored_matrix_indices(MirroredMatrix *matrix) {
  return matrix ? matrix->indices : NULL;
}

MirroredArray *mirrored_matrix_values(MirroredMatrix *matrix) {
  return matrix ? matrix->values : NULL;
}
