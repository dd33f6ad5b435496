#include "mesh/table.h"

#include <string.h>

#include "base/numbers.h"

static void counts_to_starts(size_t *counts, size_t length) {
  for (size_t i = 0, sum = 0; i < length; i++) {
    size_t count = counts[i];
    counts[i] = sum;
    sum += count;
  }
}

static size_t least_target(const Table *table, size_t row) {
  size_t least = table_at(table, row, 0);
  for (size_t column = 1; column < table->arity; column++)
    least = size_min(least, table_at(table, row, column));
  return least;
}

/* Rows are dealt into buckets by the high bits of their keys, and each bucket is then sorted by the
 * low bits, so that every step works within the cache, however large the map. */
enum { LOW_BITS = 13, LOW_KEYS = 1 << LOW_BITS };

/* work has room for the rows, and for a count of each key. */
static void sort_bucket(size_t *rows, const uint16_t *keys, size_t count, size_t *work) {
  size_t *next = work, *unsorted = work + LOW_KEYS;
  memset(next, 0, LOW_KEYS * sizeof *next);
  memcpy(unsorted, rows, count * sizeof *rows);
  for (size_t i = 0; i < count; i++) next[keys[i]]++;
  counts_to_starts(next, LOW_KEYS);
  for (size_t i = 0; i < count; i++) rows[next[keys[i]]++] = unsorted[i];
}

MirroredStatus table_order_by_least_target(const Table *table, size_t *row_order) {
  const size_t buckets = divide_up(table->targets, LOW_KEYS);
  size_t *ends = new_zeros(buckets, sizeof *ends);
  uint16_t *keys = new_zeros(table->rows, sizeof *keys);
  size_t largest = 0;
  for (size_t row = 0; ends && row < table->rows; row++)
    largest = size_max(largest, ++ends[least_target(table, row) >> LOW_BITS]);
  size_t *work = new_zeros(LOW_KEYS + largest, sizeof *work);
  const bool has_memory = ends && keys && work;
  if (has_memory) {
    counts_to_starts(ends, buckets);
    for (size_t row = 0; row < table->rows; row++) {
      const size_t key = least_target(table, row), place = ends[key >> LOW_BITS]++;
      row_order[place] = row;
      keys[place] = (uint16_t)(key % LOW_KEYS);
    }
    for (size_t bucket = 0, first = 0; bucket < buckets; first = ends[bucket++])
      if (ends[bucket] - first > 1)
        sort_bucket(row_order + first, keys + first, ends[bucket] - first, work);
  }
  free(work);
  free(keys);
  free(ends);
  return has_memory ? MIRRORED_OK : FAIL_HOST_MEMORY("sorting a map");
}

/* ---- Breadth first ---- */

typedef struct {
  const Table *table;
  size_t *ends, *users; /* the rows that name target t are users[ends[t - 1]] up to ends[t] */
  bool *row_is_seen, *target_is_seen;
  size_t *row_order, *target_order; /* the second is also the queue */
  size_t rows_seen, targets_seen;
} Walk;

static void find_users(Walk *walk) {
  const Table *table = walk->table;
  for (size_t i = 0; i < table->rows * table->arity; i++) walk->ends[table_at(table, 0, i)]++;
  counts_to_starts(walk->ends, table->targets);
  for (size_t row = 0; row < table->rows; row++)
    for (size_t column = 0; column < table->arity; column++)
      walk->users[walk->ends[table_at(table, row, column)]++] = row;
}

static void see_target(Walk *walk, size_t target) {
  if (walk->target_is_seen[target]) return;
  walk->target_is_seen[target] = true;
  walk->target_order[walk->targets_seen++] = target;
}

static void see_row(Walk *walk, size_t row) {
  if (walk->row_is_seen[row]) return;
  walk->row_is_seen[row] = true;
  if (walk->row_order) walk->row_order[walk->rows_seen++] = row;
  for (size_t column = 0; column < walk->table->arity; column++)
    see_target(walk, table_at(walk->table, row, column));
}

/* Starts each connected part at the target of it that comes last in seeds. */
static void sweep(Walk *walk, const size_t *seeds, size_t *target_order) {
  const Table *table = walk->table;
  memset(walk->row_is_seen, 0, table->rows);
  memset(walk->target_is_seen, 0, table->targets);
  walk->target_order = target_order;
  walk->rows_seen = walk->targets_seen = 0;
  for (size_t seed = table->targets, done = 0; seed-- > 0;) {
    see_target(walk, order_at(seeds, seed));
    for (; done < walk->targets_seen; done++) {
      size_t target = target_order[done];
      for (size_t i = target ? walk->ends[target - 1] : 0; i < walk->ends[target]; i++)
        see_row(walk, walk->users[i]);
    }
  }
}

MirroredStatus table_order_by_walk(const Table *table, size_t *row_order, size_t *target_order) {
  Walk walk = {
      .table = table,
      .ends = new_zeros(table->targets, sizeof(size_t)),
      .users = new_zeros(table->rows * table->arity, sizeof(size_t)),
      .row_is_seen = new_zeros(table->rows, sizeof(bool)),
      .target_is_seen = new_zeros(table->targets, sizeof(bool)),
  };
  walk.row_order = row_order;
  size_t *seeds = new_zeros(table->targets, (target_order ? 1 : 2) * sizeof(size_t));
  bool has_memory = walk.ends && walk.users && walk.row_is_seen && walk.target_is_seen && seeds;
  if (has_memory) {
    find_users(&walk);
    sweep(&walk, NULL, seeds); /* what it reaches last is a far end */
    sweep(&walk, seeds, target_order ? target_order : seeds + table->targets);
  }
  free(seeds);
  free(walk.target_is_seen);
  free(walk.row_is_seen);
  free(walk.users);
  free(walk.ends);
  return has_memory ? MIRRORED_OK : FAIL_HOST_MEMORY("walking a map");
}
