/* From either description of a halo to the lists of rows that each pair of ranks exchanges. Each
 * step that can fail on one rank ends in an agreement, before the next needs them all. */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "mpi/group.h"

#define REFUSE(...) mirrored_private_fail(MIRRORED_ERROR_ARGUMENT, __VA_ARGS__)

/* The rows of one direction, by rank. */
typedef struct {
  int *counts, *offsets;
  size_t *rows;
  size_t total;
} Rows;

typedef struct {
  Group *group;
  size_t size; /* of the group */
  size_t owned, ghost_count;
  Rows shared, ghosts;
  int *expected;  /* how many rows each rank asks of this one */
  size_t *wanted; /* beside ghosts.rows: the owner's row */
  int *ranks;
  size_t *shared_starts, *ghost_starts;
  bool is_short_of_memory;
} Builder;

static void *take(Builder *builder, size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  builder->is_short_of_memory = builder->is_short_of_memory || !memory;
  return memory;
}

static MirroredStatus check_memory(const Builder *builder) {
  if (!builder->is_short_of_memory) return MIRRORED_OK;
  (void)mirrored_private_fail(MIRRORED_ERROR_MEMORY, "the host has no memory for a halo");
  return MIRRORED_ERROR_MEMORY;
}

static MirroredStatus open_builder(Builder *builder, const MirroredContext *context,
                                   MirroredSet *const *set) {
  size_t size = builder->size = (size_t)builder->group->transport.size;
  int **lists[] = {&builder->shared.counts,  &builder->shared.offsets, &builder->ghosts.counts,
                   &builder->ghosts.offsets, &builder->expected,       &builder->ranks};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    *lists[i] = take(builder, size, sizeof(int));
  builder->shared_starts = take(builder, size + 1, sizeof(size_t));
  builder->ghost_starts = take(builder, size + 1, sizeof(size_t));
  TRY(check_memory(builder));
  if (!context || !set) return REFUSE("a distributed set: %s is NULL", set ? "context" : "set");
  if (builder->ghost_count > INT_MAX || builder->owned > PTRDIFF_MAX - builder->ghost_count)
    return REFUSE("a rank has under 2^31 ghosts and 2^63 rows, not %zu ghosts and %zu owned rows",
                  builder->ghost_count, builder->owned);
  return MIRRORED_OK;
}

static void close_builder(Builder *builder) {
  void *all[] = {builder->shared.counts, builder->shared.offsets, builder->shared.rows,
                 builder->ghosts.counts, builder->ghosts.offsets, builder->ghosts.rows,
                 builder->expected,      builder->wanted,         builder->ranks,
                 builder->shared_starts, builder->ghost_starts};
  for (size_t i = 0; i < sizeof all / sizeof *all; i++) free(all[i]);
}

/* Once its counts are known. */
static MirroredStatus make_room(Builder *builder, Rows *rows) {
  for (size_t rank = 0; rank < builder->size; rank++) {
    rows->offsets[rank] = (int)rows->total;
    rows->total += (size_t)rows->counts[rank];
    if (rows->total > INT_MAX) return REFUSE("a rank exchanges under 2^31 rows");
  }
  rows->rows = take(builder, rows->total, sizeof(size_t));
  return check_memory(builder);
}

static MirroredStatus create(Builder *builder, MirroredContext *context, MirroredSet **set) {
  size_t neighbours = 0;
  for (size_t rank = 0; rank < builder->size; rank++) {
    size_t shared = (size_t)builder->shared.counts[rank];
    size_t ghosts = (size_t)builder->ghosts.counts[rank];
    if (!shared && !ghosts) continue;
    builder->ranks[neighbours++] = (int)rank;
    builder->shared_starts[neighbours] = builder->shared_starts[neighbours - 1] + shared;
    builder->ghost_starts[neighbours] = builder->ghost_starts[neighbours - 1] + ghosts;
  }
  const HaloLists lists = {
      neighbours,           builder->ranks,      builder->shared_starts, builder->ghost_starts,
      builder->shared.rows, builder->ghosts.rows};
  return mirrored_private_set_create(context, &builder->group->transport, builder->owned, &lists,
                                     set);
}

/* ---- From each ghost's owner ---- */

