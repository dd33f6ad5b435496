#include "sparse/bands.h"

enum {
  MOST_SORTED_ROWS = 128,
  LEAST_SHIFTED_ROWS = 12,
  MOST_SHIFTED_ENTRIES = 8192, /* so that chunks can be even */
};

/* ---- Cutting the rows into bands ---- */

static size_t length_of(const Csr *csr, size_t row) {
  return csr_start(csr, row + 1) - csr_start(csr, row);
}

static size_t entries_of(const Csr *csr, Range rows) {
  return csr_start(csr, rows.end) - csr_start(csr, rows.begin);
}

static bool is_interior(const Csr *csr, size_t row) {
  return row < csr->rows && !csr_names_ghost(csr, row);
}

static bool shifts_previous(const Csr *csr, size_t row) {
  size_t length = length_of(csr, row);
  if (length != length_of(csr, row - 1)) return false;
  for (size_t k = csr_start(csr, row), end = k + length; k < end; k++)
    if (csr_column(csr, k) != csr_column(csr, k - length) + 1) return false;
  return true;
}

/* How many rows from this interior one on could be a shifted band, up to `most`. */
static size_t count_shifted(const Csr *csr, size_t row, size_t most) {
  size_t end = row + 1;
  while (end - row < most && is_interior(csr, end) && shifts_previous(csr, end)) end++;
  return end - row;
}

static bool starts_shifted(const Csr *csr, size_t row) {
  return count_shifted(csr, row, LEAST_SHIFTED_ROWS) == LEAST_SHIFTED_ROWS;
}

typedef struct {
  BandKind kind;
  Range rows;
  size_t least_column;
} Band;

/* The band that starts at an interior row. */
static Band find_band(const Csr *csr, size_t row) {
  if (starts_shifted(csr, row)) {
    size_t most = round_up(MOST_SHIFTED_ENTRIES / (length_of(csr, row) + 1) + 1, 4);
    return (Band){BAND_SHIFTED, {row, row + count_shifted(csr, row, most)}, 0};
  }
  Range rows = {row, row + 1};
  while (range_size(rows) < MOST_SORTED_ROWS &&
         (range_size(rows) % 4 || entries_of(csr, rows) < BAND_ENTRIES) &&
         is_interior(csr, rows.end) && !starts_shifted(csr, rows.end))
    rows.end++;
  size_t least = csr->columns;
  size_t greatest = 0;
  for (size_t k = csr_start(csr, row), end = csr_start(csr, rows.end); k < end; k++) {
    least = size_min(least, csr_column(csr, k));
    greatest = size_max(greatest, csr_column(csr, k));
  }
  if (greatest < least || greatest - least > UINT16_MAX) return (Band){BAND_WIDE, rows, 0};
  return (Band){BAND_NARROW, rows, least};
}

typedef struct {
  Band *bands;
  size_t count, capacity;
  size_t work, offsets;
} Cut;

static size_t work_of(const Csr *csr, const Band *band) {
  return range_size(band->rows) + entries_of(csr, band->rows);
}

static MirroredStatus cut_rows(const Csr *csr, Cut *cut) {
  for (size_t row = 0; row < csr->rows;) {
    if (!is_interior(csr, row)) {
      row++;
      continue;
    }
    if (cut->count == cut->capacity) {
      cut->capacity = 2 * cut->capacity + 16;
      Band *larger = realloc(cut->bands, cut->capacity * sizeof *larger);
      if (!larger) return FAIL_HOST_MEMORY("a matrix's plan");
      cut->bands = larger;
    }
    Band band = find_band(csr, row);
    cut->bands[cut->count++] = band;
    cut->work += work_of(csr, &band);
    if (band.kind == BAND_NARROW) cut->offsets += entries_of(csr, band.rows);
    row = band.rows.end;
  }
  return MIRRORED_OK;
}

/* ---- Writing them down ---- */

