#include "sparse/positions.h"

#include <string.h>

#include "array/ban.h"
#include "launch/job.h"

/* It holds a reference to the sparsity, and belongs to the map. */
struct Positions {
  MapRecipe recipe;
  Positions *next;
  MirroredMap *map;
  MirroredSparsity *sparsity;
  Stencil *stencil;
  Masks masks;
};

static uint64_t version_of(const MapRecipe *recipe) {
  const Positions *positions = (const Positions *)recipe;
  uint64_t version = sparsity_version(positions->sparsity);
  for (size_t k = 0; k < positions->stencil->count; k++)
    version += map_version(positions->stencil->segments[k].map);
  return version;
}

/* ---- Values ---- */

/* In a block, a line that this rank has no index for. */
#define UNKNOWN (NO_ROW - 1)

/* From numbers to indices, with NO_ROW for those that are masked. */
static void index_lines(const Positions *positions, DenseBlock block, size_t *const indices[AXES]) {
  for (Axis axis = 0; axis < AXES; axis++) {
    const bool *is_masked = positions->masks.flags[axis];
    for (size_t i = 0; i < block.sizes[axis]; i++) {
      const size_t number = block.lines[axis][i];
      const size_t index = space_index_of(&positions->sparsity->spaces[axis], number);
      if (index == NO_ROW) {
        indices[axis][i] = number == NO_ROW ? NO_ROW : UNKNOWN;
      } else {
        indices[axis][i] = is_masked && is_masked[index] ? NO_ROW : index;
      }
    }
  }
}

typedef struct {
  const Positions *positions;
  Csr csr;
  Integers values;
  size_t *indices[AXES]; /* of one block */
} Placer;

/* Into the values from `first` on, which start as -1 if any is to be dropped. */
static MirroredStatus place_block(const Placer *placer, size_t element, DenseBlock block,
                                  size_t first) {
  index_lines(placer->positions, block, placer->indices);
  for (size_t i = 0; i < block.sizes[AXIS_ROWS]; i++, first += block.sizes[AXIS_COLUMNS]) {
    const size_t row = placer->indices[AXIS_ROWS][i];
    for (size_t j = 0; row != NO_ROW && j < block.sizes[AXIS_COLUMNS]; j++) {
      const size_t column = placer->indices[AXIS_COLUMNS][j];
      if (column == NO_ROW) continue;
      const size_t entry = row == UNKNOWN ? SIZE_MAX : csr_find(&placer->csr, row, column);
      if (entry == SIZE_MAX)
        return FAIL_ARGUMENT(
            "element %zu of set \"%s\" reaches row %zu, column %zu%s, but the "
            "sparsity has no such entry",
            element, set_label(set_base(placer->positions->stencil->set)),
            block.lines[AXIS_ROWS][i], block.lines[AXIS_COLUMNS][j],
            sparsity_transport(placer->positions->sparsity) ? ", counted over all ranks" : "");
      integers_set(placer->values, first + j, entry);
    }
  }
  return MIRRORED_OK;
}

static MirroredStatus place_blocks(const Placer *placer, const Sizes *blocks) {
  const Stencil *stencil = placer->positions->stencil;
  const MirroredMap *map = placer->positions->map;
  if (!placer->values.data) return MIRRORED_OK; /* the base has no elements */
  if (map->allows_negative) memset(placer->values.data, -1, range_size(map->values->span.range));
  for (size_t i = 0, next = 0; i < stencil->set->size; i++) {
    const size_t element = set_element(stencil->set, i);
    for (size_t step = 0, steps = stencil_steps(stencil, element); step < steps; step++)
      TRY(place_block(placer, element, blocks_next(blocks, &next),
                      element * map_width(map) + step * map->arity));
  }
  return MIRRORED_OK;
}

static MirroredStatus check_arrays(const MirroredSparsity *sparsity, const Csr *csr) {
  if (sparsity->follows_arrays)
    return csr_check(csr, set_label(sparsity->spaces[AXIS_COLUMNS].parts[0].set));
  if (sparsity_version(sparsity) == sparsity->version) return MIRRORED_OK;
  return FAIL_ARGUMENT("its starts or indices have been written, but they are its sparsity's");
}

static MirroredStatus place(Placer *placer, const Sizes *blocks) {
  const MirroredSparsity *sparsity = placer->positions->sparsity;
  const MirroredArray *values = placer->positions->map->values;
  const MirroredSet *columns = sparsity->spaces[AXIS_COLUMNS].set;
  Job job;
  job_init(&job, sparsity_context(sparsity), MIRRORED_HOST);
  job_add_array(&job, sparsity->starts, MIRRORED_READ);
  job_add_array(&job, sparsity->indices, MIRRORED_READ);
  job_add_array(&job, values, MIRRORED_WRITE);
  TRY(job_begin(&job));
  placer->csr = (Csr){.starts = integers_of(sparsity->starts->type, job_address(&job, 0)),
                      .indices = integers_of(sparsity->indices->type, job_address(&job, 1)),
                      .rows = sparsity->spaces[AXIS_ROWS].set->rows,
                      .entries = sparsity->indices->count,
                      .owned = columns->size,
                      .columns = columns->rows};
  placer->values = integers_of(values->type, job_address(&job, 2));
  MirroredStatus status = check_arrays(sparsity, &placer->csr);
  if (status == MIRRORED_OK) status = place_blocks(placer, blocks);
  return job_end(&job, status);
}