static MirroredStatus sort_ghosts(Builder *builder, const int *owner_rank,
                                  const int64_t *owner_row) {
  if (builder->ghost_count && (!owner_rank || !owner_row))
    return REFUSE("there are %zu ghosts, but owner_rank or owner_row is NULL",
                  builder->ghost_count);
  for (size_t g = 0; g < builder->ghost_count; g++) {
    if (owner_rank[g] < 0 || (size_t)owner_rank[g] >= builder->size)
      return REFUSE("ghost %zu has the owner rank %d, but there are %zu ranks", g, owner_rank[g],
                    builder->size);
    builder->ghosts.counts[owner_rank[g]]++;
  }
  builder->wanted = take(builder, builder->ghost_count, sizeof(size_t));
  TRY(make_room(builder, &builder->ghosts));
  int *placed = builder->expected;
  for (size_t g = 0; g < builder->ghost_count; g++) {
    int place = builder->ghosts.offsets[owner_rank[g]] + placed[owner_rank[g]]++;
    builder->ghosts.rows[place] = g;
    builder->wanted[place] = (size_t)owner_row[g];
  }
  return MIRRORED_OK;
}

static MirroredStatus check_wanted(const Builder *builder) {
  const Rows *shared = &builder->shared;
  for (size_t rank = 0, place = 0; rank < builder->size; rank++)
    for (int i = 0; i < shared->counts[rank]; i++, place++)
      if (shared->rows[place] >= builder->owned)
        return REFUSE(
            "a ghost of rank %zu has the owner row %" PRId64 ", but rank %d owns %zu rows", rank,
            (int64_t)shared->rows[place], builder->group->transport.rank, builder->owned);
  return MIRRORED_OK;
}

static MirroredStatus ask_owners(Builder *builder) {
  MPI_Comm comm = builder->group->comm;
  Rows *shared = &builder->shared;
  const Rows *ghosts = &builder->ghosts;
  TRY_MPI(MPI_Alltoall, ghosts->counts, 1, MPI_INT, shared->counts, 1, MPI_INT, comm);
  TRY(group_agree(builder->group, make_room(builder, shared)));
  TRY_MPI(MPI_Alltoallv, builder->wanted, ghosts->counts, ghosts->offsets, MPI_UINT64_T,
          shared->rows, shared->counts, shared->offsets, MPI_UINT64_T, comm);
  return group_agree(builder->group, check_wanted(builder));
}

MirroredStatus mirrored_set_create_distributed(MirroredContext *context, MPI_Comm comm,
                                               size_t owned, size_t ghosts, const int *owner_rank,
                                               const int64_t *owner_row, MirroredSet **set) {
  Builder builder = {.owned = owned, .ghost_count = ghosts};
  if (set) *set = NULL;
  TRY(group_find(comm, &builder.group));
  MirroredStatus status = open_builder(&builder, context, set);
  if (status == MIRRORED_OK) status = sort_ghosts(&builder, owner_rank, owner_row);
  status = group_agree(builder.group, status);
  if (status == MIRRORED_OK) status = ask_owners(&builder);
  if (status == MIRRORED_OK) status = create(&builder, context, set);
  close_builder(&builder);
  return status;
}

MirroredStatus mirrored_set_create_distributed_fortran(MirroredContext *context, int comm,
                                                       size_t owned, size_t ghosts,
                                                       const int *owner_rank,
                                                       const int64_t *owner_row,
                                                       MirroredSet **set) {
  /* Open MPI aborts if it converts a handle while it is not running, and gives NULL for a bad one.
   */
  int has_started = 0, has_ended = 0;
  (void)MPI_Initialized(&has_started);
  (void)MPI_Finalized(&has_ended);
  MPI_Comm in_c = has_started && !has_ended ? MPI_Comm_f2c((MPI_Fint)comm) : MPI_COMM_NULL;
  return mirrored_set_create_distributed(context, in_c ? in_c : MPI_COMM_NULL, owned, ghosts,
                                         owner_rank, owner_row, set);
}

/* ---- From each neighbour's lists ---- */

typedef struct {
  size_t neighbours;
  const int *ranks;
  const size_t *counts;
  const int64_t *rows;
  const char *name;
  size_t first, end; /* of the rows that it may name */
} Given;

