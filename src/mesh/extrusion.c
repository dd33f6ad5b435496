/* Making extruded sets. */
#include "mesh/extrusion.h"

#include <inttypes.h>

#include "base/trace.h"
#include "mesh/set.h"
#include "mesh/table.h"

Extrusion *extrusion_retain(Extrusion *extrusion) {
  if (extrusion) references_add(&extrusion->references);
  return extrusion;
}

void extrusion_release(Extrusion *extrusion) {
  if (!extrusion || !references_drop(&extrusion->references)) return;
  mirrored_array_destroy(extrusion->layers);
  free(extrusion->columns);
  free(extrusion);
}

static MirroredStatus copy_columns(const MirroredSet *base, const MirroredArray *layers,
                                   const void *values, Extrusion *extrusion) {
  size_t cells = 0;
  for (size_t row = 0; row < extrusion->rows; row++) {
    int64_t bottom = integer_load(values, layers->type, 2 * row);
    int64_t top = integer_load(values, layers->type, 2 * row + 1);
    if (bottom < 0 || top < bottom || top > INT32_MAX)
      return FAIL_ARGUMENT("array \"%s\" gives column %zu the layers from %" PRId64
                           " up to %" PRId64 ", but they must rise, from 0 up to under 2^31",
                           array_label(layers), row, bottom, top);
    extrusion->columns[row] = (Column){(int32_t)bottom, (int32_t)top};
    if (row >= base->size) continue;
    extrusion->most_layers = size_max(extrusion->most_layers, (size_t)(top - bottom));
    cells += (size_t)(top - bottom);
  }
  extrusion->mean_layers = divide_up(cells, size_max(base->size, 1));
  return MIRRORED_OK;
}

static MirroredStatus read_columns(const MirroredSet *base, const MirroredArray *layers,
                                   Extrusion *extrusion) {
  TRY(set_check_indices(base, layers));
  if (layers->ndim != 2 || layers->shape[1] != 2)
    return FAIL_ARGUMENT("the shape of array \"%s\" is not {rows, 2}", array_label(layers));
  if (layers->shape[0] != base->size) TRY(set_check_rows(base, layers));
  extrusion->rows = layers->shape[0];
  extrusion->columns = new_zeros(extrusion->rows, sizeof(Column));
  if (!extrusion->columns) return FAIL_HOST_MEMORY("an extruded set");
  HostAccess access;
  TRY(array_status(layers, host_access_begin(&access, layers->span, MIRRORED_READ)));
  MirroredStatus status = copy_columns(base, layers, access.data, extrusion);
  host_access_end(&access);
  TRY(status);
  return array_create_table(base->context, MIRRORED_INT32, 2, (size_t[]){base->size, 2},
                            extrusion->columns, &extrusion->layers);
}

/* layers is NULL for columns that are all alike. */
static MirroredStatus extrude(MirroredSet *base, Extrusion model, const MirroredArray *layers,
                              MirroredSet **set) {
  TRY(set_check_holds_data(base));
  if (model.most_layers > INT32_MAX)
    return FAIL_ARGUMENT("a column has under 2^31 layers, not %zu", model.most_layers);
  Extrusion *extrusion = malloc(sizeof *extrusion);
  if (!extrusion) return FAIL_HOST_MEMORY("an extruded set");
  *extrusion = model;
  extrusion->references = 1;
  extrusion->rows = base->rows;
  extrusion->mean_layers = model.most_layers;
  MirroredStatus status = MIRRORED_OK;
  if (layers)
    status = TRACED(OPERATION, "mirrored_set_create_extruded_unevenly", NULL,
                    read_columns(base, layers, extrusion));
  if (status == MIRRORED_OK) status = set_derive(base, base->size, extrusion, set);
  extrusion_release(extrusion);
  return status;
}

MirroredStatus mirrored_set_create_extruded(MirroredSet *base, size_t layers, bool periodic,
                                            MirroredSet **set) {
  REQUIRE(set);
  *set = NULL;
  REQUIRE(base);
  TRY_IN(extrude(base, (Extrusion){.most_layers = layers, .is_periodic = periodic}, NULL, set),
         "extruding set \"%s\"", set_label(base));
  return MIRRORED_OK;
}

MirroredStatus mirrored_set_create_extruded_unevenly(MirroredSet *base, MirroredArray *layers,
                                                     MirroredSet **set) {
  REQUIRE(set);
  *set = NULL;
  REQUIRE(base);
  REQUIRE(layers);
  TRY_IN(extrude(base, (Extrusion){0}, layers, set), "extruding set \"%s\"", set_label(base));
  return MIRRORED_OK;
}