static MirroredStatus compute(MapRecipe *recipe, const MirroredMap *map) {
  (void)map;
  const Positions *positions = (const Positions *)recipe;
  const Stencil *stencil = positions->stencil;
  for (size_t k = 0; k < stencil->count; k++) TRY(map_update(stencil->segments[k].map));
  recipe->followed = version_of(recipe);
  const size_t rows = stencil->sizes[AXIS_ROWS];
  size_t *indices = new_zeros(rows + stencil->sizes[AXIS_COLUMNS], sizeof *indices);
  if (!indices) return FAIL_HOST_MEMORY("a plan");
  Placer placer = {.positions = positions, .indices = {indices, indices + rows}};
  Sizes blocks = {0};
  MirroredStatus status = stencil_list_blocks(stencil, positions->sparsity->spaces, &blocks);
  if (status == MIRRORED_OK) status = place(&placer, &blocks);
  sizes_free(&blocks);
  free(indices);
  return status;
}

/* ---- Making and sharing ---- */

static void destroy(MapRecipe *recipe) {
  Positions *positions = (Positions *)recipe;
  MirroredSparsity *sparsity = positions->sparsity;
  pthread_mutex_lock(&sparsity->mutex);
  Positions **link = &sparsity->positions;
  while (*link != positions) link = &(*link)->next;
  *link = positions->next;
  pthread_mutex_unlock(&sparsity->mutex);
  stencil_destroy(positions->stencil);
  masks_free(&positions->masks);
  mirrored_sparsity_destroy(sparsity);
  free(positions);
}

/* The places of the cells that a loop over a subset or over columns does not take are -1 too. */
static bool drops_any(const Stencil *stencil, const Masks *masks) {
  bool drops = stencil->set->base || masks->flags[AXIS_ROWS] || masks->flags[AXIS_COLUMNS];
  for (size_t k = 0; k < stencil->count; k++) drops |= stencil->segments[k].map->allows_negative;
  return drops;
}

static MirroredStatus make_map(MirroredSet *entries, const Stencil *stencil, MirroredMap **map) {
  const MirroredSet *set = stencil->set;
  const size_t arity = stencil->sizes[AXIS_ROWS] * stencil->sizes[AXIS_COLUMNS];
  const size_t slices = size_max(region_most_steps(set->extrusion, stencil->region), 1);
  if (slices > PTRDIFF_MAX / arity) return FAIL_HOST_MEMORY("a plan");
  MirroredArray *values = NULL;
  TRY(mirrored_array_create(set->context,
                            entries->rows > INT32_MAX ? MIRRORED_INT64 : MIRRORED_INT32, 2,
                            (size_t[]){set_base(set)->size, slices * arity}, &values));
  mirrored_private_mark_internal(values);
  MirroredStatus status = mirrored_map_create(set_base(set), entries, values, map);
  mirrored_array_destroy(values);
  TRY(status);
  (*map)->arity = arity;
  (*map)->slices = set->extrusion ? slices : 0;
  return mirrored_map_set_name(*map, "a matrix's plan");
}

static MirroredStatus create(MirroredSparsity *sparsity, const Stencil *stencil, Masks *masks,
                             MirroredMap **result) {
  MirroredMap *map = NULL;
  Stencil *copy = NULL;
  Positions *positions = malloc(sizeof *positions);
  MirroredStatus status = positions ? stencil_copy(stencil, &copy) : FAIL_HOST_MEMORY("a plan");
  if (status == MIRRORED_OK) status = make_map(sparsity->entries, stencil, &map);
  if (status != MIRRORED_OK) {
    mirrored_map_destroy(map);
    stencil_destroy(copy);
    free(positions);
    return status;
  }
  *positions = (Positions){
      {version_of, compute, destroy, 0, false}, sparsity->positions, map, sparsity, copy, *masks};
  map->recipe = &positions->recipe;
  map->allows_negative = drops_any(stencil, masks);
  *masks = (Masks){0};
  sparsity->positions = positions;
  *result = map;
  return mirrored_sparsity_retain(sparsity);
}

/* False if another thread has dropped the last reference, and waits to take it off the list. */
static bool revive(MirroredMap *map) {
  size_t count = atomic_load(&map->references);
  while (count && !atomic_compare_exchange_weak(&map->references, &count, count + 1)) continue;
  return count;
}

MirroredStatus positions_get(MirroredSparsity *sparsity, const Stencil *stencil, Masks *masks,
                             MirroredMap **map) {
  pthread_mutex_lock(&sparsity->mutex);
  const Positions *found = sparsity->positions;
  while (found && !(stencils_equal(found->stencil, stencil) &&
                    masks_equal(sparsity->spaces, &found->masks, masks) && revive(found->map)))
    found = found->next;
  if (found) *map = found->map;
  MirroredStatus status = found ? MIRRORED_OK : create(sparsity, stencil, masks, map);
  pthread_mutex_unlock(&sparsity->mutex);
  return status;
}

MirroredStatus positions_mask(const MirroredMap *map, MirroredArray *const lists[AXES],
                              MirroredMap **masked) {
  const Positions *positions = (const Positions *)map->recipe;
  Masks masks = {0};
  MirroredStatus status = masks_find(positions->sparsity->spaces, lists, &masks);
  if (status == MIRRORED_OK)
    status = positions_get(positions->sparsity, positions->stencil, &masks, masked);
  masks_free(&masks);
  return status;
}
