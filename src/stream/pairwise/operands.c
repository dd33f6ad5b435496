#include "stream/pairwise/operands.h"

#include "algebra/builtin.h"
#include "array/ban.h"
#include "sparse/matrix.h"

static size_t value_bytes(const MirroredArray *array) {
  return type_info(array->type)->size;
}

/* ---- Sheets ---- */

MirroredStatus sheet_of(const MirroredArray *array, MirroredOrder order, const char *parameter,
                        Sheet *sheet) {
  const char *name = builtin_label(array, parameter);
  if (array->ndim != 1 && array->ndim != 2)
    return FAIL_ARGUMENT("array \"%s\" has %d dimensions, not 1 or 2", name, array->ndim);
  const bool is_turned = array->ndim == 2 && order == MIRRORED_ORDER_COLUMNS;
  const size_t columns = array->ndim == 2 ? array->shape[!is_turned] : 1;
  *sheet = (Sheet){array, name, array->shape[is_turned], columns, is_turned && columns > 1};
  return MIRRORED_OK;
}

MirroredStatus sheet_create(MirroredContext *context, MirroredType type, size_t rows,
                            size_t columns, const char *name, Sheet *sheet) {
  MirroredArray *array = NULL;
  TRY(mirrored_array_create(context, type, 2, (size_t[]){rows, columns}, &array));
  mirrored_private_mark_internal(array);
  *sheet = (Sheet){array, name, rows, columns, false};
  return MIRRORED_OK;
}

void sheet_free(Sheet *sheet) {
  mirrored_array_destroy((MirroredArray *)sheet->array);
  *sheet = (Sheet){0};
}

Feed sheet_feed(const Sheet *sheet, MirroredAccess access) {
  if (!sheet_bytes(sheet)) return (Feed){0};
  return (Feed){.kind = sheet->is_by_columns ? FEED_COLUMNS : FEED_ROWS,
                .span = sheet->array->span,
                .access = access,
                .name = sheet->name,
                .row_bytes =
                    value_bytes(sheet->array) * (sheet->is_by_columns ? 1 : sheet->columns)};
}

Strided sheet_block(const Sheet *sheet, Piece piece, size_t rows) {
  if (!sheet_bytes(sheet)) return (Strided){0};
  const size_t size = value_bytes(sheet->array);
  Strided block = {piece.span, sheet->columns, 1, sheet->name};
  if (sheet->is_by_columns) block.row_step = 1, block.column_step = piece.column_bytes / size;
  const size_t last = (rows - 1) * block.row_step + (sheet->columns - 1) * block.column_step;
  block.span.range.end = block.span.range.begin + (last + 1) * size;
  return block;
}

Piece feed_cut(const Feed *feed, size_t all_rows, Span whole, Range rows) {
  if (!feed->span.storage) return (Piece){0};
  Range bytes = feed->kind == FEED_RAGGED
                    ? feed->locate(feed->user, rows)
                    : (Range){rows.begin * feed->row_bytes, rows.end * feed->row_bytes};
  const size_t column_bytes = feed->kind == FEED_COLUMNS ? all_rows * feed->row_bytes : 0;
  if (column_bytes) bytes.end += range_size(whole.range) - column_bytes;
  const size_t base = whole.range.begin;
  return (Piece){{whole.storage, {base + bytes.begin, base + bytes.end}}, column_bytes};
}

/* ---- Points ---- */

static MirroredStatus copy_starts(PointSet *set) {
  const MirroredArray *starts = set->matrix->starts;
  const uint64_t version = set->matrix->structure.versions[0];
  if (set->starts && set->starts_version == version) return MIRRORED_OK;
  HostAccess access;
  TRY(array_status(starts, host_access_begin(&access, starts->span, MIRRORED_READ)));
  if (!set->starts) set->starts = new_zeros(starts->count, sizeof *set->starts);
  set->longest_row = 0;
  for (size_t i = 0; set->starts && i < starts->count; i++) {
    set->starts[i] = integers_at(integers_of(starts->type, access.data), i);
    if (i) set->longest_row = size_max(set->longest_row, set->starts[i] - set->starts[i - 1]);
  }
  host_access_end(&access);
  set->starts_version = version;
  return set->starts ? MIRRORED_OK : FAIL_HOST_MEMORY("the starts of sparse points");
}

