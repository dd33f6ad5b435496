#include "ring.h"

MirroredSet *ring_set(const char *name) {
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, RING_ROWS, 1,
                                            (int[]){(my_rank + 1) % rank_count}, (int64_t[]){0},
                                            &set));
  TEST_DEFER(set);
  ASSERT_OK(mirrored_set_set_name(set, name));
  return set;
}

MirroredMap *ring_map(MirroredSet *from, MirroredSet *to) {
  return test_map("ends", from, to, MIRRORED_INT32, 2, NUMBERS(0, 1, 1, 2, 2, 3, 3, 4));
}

void ring_count_from(MirroredDat *dat, MirroredSide side, double first) {
  write_rows(mirrored_dat_owned(dat), side, NUMBERS(first, first + 1, first + 2, first + 3));
}

MirroredArray *ring_ghost(MirroredDat *dat) {
  return test_view(mirrored_dat_local(dat), RING_ROWS, 1);
}

Ring ring_create(void) {
  Ring r = {.me = 100 * my_rank,
            .next = 100 * ((my_rank + 1) % rank_count),
            .previous = 100 * ((my_rank + rank_count - 1) % rank_count)};
  r.cells = ring_set("cells");
  r.nodes = ring_set("nodes");
  r.ends = ring_map(r.cells, r.nodes);
  r.same_ends = ring_map(r.cells, r.nodes);
  r.pairs = ring_map(r.cells, r.cells);
  r.x = field("x", r.nodes);
  r.weights = field("weights", r.cells);
  r.out = field("out", r.cells);
  ring_count_from(r.x, MIRRORED_HOST, r.me + 1);
  ring_count_from(r.weights, MIRRORED_HOST, r.me + 1);
  r.gather = gather_loop(r.cells, r.out, r.x, r.ends, r.x, r.same_ends);
  forget_traffic();
  return r;
}