static MirroredStatus make_table(const Origin *origin, const Cut *cut, Bands *bands) {
  Integers table;
  TRY(origin_new_indices(origin, cut->count * BAND_FIELDS, &table));
  for (size_t i = 0, offsets = 0; i < cut->count; i++) {
    const Band *band = &cut->bands[i];
    const size_t fields[BAND_FIELDS] = {band->kind,
                                        band->rows.begin,
                                        range_size(band->rows),
                                        csr_start(&origin->csr, band->rows.begin),
                                        band->least_column,
                                        offsets};
    for (size_t field = 0; field < BAND_FIELDS; field++)
      integers_set(table, i * BAND_FIELDS + field, fields[field]);
    if (band->kind == BAND_NARROW) offsets += entries_of(&origin->csr, band->rows);
  }
  return origin_keep_indices(origin, cut->count * BAND_FIELDS, table, &bands->table);
}

static MirroredStatus make_chunks(const Origin *origin, const Cut *cut, Bands *bands) {
  size_t count = listing_count_chunks(cut->work);
  Integers chunks;
  TRY(origin_new_indices(origin, count + 1, &chunks));
  for (size_t chunk = 0, band = 0, done = 0; chunk <= count; chunk++) {
    while (band < cut->count && done < chunk * divide_up(cut->work, count))
      done += work_of(&origin->csr, &cut->bands[band++]);
    integers_set(chunks, chunk, band);
  }
  return origin_keep_indices(origin, count + 1, chunks, &bands->chunks);
}

/* A stable insertion sort. */
static void sort_by_length(const Csr *csr, Range rows, uint8_t *turns) {
  size_t lengths[MOST_SORTED_ROWS];
  for (size_t i = 0; i < range_size(rows); i++) {
    size_t length = length_of(csr, rows.begin + i);
    size_t at = i;
    for (; at > 0 && lengths[at - 1] > length; at--) {
      lengths[at] = lengths[at - 1];
      turns[at] = turns[at - 1];
    }
    lengths[at] = length;
    turns[at] = (uint8_t)i;
  }
}

static void fill_lists(const Csr *csr, const Cut *cut, uint8_t *turns, uint16_t *offsets) {
  for (size_t i = 0; i < cut->count; i++) {
    const Band *band = &cut->bands[i];
    if (band->kind != BAND_SHIFTED) sort_by_length(csr, band->rows, turns + band->rows.begin);
    if (band->kind != BAND_NARROW) continue;
    for (size_t k = csr_start(csr, band->rows.begin); k < csr_start(csr, band->rows.end); k++)
      *offsets++ = (uint16_t)(csr_column(csr, k) - band->least_column);
  }
}

static MirroredStatus make_lists(const Origin *origin, const Cut *cut, Bands *bands) {
  MirroredContext *context = array_context(origin->starts);
  uint8_t *turns = new_zeros(origin->csr.rows, sizeof *turns);
  uint16_t *offsets = new_zeros(cut->offsets, sizeof *offsets);
  MirroredStatus status = turns && offsets ? MIRRORED_OK : FAIL_HOST_MEMORY("a matrix's plan");
  if (status == MIRRORED_OK) {
    fill_lists(&origin->csr, cut, turns, offsets);
    status =
        array_create_table(context, MIRRORED_UINT8, 1, &origin->csr.rows, turns, &bands->turns);
  }
  if (status == MIRRORED_OK)
    status =
        array_create_table(context, MIRRORED_UINT16, 1, &cut->offsets, offsets, &bands->offsets);
  free(offsets);
  free(turns);
  return status;
}

MirroredStatus bands_make(const Origin *origin, Bands *bands) {
  Cut cut = {0};
  MirroredStatus status = cut_rows(&origin->csr, &cut);
  if (status == MIRRORED_OK) status = make_table(origin, &cut, bands);
  if (status == MIRRORED_OK) status = make_chunks(origin, &cut, bands);
  if (status == MIRRORED_OK) status = make_lists(origin, &cut, bands);
  free(cut.bands);
  return status;
}

void bands_clear(Bands *bands) {
  mirrored_array_destroy(bands->table);
  mirrored_array_destroy(bands->chunks);
  mirrored_array_destroy(bands->turns);
  mirrored_array_destroy(bands->offsets);
  *bands = (Bands){0};
}
