/* A matrix as an argument: the Dat of its entries, through a map of positions (sparse/sparsity.h).
 */
#include "base/trace.h"
#include "parloop/parloop.h"
#include "sparse/mail.h"
#include "sparse/matrix.h"
#include "sparse/positions.h"

static MirroredStatus matrix_status(const MirroredParloop *loop, size_t index, const char *label,
                                    MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("matrix \"%s\"", label);
  return argument_status(loop, index, status);
}

/* ---- Adding ---- */

static MirroredStatus add(MirroredParloop *loop, MirroredMatrix *matrix, const MapList lists[AXES],
                          MirroredAccess access) {
  Signature *signature = &loop->signature;
  if (access != MIRRORED_INC && access != MIRRORED_WRITE)
    return FAIL_ARGUMENT("the access must be INC or WRITE, not %s",
                         access_is_valid(access) ? access_name(access) : "an unknown one");
  TRY(matrix_allow_assembly(matrix));
  Stencil *stencil = NULL;
  TRY(stencil_create(matrix->sparsity->spaces, signature->set, signature->region, lists, &stencil));
  MirroredMap *map = NULL;
  MirroredStatus status = positions_get(matrix->sparsity, stencil, &(Masks){0}, &map);
  if (status == MIRRORED_OK)
    status = loop_add_dat(loop, matrix->entries, (Range){0, 1}, map, access);
  if (status == MIRRORED_OK)
    signature->arguments[signature->count - 1].columns = stencil->sizes[AXIS_COLUMNS];
  mirrored_map_destroy(map);
  stencil_destroy(stencil);
  return status;
}

MirroredStatus mirrored_parloop_add_mixed_matrix(MirroredParloop *loop, MirroredMatrix *matrix,
                                                 size_t row_count, const size_t *row_parts,
                                                 MirroredMap *const *row_maps, size_t column_count,
                                                 const size_t *column_parts,
                                                 MirroredMap *const *column_maps,
                                                 MirroredAccess access) {
  REQUIRE(loop);
  REQUIRE(matrix);
  const MapList lists[AXES] = {{row_count, row_parts, row_maps},
                               {column_count, column_parts, column_maps}};
  const size_t index = loop->signature.count;
  return matrix_status(loop, index, matrix_label(matrix), add(loop, matrix, lists, access));
}

static bool is_mixed(const MirroredMatrix *matrix) {
  const MirroredSparsity *sparsity = matrix->sparsity;
  return sparsity->spaces[AXIS_ROWS].count > 1 || sparsity->spaces[AXIS_COLUMNS].count > 1;
}

MirroredStatus mirrored_parloop_add_matrix(MirroredParloop *loop, MirroredMatrix *matrix,
                                           MirroredMap *row_map, MirroredMap *column_map,
                                           MirroredAccess access) {
  REQUIRE(loop);
  REQUIRE(matrix);
  MirroredStatus status = matrix_allow_assembly(matrix);
  if (status == MIRRORED_OK && is_mixed(matrix))
    status = FAIL_ARGUMENT("it has several parts, so add it by mirrored_parloop_add_mixed_matrix");
  TRY(matrix_status(loop, loop->signature.count, matrix_label(matrix), status));
  const size_t part = 0;
  return mirrored_parloop_add_mixed_matrix(loop, matrix, 1, &part, &row_map, 1, &part, &column_map,
                                           access);
}

/* ---- Rebinding ---- */

static MirroredStatus check_is_matrix(const Signature *signature, size_t index) {
  if (index >= signature->count)
    return FAIL_ARGUMENT("the loop has only %zu arguments, counted from 0", signature->count);
  return signature->arguments[index].columns ? MIRRORED_OK
                                             : FAIL_ARGUMENT("it was not added as a matrix");
}

static MirroredStatus rebind(MirroredParloop *loop, size_t index, const MirroredMatrix *matrix) {
  TRY(check_is_matrix(&loop->signature, index));
  const MirroredDat *old = loop->bindings[index].dat;
  MirroredDat *entries = matrix->entries;
  if (!entries || entries->set != old->set)
    return FAIL_ARGUMENT("matrix \"%s\" is not from the same sparsity as matrix \"%s\"",
                         matrix_label(matrix), dat_label(old));
  if (entries->local->type != old->local->type)
    return FAIL_ARGUMENT("it was added with %s, but matrix \"%s\" has %s",
                         type_info(old->local->type)->name, matrix_label(matrix),
                         type_info(entries->local->type)->name);
  loop_bind(loop, index, (Binding){entries, entries->local->span});
  return MIRRORED_OK;
}

MirroredStatus mirrored_parloop_set_matrix(MirroredParloop *loop, size_t argument,
                                           MirroredMatrix *matrix) {
  REQUIRE(loop);
  REQUIRE(matrix);
  return argument_status(loop, argument, rebind(loop, argument, matrix));
}

/* ---- Masking ---- */

/* Lists the distinct maps again, since other arguments may have the old map, or the new one. */
static MirroredStatus change_map(Signature *signature, size_t index, MirroredMap *map) {
  const Signature old = *signature;
  signature->map_count = 0;
  for (size_t i = 0; i < old.count; i++) {
    Argument *argument = &signature->arguments[i];
    if (argument->kind != ARGUMENT_INDIRECT) continue;
    MirroredMap *its = i == index ? map : old.maps[argument->map];
    argument->map = 0;
    while (argument->map < signature->map_count && signature->maps[argument->map] != its)
      argument->map++;
    if (argument->map == signature->map_count) signature->maps[signature->map_count++] = its;
  }
  if (signature->count + signature->map_count <= LOOP_MAX_OPERANDS) return MIRRORED_OK;
  return FAIL_ARGUMENT("a loop has at most %d arguments and distinct maps together, and a masked "
                       "matrix counts as a map",
                       LOOP_MAX_OPERANDS);
}

/* Every rank prepares again, also one whose map is the same, since they must do so together. */
static MirroredStatus mask(MirroredParloop *loop, size_t index, MirroredArray *const lists[AXES]) {
  Signature *signature = &loop->signature;
  Signature changed = *signature;
  MirroredMap *map = NULL;
  MirroredStatus status =
      positions_mask(signature->maps[signature->arguments[index].map], lists, &map);
  if (status == MIRRORED_OK) status = change_map(&changed, index, map);
  status = mail_agree(signature->set->transport, status);
  if (status == MIRRORED_OK) {
    loop_forget_prepared(loop);
    for (size_t i = 0; i < changed.map_count; i++) map_take(changed.maps[i]);
    for (size_t i = 0; i < signature->map_count; i++) mirrored_map_destroy(signature->maps[i]);
    *signature = changed;
    loop->overlaps.is_known = false;
  }
  mirrored_map_destroy(map);
  return status;
}

MirroredStatus mirrored_parloop_mask_matrix(MirroredParloop *loop, size_t argument,
                                            MirroredArray *rows, MirroredArray *columns) {
  REQUIRE(loop);
  const Signature *signature = &loop->signature;
  TRY(argument_status(loop, argument,
                      mail_agree(signature->set->transport, check_is_matrix(signature, argument))));
  MirroredArray *const lists[AXES] = {rows, columns};
  return matrix_status(loop, argument, dat_label(loop->bindings[argument].dat),
                       TRACED(OPERATION, __func__, loop->name, mask(loop, argument, lists)));
}