MirroredStatus points_refresh(PointSet *set, const char *parameter) {
  MirroredMatrix *matrix = set->matrix;
  if (!matrix) return sheet_of(set->array, set->order, parameter, &set->sheet);
  const char *name = *mirrored_matrix_name(matrix) ? matrix->name : parameter;
  set->sheet = (Sheet){matrix->values, name, matrix->rows->size, matrix->columns->size, false};
  matrix_begin(matrix);
  MirroredStatus status = structure_prepare(matrix, 0);
  if (status == MIRRORED_OK) status = copy_starts(set);
  return matrix_end(matrix, parameter, status);
}

void points_free(PointSet *set) {
  mirrored_array_destroy(set->array);
  mirrored_matrix_destroy(set->matrix);
  free(set->starts);
  *set = (PointSet){0};
}

static Range locate_starts(const void *user, Range rows) {
  const size_t size = value_bytes(((const PointSet *)user)->matrix->starts);
  return (Range){rows.begin * size, (rows.end + 1) * size};
}

static Range locate_entries(const PointSet *set, const MirroredArray *array, Range rows) {
  const size_t size = value_bytes(array);
  return (Range){set->starts[rows.begin] * size, set->starts[rows.end] * size};
}

static Range locate_indices(const void *user, Range rows) {
  return locate_entries(user, ((const PointSet *)user)->matrix->indices, rows);
}

static Range locate_values(const void *user, Range rows) {
  return locate_entries(user, ((const PointSet *)user)->matrix->values, rows);
}

static Feed ragged_feed(const PointSet *set, const MirroredArray *array,
                        Range (*locate)(const void *, Range)) {
  if (!array->count) return (Feed){0};
  return (Feed){.kind = FEED_RAGGED,
                .span = array->span,
                .access = MIRRORED_READ,
                .name = set->sheet.name,
                .locate = locate,
                .user = set};
}

void points_feeds(const PointSet *set, Feed feeds[POINTS_FEEDS]) {
  const MirroredMatrix *matrix = set->matrix;
  if (matrix) {
    feeds[POINTS_VALUES] = ragged_feed(set, matrix->values, locate_values);
    feeds[POINTS_STARTS] = ragged_feed(set, matrix->starts, locate_starts);
    feeds[POINTS_INDICES] = ragged_feed(set, matrix->indices, locate_indices);
  } else {
    feeds[POINTS_VALUES] = sheet_feed(&set->sheet, MIRRORED_READ);
    feeds[POINTS_STARTS] = feeds[POINTS_INDICES] = (Feed){0};
  }
}

PointRows points_block(const PointSet *set, const Piece pieces[POINTS_FEEDS], size_t rows) {
  const MirroredMatrix *matrix = set->matrix;
  if (!matrix)
    return (PointRows){.rows = rows,
                       .values = sheet_block(&set->sheet, pieces[POINTS_VALUES], rows)};
  return (PointRows){.rows = rows,
                     .values = {.span = pieces[POINTS_VALUES].span, .name = set->sheet.name},
                     .starts = pieces[POINTS_STARTS].span,
                     .indices = pieces[POINTS_INDICES].span,
                     .has_wide_starts = value_bytes(matrix->starts) == sizeof(uint64_t),
                     .has_wide_indices = value_bytes(matrix->indices) == sizeof(uint64_t)};
}

bool points_are_same(const PointSet *a, const PointSet *b) {
  return a->matrix == b->matrix && spans_equal(sheet_span(&a->sheet), sheet_span(&b->sheet)) &&
         a->sheet.rows == b->sheet.rows && a->sheet.is_by_columns == b->sheet.is_by_columns;
}

size_t points_bytes(const PointSet *set) {
  const MirroredMatrix *matrix = set->matrix;
  if (!matrix) return sheet_bytes(&set->sheet);
  return sheet_bytes(&set->sheet) + range_size(matrix->starts->span.range) +
         range_size(matrix->indices->span.range);
}

size_t points_most_row_bytes(const PointSet *set) {
  const MirroredMatrix *matrix = set->matrix;
  if (!matrix) return set->sheet.columns * value_bytes(set->array);
  return 2 * value_bytes(matrix->starts) +
         set->longest_row * (value_bytes(matrix->indices) + value_bytes(matrix->values));
}
