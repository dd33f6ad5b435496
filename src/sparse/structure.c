#include "sparse/structure.h"

#include "launch/job.h"
#include "sparse/matrix.h"

void structure_clear(Structure *structure) {
  listing_clear(&structure->by_rows);
  listing_clear(&structure->by_columns);
  bands_clear(&structure->bands);
  mirrored_array_destroy(structure->diagonal);
  *structure = (Structure){0};
}

bool structure_is_current(const MirroredMatrix *matrix) {
  const Structure *structure = &matrix->structure;
  return structure->is_checked &&
         structure->versions[0] == storage_version(matrix->starts->span.storage) &&
         structure->versions[1] == storage_version(matrix->indices->span.storage);
}

/* ---- The diagonal ---- */

/* For each ghost, the row of this rank that it mirrors, or SIZE_MAX. */
static void find_mirrored_rows(const MirroredSet *set, size_t *mirrored) {
  for (size_t ghost = 0; ghost < set->rows - set->size; ghost++) mirrored[ghost] = SIZE_MAX;
  const Pattern *pattern = set->pattern;
  for (size_t n = 0; pattern && n < pattern->neighbours; n++) {
    if (pattern->ranks[n] != set->transport->rank) continue;
    const size_t *rows = pattern->shared.rows + pattern->shared.starts[n];
    for (size_t place = pattern->ghosts.starts[n]; place < pattern->ghosts.starts[n + 1]; place++)
      mirrored[pattern->ghosts.rows[place]] = *rows++;
  }
}

static MirroredStatus list_diagonal(const Origin *origin, const size_t *mirrored,
                                    Structure *structure) {
  const Csr *csr = &origin->csr;
  Integers list; /* each column is on the diagonal in one row at most */
  TRY(origin_new_indices(origin, csr->rows + 1 + csr->columns, &list));
  size_t count = csr->rows + 1;
  integers_set(list, 0, count);
  structure->first_without_diagonal = csr->rows;
  for (size_t row = 0; row < csr->rows; row++) {
    for (size_t k = csr_start(csr, row), end = csr_start(csr, row + 1); k < end; k++) {
      size_t column = csr_column(csr, k);
      if ((column < csr->owned ? column : mirrored[column - csr->owned]) == row)
        integers_set(list, count++, k);
    }
    integers_set(list, row + 1, count);
    if (integers_at(list, row) == count)
      structure->first_without_diagonal = size_min(structure->first_without_diagonal, row);
  }
  return origin_keep_indices(origin, count, list, &structure->diagonal);
}

static MirroredStatus make_diagonal(MirroredMatrix *matrix, const Origin *origin) {
  size_t *mirrored = new_zeros(origin->csr.columns - origin->csr.owned, sizeof *mirrored);
  if (!mirrored) return FAIL_HOST_MEMORY("a matrix's plan");
  find_mirrored_rows(matrix->columns, mirrored);
  MirroredStatus status = list_diagonal(origin, mirrored, &matrix->structure);
  free(mirrored);
  return status;
}

/* ---- All the pieces ---- */

static MirroredStatus make_piece(MirroredMatrix *matrix, const Origin *origin,
                                 StructurePiece piece) {
  Structure *structure = &matrix->structure;
  if (piece == PIECE_DIAGONAL) return make_diagonal(matrix, origin);
  if (piece == PIECE_BANDS) {
    MirroredStatus status = bands_make(origin, &structure->bands);
    if (status != MIRRORED_OK) bands_clear(&structure->bands);
    return status;
  }
  Listing *listing = piece == PIECE_BY_ROWS ? &structure->by_rows : &structure->by_columns;
  MirroredStatus status =
      (piece == PIECE_BY_ROWS ? listing_by_rows : listing_by_columns)(origin, listing);
  if (status != MIRRORED_OK) listing_clear(listing);
  return status;
}

static MirroredStatus derive(MirroredMatrix *matrix, const Csr *csr, unsigned pieces) {
  Structure *structure = &matrix->structure;
  if (!structure_is_current(matrix)) {
    structure_clear(structure);
    TRY(csr_check(csr, set_label(matrix->columns)));
    structure->is_checked = true;
    structure->versions[0] = storage_version(matrix->starts->span.storage);
    structure->versions[1] = storage_version(matrix->indices->span.storage);
    structure->is_wide = size_max(csr->entries, csr->rows + csr->columns) >= matrix->narrow_limit;
  }
  Origin origin = {*csr, matrix->starts, matrix->indices, structure->is_wide};
  for (unsigned piece = 1; piece <= pieces; piece *= 2) {
    if (!(pieces & ~structure->pieces & piece)) continue;
    TRY(make_piece(matrix, &origin, (StructurePiece)piece));
    structure->pieces |= piece;
  }
  return MIRRORED_OK;
}

MirroredStatus structure_prepare(MirroredMatrix *matrix, unsigned pieces) {
  if (structure_is_current(matrix) && !(pieces & ~matrix->structure.pieces)) return MIRRORED_OK;
  Job job;
  job_init(&job, matrix_context(matrix), MIRRORED_HOST);
  job_add_array(&job, matrix->starts, MIRRORED_READ);
  job_add_array(&job, matrix->indices, MIRRORED_READ);
  TRY(job_begin(&job));
  Csr csr = {.starts = integers_of(matrix->starts->type, job_address(&job, 0)),
             .indices = integers_of(matrix->indices->type, job_address(&job, 1)),
             .rows = matrix->rows->size,
             .entries = matrix->indices->count,
             .owned = matrix->columns->size,
             .columns = matrix->columns->rows};
  return job_end(&job, derive(matrix, &csr, pieces));
}
