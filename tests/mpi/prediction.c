#include "prediction.h"

enum { FORWARD, REVERSE };

size_t cost_messages(const Cost *cost) {
  size_t count = 0;
  for (int rank = 0; rank < rank_count; rank++)
    count += cost->sends_to[rank][FORWARD] + cost->sends_to[rank][REVERSE];
  return count;
}

static size_t owned_rows(const Field *field) {
  return field->partition->owned[my_rank];
}

static void place_ghosts(Field *field, unsigned sides) {
  for (size_t g = 0; g < field->partition->ghosts[my_rank]; g++)
    field->sides[owned_rows(field) + g] = sides;
}

void predict_read(Cost *cost, Field *field, MirroredSide side, size_t first, size_t end) {
  for (size_t row = first; row < end; row++) {
    if (field->sides[row] & side) continue;
    field->sides[row] = BOTH_SIDES;
    ++*(side == MIRRORED_DEVICE ? &cost->rows_to_device : &cost->rows_to_host);
  }
}

void predict_write(Field *field, MirroredSide side, size_t first, size_t end) {
  for (size_t row = first; row < end; row++) field->sides[row] = side;
  field->fresh = false;
  place_ghosts(field, BOTH_SIDES);
}

static void predict_send(Cost *cost, int direction, int rank, size_t rows, MirroredSide side) {
  cost->sends_to[rank][direction] |= rows > 0;
  cost->rows_sent += rows;
  if (side == MIRRORED_DEVICE) cost->rows_to_host += rows;
}

static void predict_arrival(Cost *cost, size_t rows) {
  if (cost->active == MIRRORED_DEVICE) cost->rows_to_device += rows;
}

void predict_update(Cost *cost, Field *field) {
  if (field->fresh) return;
  const Partition *partition = field->partition;
  unsigned holders = BOTH_SIDES;
  for (size_t row = 0; row < owned_rows(field); row++) holders &= field->sides[row];
  MirroredSide packer = holders & MIRRORED_HOST ? MIRRORED_HOST
                        : holders               ? MIRRORED_DEVICE
                                                : cost->active;
  for (int rank = 0; rank < rank_count; rank++) {
    size_t rows = partition_shared(partition, my_rank, rank);
    if (rows) predict_read(cost, field, packer, 0, owned_rows(field));
    predict_send(cost, FORWARD, rank, rows, packer);
  }
  predict_arrival(cost, partition->ghosts[my_rank]);
  place_ghosts(field, cost->active);
  field->fresh = true;
  cost->exchanges++;
}

static void predict_merge(Cost *cost, Field *field, size_t rows) {
  size_t end = rows ? owned_rows(field) : 0;
  predict_arrival(cost, rows);
  predict_read(cost, field, cost->active, 0, end);
  predict_write(field, cost->active, 0, end);
  cost->exchanges++;
}

void predict_combine(Cost *cost, Field *field, bool ghosts_are_zero) {
  size_t arriving = 0;
  for (int rank = 0; rank < rank_count; rank++) {
    predict_send(cost, REVERSE, rank, partition_shared(field->partition, rank, my_rank),
                 ghosts_are_zero ? MIRRORED_HOST : cost->active);
    arriving += partition_shared(field->partition, my_rank, rank);
  }
  predict_merge(cost, field, arriving);
}

/* The owner wins, else the lowest rank. */
void predict_indirect_write(Cost *cost, Field *field, const Relation *relation) {
  const Partition *from = relation->from, *to = relation->to;
  bool *settled = test_allocate(to->first[rank_count], sizeof *settled);
  for (size_t i = 0; i < 2 * from->first[rank_count]; i++)
    if (relation->rows[i] < to->owned[partition_owner(from, i / 2)])
      settled[relation_target(relation, i / 2, i % 2)] = true;
  size_t arriving = 0;
  for (size_t i = 0; i < 2 * from->first[rank_count]; i++) {
    size_t target = relation_target(relation, i / 2, i % 2);
    if (settled[target]) continue;
    settled[target] = true;
    int owner = partition_owner(to, target);
    if (partition_owner(from, i / 2) == my_rank)
      predict_send(cost, REVERSE, owner, 1, cost->active);
    arriving += owner == my_rank;
  }
  bool covers = true; /* then nothing is copied first */
  for (size_t row = to->first[my_rank]; row < to->first[my_rank + 1]; row++) covers &= settled[row];
  size_t reached = from->owned[my_rank] ? owned_rows(field) : 0;
  if (!covers) predict_read(cost, field, cost->active, 0, reached);
  predict_write(field, cost->active, 0, reached);
  predict_merge(cost, field, arriving);
}
