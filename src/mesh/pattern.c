#include "mesh/pattern.h"

#include <string.h>

#include "mesh/table.h"
#include "mesh/vote.h"

static void *copy_of(const void *values, size_t count, size_t size) {
  void *copy = new_zeros(count, size);
  if (copy && count) memcpy(copy, values, count * size);
  return copy;
}

static bool counts_up(const RowList *list) {
  for (size_t place = 0; place < list->count; place++)
    if (list->rows[place] != place) return false;
  return true;
}

static bool copy_list(size_t neighbours, const size_t *starts, const size_t *rows, RowList *list) {
  list->count = starts[neighbours];
  list->starts = copy_of(starts, neighbours + 1, sizeof *starts);
  list->rows = copy_of(rows, list->count, sizeof *rows);
  list->is_in_order = list->rows && counts_up(list);
  return list->starts && list->rows;
}

MirroredStatus pattern_create(const HaloLists *lists, Pattern **pattern) {
  static _Atomic uint64_t patterns_made;
  Pattern *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a halo");
  made->id = ++patterns_made;
  made->neighbours = lists->neighbours;
  made->ranks = copy_of(lists->ranks, lists->neighbours, sizeof *lists->ranks);
  if (!made->ranks ||
      !copy_list(lists->neighbours, lists->shared_starts, lists->shared_rows, &made->shared) ||
      !copy_list(lists->neighbours, lists->ghost_starts, lists->ghost_rows, &made->ghosts)) {
    pattern_destroy(made);
    return FAIL_HOST_MEMORY("a halo");
  }
  *pattern = made;
  return MIRRORED_OK;
}

static void free_list(RowList *list) {
  free(list->starts);
  free(list->rows);
  mirrored_array_destroy(list->table);
}

void pattern_destroy(Pattern *pattern) {
  if (!pattern) return;
  free_list(&pattern->shared);
  free_list(&pattern->ghosts);
  mirrored_array_destroy(pattern->links);
  free(pattern->ranks);
  free(pattern);
}

/* ---- For a device ---- */

/* Its room on the device is taken now, but it is copied only when a kernel needs it. */
static MirroredStatus make_table(MirroredContext *context, const size_t *values, size_t count,
                                 MirroredArray **table) {
  _Static_assert(sizeof(size_t) == sizeof(uint64_t), "the kernels take 64-bit rows");
  if (!*table) TRY(array_create_table(context, MIRRORED_UINT64, 1, &count, values, table));
  return span_allocate((*table)->span, MIRRORED_DEVICE);
}

static MirroredStatus make_links(Pattern *pattern, MirroredContext *context, size_t owned) {
  const RowList *shared = &pattern->shared;
  size_t *next_of_row = new_zeros(owned, sizeof *next_of_row);
  size_t *links = new_zeros(shared->count, sizeof *links);
  MirroredStatus status = next_of_row && links ? MIRRORED_OK : FAIL_HOST_MEMORY("a halo");
  for (size_t place = shared->count; status == MIRRORED_OK && place-- > 0;) {
    size_t *next = &next_of_row[shared->rows[place]];
    if (*next) links[*next]--;
    links[place] = 2 * *next + 1;
    *next = place;
  }
  if (status == MIRRORED_OK) status = make_table(context, links, shared->count, &pattern->links);
  free(links);
  free(next_of_row);
  return status;
}

MirroredStatus pattern_make_tables(Pattern *pattern, MirroredContext *context, size_t owned) {
  TRY(make_table(context, pattern->shared.rows, pattern->shared.count, &pattern->shared.table));
  TRY(make_table(context, pattern->ghosts.rows, pattern->ghosts.count, &pattern->ghosts.table));
  return pattern->links ? span_allocate(pattern->links->span, MIRRORED_DEVICE)
                        : make_links(pattern, context, owned);
}

Parcel pattern_parcel(const Pattern *pattern, bool to_ghosts, size_t row_bytes, const void *sent,
                      void *received) {
  const RowList *from = to_ghosts ? &pattern->shared : &pattern->ghosts;
  const RowList *to = to_ghosts ? &pattern->ghosts : &pattern->shared;
  return (Parcel){pattern->id, pattern->neighbours, pattern->ranks, from->starts,
                  to->starts,  row_bytes,           sent,           received};
}

/* ---- One writer for each row ---- */

static MirroredStatus pass_flags(const Pattern *pattern, Transport *transport, bool to_ghosts,
                                 const bool *sent, bool *received) {
  Parcel parcel = pattern_parcel(pattern, to_ghosts, sizeof(bool), sent, received);
  Channel *channel = NULL;
  TRY(vote_and_start(transport, MIRRORED_OK, &parcel, 1, &channel));
  return transport->finish(transport, channel);
}

static void keep_only(RowList *list, size_t neighbours, const bool *is_kept) {
  list->count = 0;
  for (size_t n = 0, place = 0; n < neighbours; n++) {
    for (; place < list->starts[n + 1]; place++)
      if (is_kept[place]) list->rows[list->count++] = list->rows[place];
    list->starts[n + 1] = list->count;
  }
  list->is_in_order = counts_up(list);
}

static MirroredStatus elect(const Pattern *pattern, Transport *transport, size_t owned,
                            bool *is_written, bool *flags, Pattern *elected) {
  bool *shared_flags = flags;
  bool *ghost_flags = flags + pattern->shared.count;
  for (size_t place = 0; place < pattern->ghosts.count; place++)
    ghost_flags[place] = is_written[owned + pattern->ghosts.rows[place]];
  TRY(pass_flags(pattern, transport, false, ghost_flags, shared_flags));
  for (size_t place = 0; place < pattern->shared.count; place++) {
    bool *has_writer = &is_written[pattern->shared.rows[place]];
    shared_flags[place] = shared_flags[place] && !*has_writer;
    *has_writer = *has_writer || shared_flags[place];
  }
  TRY(pass_flags(pattern, transport, true, shared_flags, ghost_flags));
  keep_only(&elected->shared, pattern->neighbours, shared_flags);
  keep_only(&elected->ghosts, pattern->neighbours, ghost_flags);
  return MIRRORED_OK;
}

MirroredStatus pattern_elect_writers(const Pattern *pattern, Transport *transport,
                                     MirroredStatus status, size_t owned, bool *is_written,
                                     Pattern **elected) {
  const HaloLists all = {pattern->neighbours,    pattern->ranks,       pattern->shared.starts,
                         pattern->ghosts.starts, pattern->shared.rows, pattern->ghosts.rows};
  Pattern *made = NULL;
  bool *flags = new_zeros(pattern->shared.count + pattern->ghosts.count, sizeof *flags);
  if (status == MIRRORED_OK)
    status = flags ? pattern_create(&all, &made) : FAIL_HOST_MEMORY("a halo");
  status = mirrored_private_agree(transport, status);
  if (status == MIRRORED_OK && made)
    status = elect(pattern, transport, owned, is_written, flags, made);
  free(flags);
  if (status == MIRRORED_OK) {
    *elected = made;
  } else {
    pattern_destroy(made);
  }
  return status;
}