static MirroredStatus check_neighbours(Builder *builder, size_t neighbours, const int *ranks) {
  if (neighbours && !ranks)
    return REFUSE("there are %zu neighbours, but ranks is NULL", neighbours);
  for (size_t n = 0; n < neighbours; n++) {
    if (ranks[n] < 0 || (size_t)ranks[n] >= builder->size)
      return REFUSE("neighbour %zu is rank %d, but there are %zu ranks", n, ranks[n],
                    builder->size);
    if (builder->expected[ranks[n]]++)
      return REFUSE("rank %d is named twice as a neighbour", ranks[n]);
  }
  return MIRRORED_OK;
}

static MirroredStatus copy_given(Builder *builder, const Given *given, Rows *rows) {
  if (given->neighbours && !given->counts) return REFUSE("%s_counts is NULL", given->name);
  for (size_t n = 0; n < given->neighbours; n++) {
    if (given->counts[n] > INT_MAX) return REFUSE("a rank exchanges under 2^31 rows");
    rows->counts[given->ranks[n]] = (int)given->counts[n];
  }
  TRY(make_room(builder, rows));
  for (size_t n = 0, next = 0; n < given->neighbours; n++) {
    for (size_t i = 0; i < given->counts[n]; i++, next++) {
      if (!given->rows) return REFUSE("%s_rows is NULL", given->name);
      size_t row = (size_t)given->rows[next];
      if (row < given->first || row >= given->end)
        return REFUSE("%s_rows[%zu] is %" PRId64 ", but must be at least %zu and under %zu",
                      given->name, next, given->rows[next], given->first, given->end);
      rows->rows[(size_t)rows->offsets[given->ranks[n]] + i] = row - given->first;
    }
  }
  return MIRRORED_OK;
}

static MirroredStatus check_each_ghost_once(Builder *builder) {
  if (builder->ghosts.total != builder->ghost_count)
    return REFUSE("there are %zu ghosts, but %zu rows are received", builder->ghost_count,
                  builder->ghosts.total);
  size_t *uses = builder->wanted = take(builder, builder->ghost_count, sizeof(size_t));
  TRY(check_memory(builder));
  for (size_t place = 0; place < builder->ghosts.total; place++)
    if (uses[builder->ghosts.rows[place]]++)
      return REFUSE("receive_rows names row %zu twice",
                    builder->owned + builder->ghosts.rows[place]);
  return MIRRORED_OK;
}

static MirroredStatus compare_counts(const Builder *builder) {
  TRY_MPI(MPI_Alltoall, builder->ghosts.counts, 1, MPI_INT, builder->expected, 1, MPI_INT,
          builder->group->comm);
  for (size_t rank = 0; rank < builder->size; rank++)
    if (builder->expected[rank] != builder->shared.counts[rank])
      return REFUSE("rank %d sends %d rows to rank %zu, which expects %d",
                    builder->group->transport.rank, builder->shared.counts[rank], rank,
                    builder->expected[rank]);
  return MIRRORED_OK;
}

MirroredStatus mirrored_set_create_from_neighbours(MirroredContext *context, MPI_Comm comm,
                                                   size_t owned, size_t ghosts, size_t neighbours,
                                                   const int *ranks, const size_t *send_counts,
                                                   const int64_t *send_rows,
                                                   const size_t *receive_counts,
                                                   const int64_t *receive_rows, MirroredSet **set) {
  Builder builder = {.owned = owned, .ghost_count = ghosts};
  const Given sent = {neighbours, ranks, send_counts, send_rows, "send", 0, owned};
  const Given received = {neighbours, ranks, receive_counts, receive_rows,
                          "receive",  owned, owned + ghosts};
  if (set) *set = NULL;
  TRY(group_find(comm, &builder.group));
  MirroredStatus status = open_builder(&builder, context, set);
  if (status == MIRRORED_OK) status = check_neighbours(&builder, neighbours, ranks);
  if (status == MIRRORED_OK) status = copy_given(&builder, &sent, &builder.shared);
  if (status == MIRRORED_OK) status = copy_given(&builder, &received, &builder.ghosts);
  if (status == MIRRORED_OK) status = check_each_ghost_once(&builder);
  status = group_agree(builder.group, status);
  if (status == MIRRORED_OK) status = group_agree(builder.group, compare_counts(&builder));
  if (status == MIRRORED_OK) status = create(&builder, context, set);
  close_builder(&builder);
  return status;
}
