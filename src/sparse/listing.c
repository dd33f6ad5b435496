#include "sparse/listing.h"

enum {
  LEAST_CHUNK = 16384, /* less is not worth another thread */
  MOST_CHUNKS = 256,
};

static MirroredType index_type(const Origin *origin) {
  return origin->is_wide ? MIRRORED_UINT64 : MIRRORED_UINT32;
}

MirroredStatus origin_new_indices(const Origin *origin, size_t count, Integers *indices) {
  MirroredType type = index_type(origin);
  *indices = integers_of(type, new_zeros(count, type_info(type)->size));
  return indices->data ? MIRRORED_OK : FAIL_HOST_MEMORY("a matrix's plan");
}

MirroredStatus origin_keep_indices(const Origin *origin, size_t count, Integers indices,
                                   MirroredArray **array) {
  MirroredStatus status = array_create_table(array_context(origin->starts), index_type(origin), 1,
                                             &count, indices.data, array);
  free(indices.data);
  return status;
}

void listing_clear(Listing *listing) {
  mirrored_array_destroy(listing->starts);
  mirrored_array_destroy(listing->indices);
  mirrored_array_destroy(listing->places);
  mirrored_array_destroy(listing->order);
  for (size_t i = 0; i < PASSES; i++) mirrored_array_destroy(listing->passes[i].chunks);
  *listing = (Listing){0};
}

/* ---- Passes ---- */

size_t listing_count_chunks(size_t work) {
  size_t chunks = 1; /* a power of two shares out evenly among the usual numbers of cores */
  while (chunks < MOST_CHUNKS && 2 * chunks * LEAST_CHUNK <= work) chunks *= 2;
  return chunks;
}

static size_t length_at(Integers starts, Integers order, size_t turn) {
  size_t line = order.data ? integers_at(order, turn) : turn;
  return integers_at(starts, line + 1) - integers_at(starts, line);
}

static MirroredStatus make_pass(const Origin *origin, Integers starts, Integers order, Range turns,
                                Turns *pass) {
  *pass = (Turns){.first = turns.begin, .count = range_size(turns)};
  if (!pass->count) return MIRRORED_OK;
  for (size_t turn = turns.begin; turn < turns.end; turn++)
    pass->entries += length_at(starts, order, turn);

  size_t work = pass->count + pass->entries;
  size_t count = listing_count_chunks(work);
  Integers chunks;
  TRY(origin_new_indices(origin, count + 1, &chunks));
  for (size_t chunk = 0, turn = turns.begin, done = 0; chunk <= count; chunk++) {
    while (turn < turns.end && done < chunk * divide_up(work, count))
      done += 1 + length_at(starts, order, turn++);
    integers_set(chunks, chunk, turn);
  }
  return origin_keep_indices(origin, count + 1, chunks, &pass->chunks);
}

static MirroredStatus make_passes(const Origin *origin, Integers starts, Integers order,
                                  size_t interior, size_t lines, Listing *listing) {
  TRY(make_pass(origin, starts, order, (Range){0, interior}, &listing->passes[PASS_INTERIOR]));
  return make_pass(origin, starts, order, (Range){interior, lines}, &listing->passes[PASS_GHOSTS]);
}

/* ---- By rows ---- */

/* The application's own array serves if it has the width of an Index. */
static MirroredStatus as_indices(const Origin *origin, const MirroredArray *array, Integers given,
                                 MirroredArray **converted) {
  if (given.is_wide == origin->is_wide) return array_share(array, ARRAY_VIEW, converted);
  Integers indices;
  TRY(origin_new_indices(origin, array->count, &indices));
  for (size_t i = 0; i < array->count; i++) integers_set(indices, i, integers_at(given, i));
  return origin_keep_indices(origin, array->count, indices, converted);
}

MirroredStatus listing_by_rows(const Origin *origin, Listing *listing) {
  const Csr *csr = &origin->csr;
  TRY(as_indices(origin, origin->starts, csr->starts, &listing->starts));
  TRY(as_indices(origin, origin->indices, csr->indices, &listing->indices));
  size_t interior = csr->rows;
  for (size_t row = 0; row < csr->rows; row++) interior -= csr_names_ghost(csr, row);
  Integers order = {0};
  if (interior == csr->rows)
    return make_passes(origin, csr->starts, order, interior, csr->rows, listing);

  TRY(origin_new_indices(origin, csr->rows, &order));
  size_t next[PASSES] = {0, interior};
  for (size_t row = 0; row < csr->rows; row++)
    integers_set(order, next[csr_names_ghost(csr, row)]++, row);
  MirroredStatus status = make_passes(origin, csr->starts, order, interior, csr->rows, listing);
  if (status == MIRRORED_OK) return origin_keep_indices(origin, csr->rows, order, &listing->order);
  free(order.data);
  return status;
}

/* ---- By columns ---- */

/* A counting sort from the last entry to the first, which turns each column's end into its start.
 */
static void transpose(const Csr *csr, Integers starts, Integers rows, Integers places) {
  for (size_t k = csr_start(csr, 0); k < csr_start(csr, csr->rows); k++)
    integers_set(starts, csr_column(csr, k), integers_at(starts, csr_column(csr, k)) + 1);
  for (size_t column = 1; column <= csr->columns; column++)
    integers_set(starts, column, integers_at(starts, column) + integers_at(starts, column - 1));
  for (size_t row = csr->rows; row-- > 0;) {
    for (size_t k = csr_start(csr, row + 1); k-- > csr_start(csr, row);) {
      size_t at = integers_at(starts, csr_column(csr, k)) - 1;
      integers_set(starts, csr_column(csr, k), at);
      integers_set(rows, at, row);
      integers_set(places, at, k);
    }
  }
}

MirroredStatus listing_by_columns(const Origin *origin, Listing *listing) {
  const Csr *csr = &origin->csr;
  size_t entries = csr_start(csr, csr->rows) - csr_start(csr, 0);
  const size_t counts[] = {csr->columns + 1, entries, entries};
  MirroredArray **arrays[] = {&listing->starts, &listing->indices, &listing->places};
  Integers lists[COUNT_OF(counts)] = {0};
  MirroredStatus status = MIRRORED_OK;
  for (size_t i = 0; i < COUNT_OF(counts) && status == MIRRORED_OK; i++)
    status = origin_new_indices(origin, counts[i], &lists[i]);
  if (status == MIRRORED_OK) {
    transpose(csr, lists[0], lists[1], lists[2]);
    status = make_passes(origin, lists[0], (Integers){0}, csr->owned, csr->columns, listing);
  }
  for (size_t i = 0; i < COUNT_OF(counts); i++) {
    if (status == MIRRORED_OK) {
      status = origin_keep_indices(origin, counts[i], lists[i], arrays[i]);
    } else {
      free(lists[i].data);
    }
  }
  return status;
}
