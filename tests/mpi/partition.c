#include "partition.h"

int partition_owner(const Partition *partition, size_t global) {
  int rank = 0;
  while (global >= partition->first[rank + 1]) rank++;
  return rank;
}

size_t partition_global(const Partition *partition, int rank, size_t local) {
  size_t owned = partition->owned[rank];
  return local < owned ? partition->first[rank] + local : partition->mirrors[rank][local - owned];
}

size_t partition_shared(const Partition *partition, int owner, int holder) {
  size_t count = 0;
  for (size_t g = 0; g < partition->ghosts[holder]; g++)
    count += partition_owner(partition, partition->mirrors[holder][g]) == owner;
  return count;
}

size_t relation_target(const Relation *relation, size_t element, size_t column) {
  return partition_global(relation->to, partition_owner(relation->from, element),
                          relation->rows[2 * element + column]);
}

static void create_from_owners(Partition *p) {
  size_t ghosts = p->ghosts[my_rank];
  int *ranks = test_allocate(ghosts, sizeof *ranks);
  int64_t *rows = test_allocate(ghosts, sizeof *rows);
  for (size_t g = 0; g < ghosts; g++) {
    ranks[g] = partition_owner(p, p->mirrors[my_rank][g]);
    rows[g] = (int64_t)(p->mirrors[my_rank][g] - p->first[ranks[g]]);
  }
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, p->owned[my_rank],
                                            ghosts, ranks, rows, &p->set));
}

/* The neighbours are named from the last rank to the first. */
static void create_from_lists(Partition *p) {
  size_t all_ghosts = 0, neighbours = 0, sent = 0, received = 0;
  for (int rank = 0; rank < rank_count; rank++) all_ghosts += p->ghosts[rank];
  int ranks[MAX_RANKS];
  size_t send_counts[MAX_RANKS], receive_counts[MAX_RANKS];
  int64_t *send_rows = test_allocate(all_ghosts, sizeof *send_rows);
  int64_t *receive_rows = test_allocate(all_ghosts, sizeof *receive_rows);
  for (int rank = rank_count - 1; rank >= 0; rank--) {
    for (size_t g = 0; g < p->ghosts[rank]; g++)
      if (partition_owner(p, p->mirrors[rank][g]) == my_rank)
        send_rows[sent++] = (int64_t)(p->mirrors[rank][g] - p->first[my_rank]);
    for (size_t g = 0; g < p->ghosts[my_rank]; g++)
      if (partition_owner(p, p->mirrors[my_rank][g]) == rank)
        receive_rows[received++] = (int64_t)(p->owned[my_rank] + g);
    ranks[neighbours] = rank;
    send_counts[neighbours] = partition_shared(p, my_rank, rank);
    receive_counts[neighbours] = partition_shared(p, rank, my_rank);
    neighbours += send_counts[neighbours] || receive_counts[neighbours];
  }
  ASSERT_OK(mirrored_set_create_from_neighbours(test_context(), MPI_COMM_WORLD, p->owned[my_rank],
                                                p->ghosts[my_rank], neighbours, ranks, send_counts,
                                                send_rows, receive_counts, receive_rows, &p->set));
}

Partition partition_create(const char *name, uint64_t *random, size_t rows, unsigned empty,
                           bool from_lists) {
  Partition p = {0};
  for (int rank = 0; rank < rank_count; rank++) {
    p.owned[rank] = empty >> rank & 1 ? 0 : 1 + rows / 2 + test_random(random, rows);
    p.first[rank + 1] = p.first[rank] + p.owned[rank];
  }
  for (int rank = 0; rank < rank_count; rank++) {
    p.ghosts[rank] = empty >> rank & 1 ? 0 : 1 + rows / 8 + test_random(random, 5);
    p.mirrors[rank] = test_allocate(p.ghosts[rank], sizeof(size_t));
    for (size_t g = 0; g < p.ghosts[rank]; g++)
      p.mirrors[rank][g] = test_random(random, p.first[rank_count]);
  }
  (from_lists ? create_from_lists : create_from_owners)(&p);
  TEST_DEFER(p.set);
  ASSERT_OK(mirrored_set_set_name(p.set, name));
  ASSERT_EQUAL(mirrored_set_size(p.set), p.owned[my_rank]);
  ASSERT_EQUAL(mirrored_set_ghost_count(p.set), p.ghosts[my_rank]);
  return p;
}

Relation relation_create(uint64_t *random, const Partition *from, const Partition *to) {
  Relation r = {from, to, test_allocate(2 * from->first[rank_count], sizeof(size_t)), NULL};
  for (int rank = 0; rank < rank_count; rank++)
    for (size_t i = 0; i < 2 * from->owned[rank]; i++) {
      size_t owned = to->owned[rank];
      size_t near = (i / 2 * owned / from->owned[rank] + test_random(random, 3)) % owned;
      r.rows[2 * from->first[rank] + i] =
          test_random(random, 4) ? near : owned + test_random(random, to->ghosts[rank]);
    }
  size_t count = 2 * from->owned[my_rank];
  double *mine = test_allocate(count, sizeof *mine);
  for (size_t i = 0; i < count; i++) mine[i] = (double)r.rows[2 * from->first[my_rank] + i];
  r.map = test_map("map", from->set, to->set, MIRRORED_INT32, 2, mine);
  return r;
}
