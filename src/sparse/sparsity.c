/* Describing a sparsity. */
#include "sparse/sparsity.h"

#include "device/census.h"

static MirroredStatus check_part(const MirroredSet *set, size_t components,
                                 const MirroredSet *first) {
  if (!set) return FAIL_ARGUMENT("its set is NULL");
  TRY(set_check_holds_data(set));
  if (!components) return FAIL_ARGUMENT("it needs 1 or more components, not 0");
  if (set->context != first->context)
    return FAIL_ARGUMENT("sets \"%s\" and \"%s\" belong to different contexts", set_label(set),
                         set_label(first));
  if (set->transport == first->transport) return MIRRORED_OK;
  return FAIL_ARGUMENT("sets \"%s\" and \"%s\" are not both serial, or distributed over the same "
                       "ranks",
                       set_label(set), set_label(first));
}

/* first is NULL for the rows. */
static MirroredStatus open_space(Space *space, size_t count, MirroredSet *const *sets,
                                 const size_t *components, const MirroredSet *first) {
  if (!count) return FAIL_ARGUMENT("they need 1 or more parts, not 0");
  for (size_t k = 0; k < count; k++)
    TRY_IN(check_part(sets[k], components[k], first ? first : sets[0]), "part %zu", k);
  return space_open(space, count, sets, components);
}

MirroredStatus mirrored_sparsity_create(size_t row_parts, MirroredSet *const *row_sets,
                                        const size_t *row_components, size_t column_parts,
                                        MirroredSet *const *column_sets,
                                        const size_t *column_components,
                                        MirroredSparsity **sparsity) {
  REQUIRE(sparsity);
  *sparsity = NULL;
  REQUIRE(row_sets);
  REQUIRE(row_components);
  REQUIRE(column_sets);
  REQUIRE(column_components);
  MirroredSparsity *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a sparsity");
  made->references = 1;
  pthread_mutex_init(&made->mutex, NULL);
  const char *axis = "rows";
  MirroredStatus status =
      open_space(&made->spaces[AXIS_ROWS], row_parts, row_sets, row_components, NULL);
  if (status == MIRRORED_OK) {
    axis = "columns";
    status = open_space(&made->spaces[AXIS_COLUMNS], column_parts, column_sets, column_components,
                        row_sets[0]);
  }
  if (status == MIRRORED_OK) {
    *sparsity = made;
    census_add(sparsity_context(made), "sparsity", made, NULL);
  } else {
    error_prefix("the %s of a sparsity", axis);
    mirrored_sparsity_destroy(made);
  }
  return status;
}

MirroredStatus mirrored_sparsity_retain(MirroredSparsity *sparsity) {
  REQUIRE(sparsity);
  references_add(&sparsity->references);
  return MIRRORED_OK;
}

static void reset(MirroredSparsity *sparsity) {
  for (Axis axis = 0; axis < AXES; axis++) space_reset(&sparsity->spaces[axis]);
  mirrored_set_destroy(sparsity->entries);
  mirrored_array_destroy(sparsity->starts);
  mirrored_array_destroy(sparsity->indices);
  sparsity->entries = NULL;
  sparsity->starts = sparsity->indices = NULL;
}

static void forget_stencils(MirroredSparsity *sparsity) {
  while (sparsity->stencils) {
    Stencil *stencil = sparsity->stencils;
    sparsity->stencils = stencil->next;
    stencil_destroy(stencil);
  }
}

MirroredStatus mirrored_sparsity_destroy(MirroredSparsity *sparsity) {
  if (!sparsity || !references_drop(&sparsity->references)) return MIRRORED_OK;
  if (sparsity->spaces[AXIS_ROWS].count) census_remove(sparsity_context(sparsity), sparsity);
  forget_stencils(sparsity);
  reset(sparsity);
  for (Axis axis = 0; axis < AXES; axis++) space_free(&sparsity->spaces[axis]);
  pthread_mutex_destroy(&sparsity->mutex);
  free(sparsity);
  return MIRRORED_OK;
}

MirroredStatus mirrored_sparsity_add(MirroredSparsity *sparsity, MirroredSet *set,
                                     MirroredRegion region, size_t row_part, MirroredMap *row_map,
                                     size_t column_part, MirroredMap *column_map) {
  REQUIRE(sparsity);
  REQUIRE(set);
  const MapList lists[AXES] = {{1, &row_part, &row_map}, {1, &column_part, &column_map}};
  Stencil *stencil = NULL;
  pthread_mutex_lock(&sparsity->mutex);
  MirroredStatus status = sparsity->entries
                              ? FAIL_ARGUMENT("the sparsity is fixed, since it has made a matrix")
                              : stencil_create(sparsity->spaces, set, region, lists, &stencil);
  if (stencil) {
    stencil->next = sparsity->stencils;
    sparsity->stencils = stencil;
  }
  pthread_mutex_unlock(&sparsity->mutex);
  if (status != MIRRORED_OK) error_prefix("%s", __func__);
  return status;
}

MirroredStatus sparsity_fix(MirroredSparsity *sparsity) {
  MirroredStatus status = MIRRORED_OK;
  pthread_mutex_lock(&sparsity->mutex);
  if (!sparsity->entries) status = sparsity_find_entries(sparsity);
  if (status == MIRRORED_OK) {
    forget_stencils(sparsity);
  } else {
    reset(sparsity);
  }
  pthread_mutex_unlock(&sparsity->mutex);
  return status;
}
