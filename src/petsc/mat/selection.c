#include "petsc/mat/selection.h"

#include <stdio.h>
#include <stdlib.h>

#include "array/ban.h"

extern const char petsc_weigh_text[];

enum { WEIGHTS, X, Y };

void selection_destroy(Selection *selection) {
  mirrored_parloop_destroy(selection->loop);
  mirrored_dat_destroy(selection->idle[0]);
  mirrored_dat_destroy(selection->idle[1]);
  mirrored_dat_destroy(selection->weights);
  free(selection->rows);
  *selection = (Selection){0};
}

/* ---- Making one ---- */

static MirroredStatus create_loop(Selection *selection, MirroredSet *some, MirroredMap *map) {
  char source[512];
  snprintf(source, sizeof source, "typedef %s%s Scalar;\n%s",
           sizeof(PetscReal) == sizeof(double) ? "double" : "float",
           PetscDefined(USE_COMPLEX) ? " _Complex" : "", petsc_weigh_text);
  TRY(mirrored_parloop_create(some, "weigh_rows", source, &selection->loop));
  TRY(mirrored_parloop_add_dat(selection->loop, selection->weights, NULL, MIRRORED_READ));
  TRY(mirrored_parloop_add_dat(selection->loop, selection->idle[0], map, MIRRORED_READ));
  return mirrored_parloop_add_dat(selection->loop, selection->idle[1], map, MIRRORED_WRITE);
}

static MirroredStatus create_objects(Selection *selection, MirroredContext *context, size_t size,
                                     const PetscScalar *weights) {
  const size_t shape[] = {selection->count, 1};
  MirroredSet *some = NULL, *all = NULL;
  MirroredArray *rows = NULL;
  MirroredMap *map = NULL;
  MirroredStatus status = mirrored_set_create(context, selection->count, &some);
  if (status == MIRRORED_OK) status = mirrored_set_create(context, size, &all);
  if (status == MIRRORED_OK)
    status = mirrored_array_create_from(context, INDEX_TYPE, 2, shape, selection->rows, &rows);
  if (status == MIRRORED_OK) status = mirrored_map_create(some, all, rows, &map);
  if (status == MIRRORED_OK)
    status = mirrored_dat_create(some, SCALAR_TYPE, 1, &selection->weights);
  if (status == MIRRORED_OK)
    status = mirrored_array_write(mirrored_dat_owned(selection->weights),
                                  selection->count * sizeof *weights, weights);
  if (status == MIRRORED_OK) status = mirrored_dat_create(all, SCALAR_TYPE, 1, &selection->idle[0]);
  if (status == MIRRORED_OK) status = mirrored_dat_create(all, SCALAR_TYPE, 1, &selection->idle[1]);
  if (status == MIRRORED_OK) {
    (void)mirrored_map_set_name(map, "a Mat's chosen rows"); /* these only help the log */
    (void)mirrored_dat_set_name(selection->weights, "a Mat's weights");
    mirrored_private_mark_internal(rows);
    mirrored_private_mark_internal(mirrored_dat_owned(selection->weights));
    status = create_loop(selection, some, map);
  }
  mirrored_map_destroy(map);
  mirrored_array_destroy(rows);
  mirrored_set_destroy(all);
  mirrored_set_destroy(some);
  return status;
}

static MirroredStatus merge(const Selection *old, size_t count, const PetscInt *rows,
                            PetscScalar weight, Selection *united, PetscScalar *weights) {
  MirroredPointer held = {0};
  if (old->count)
    TRY(mirrored_array_acquire(mirrored_dat_owned(old->weights), MIRRORED_HOST, MIRRORED_READ,
                               &held));
  const PetscScalar *old_weights = held.read;
  for (size_t i = 0, j = 0; i < old->count || j < count; united->count++) {
    bool is_old = j == count || (i < old->count && old->rows[i] < rows[j]);
    PetscInt row = is_old ? old->rows[i] : rows[j++];
    united->rows[united->count] = row;
    weights[united->count] = is_old ? old_weights[i] : weight;
    if (i < old->count && old->rows[i] == row) i++;
  }
  return old->count ? mirrored_pointer_release(&held) : MIRRORED_OK;
}

MirroredStatus selection_unite(const Selection *old, MirroredContext *context, size_t size,
                               size_t count, const PetscInt *rows, PetscScalar weight,
                               Selection *united) {
  const size_t most = old->count + count + 1;
  *united = (Selection){.rows = calloc(most, sizeof *rows)};
  PetscScalar *weights = calloc(most, sizeof *weights);
  MirroredStatus status =
      united->rows && weights
          ? merge(old, count, rows, weight, united, weights)
          : mirrored_private_fail(MIRRORED_ERROR_MEMORY, "no host memory for %zu rows", most);
  if (status == MIRRORED_OK) status = create_objects(united, context, size, weights);
  free(weights);
  if (status != MIRRORED_OK) selection_destroy(united);
  return status;
}

/* ---- Using one ---- */

MirroredStatus selection_change_weights(Selection *selection, PetscScalar scale,
                                        PetscScalar shift) {
  if (!selection->count) return MIRRORED_OK;
  MirroredPointer held;
  TRY(mirrored_array_acquire(mirrored_dat_owned(selection->weights), MIRRORED_HOST,
                             MIRRORED_READ_WRITE, &held));
  PetscScalar *weights = held.write;
  for (size_t i = 0; i < selection->count; i++) weights[i] = scale * weights[i] + shift;
  return mirrored_pointer_release(&held);
}

static MirroredStatus bind_flat(Selection *selection, size_t argument, MirroredArray *array) {
  const size_t count = mirrored_array_count(array);
  MirroredArray *flat = NULL;
  MirroredDat *dat = NULL;
  MirroredStatus status = mirrored_array_reshape(array, 1, &count, &flat);
  if (status == MIRRORED_OK)
    status = mirrored_dat_wrap(mirrored_dat_set(selection->idle[0]), flat, &dat);
  if (status == MIRRORED_OK) status = mirrored_parloop_set_dat(selection->loop, argument, dat);
  mirrored_dat_destroy(dat);
  mirrored_array_destroy(flat);
  return status;
}

/* It runs even with no rows, since y's ghosts must go stale on every rank. */
MirroredStatus selection_weigh(Selection *selection, MirroredArray *x, MirroredArray *y) {
  MirroredStatus status = bind_flat(selection, X, x);
  if (status == MIRRORED_OK) status = bind_flat(selection, Y, y);
  if (status == MIRRORED_OK) status = mirrored_parloop_run(selection->loop);
  (void)mirrored_parloop_set_dat(selection->loop, X, selection->idle[0]);
  (void)mirrored_parloop_set_dat(selection->loop, Y, selection->idle[1]);
  return status;
}
