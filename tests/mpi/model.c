/* Seeded sequences of loops, pointer writes, offloading switches and exchanges. After each step the
 * exchanges, the messages and the bytes sent and copied are exactly what prediction.h says. */
#include <math.h>

#include "loops.h"
#include "prediction.h"

enum { CELLS, NODES, SETS };
enum { FIELDS = 3 };

/* Beyond it, a few more steps could round. */
#define LARGEST_VALUE 1e9

typedef struct {
  unsigned seed;
  size_t step;
  const char *action;
  uint64_t random;
  bool is_warm; /* plans and index lists have gone to the device */

  Partition sets[SETS];
  Relation maps[SETS], second_map; /* from the cells to each set, and to the nodes again */
  Field fields[SETS][FIELDS];
  MirroredArray *totals[3];
  MirroredParloop *gathers[SETS], *scatters[SETS][3], *negations[SETS];
  MirroredParloop *fluxes[SETS], *shifts[SETS], *sums[SETS];
  Cost cost;
  size_t bytes_to_device, bytes_to_host;     /* of Globals */
  uint64_t copied_to_device, copied_to_host; /* before this step */
} Model;

#define EXPECT_EQUAL(m, found, expected)                                                  \
  ASSERT_THAT((double)(found) == (double)(expected),                                      \
              "seed %u, step %zu, %s with the %s active: " #found " is %.17g, not %.17g", \
              (m)->seed, (m)->step, (m)->action,                                          \
              (m)->cost.active == MIRRORED_HOST ? "host" : "device", (double)(found),     \
              (double)(expected))

static size_t pick(Model *m, size_t bound) {
  return test_random(&m->random, bound);
}

static MirroredSide pick_side(Model *m) {
  return pick(m, 2) ? MIRRORED_HOST : MIRRORED_DEVICE;
}

static Field *pick_field(Model *m, size_t set, const Field *other_than) {
  Field *picked = NULL;
  do picked = &m->fields[set][pick(m, FIELDS)];
  while (picked == other_than);
  return picked;
}

static size_t owned(const Field *f) {
  return f->partition->owned[my_rank];
}

static size_t local(const Field *f) {
  return owned(f) + f->partition->ghosts[my_rank];
}

static size_t total(const Field *f) {
  return f->partition->first[rank_count];
}

static void settle(Model *m) {
  uint64_t to_device = test_counter(MIRRORED_BYTES_TO_DEVICE) - m->copied_to_device;
  uint64_t to_host = test_counter(MIRRORED_BYTES_TO_HOST) - m->copied_to_host;
  m->copied_to_device += to_device;
  m->copied_to_host += to_host;
  EXPECT_EQUAL(m, exchanges_since_check(), m->cost.exchanges);
  if (m->is_warm) {
    size_t copies = !test_one_buffer();
    EXPECT_EQUAL(m, traffic.sends, cost_messages(&m->cost));
    EXPECT_EQUAL(m, traffic.bytes_sent, m->cost.rows_sent * ROW_BYTES);
    EXPECT_EQUAL(m, to_device, copies * (m->cost.rows_to_device * ROW_BYTES + m->bytes_to_device));
    EXPECT_EQUAL(m, to_host, copies * (m->cost.rows_to_host * ROW_BYTES + m->bytes_to_host));
  }
  for (size_t i = 0; i < (size_t)SETS * FIELDS; i++) {
    const Field *f = &m->fields[i / FIELDS][i % FIELDS];
    EXPECT_EQUAL(m, mirrored_dat_ghosts_are_fresh(f->dat), f->fresh);
  }
  m->cost = (Cost){.active = m->cost.active};
  m->bytes_to_device = m->bytes_to_host = 0;
  forget_traffic();
}

/* ---- Pointers and explicit exchanges ---- */

static void look_at(Model *m, Field *f, MirroredSide side, bool with_ghosts) {
  m->action = "a read";
  size_t rows = with_ghosts ? local(f) : owned(f);
  const double *found =
      read_rows(with_ghosts ? mirrored_dat_local(f->dat) : mirrored_dat_owned(f->dat), side);
  predict_read(&m->cost, f, side, 0, rows);
  for (size_t row = 0; row < (f->fresh ? rows : owned(f)); row++)
    EXPECT_EQUAL(m, found[row], f->values[partition_global(f->partition, my_rank, row)]);
  settle(m);
}

/* Each rank writes all of its rows or some, which may be none. */
static void write_to(Model *m, Field *f, MirroredSide side, bool all) {
  m->action = "a write";
  for (int rank = 0; rank < rank_count; rank++) {
    size_t size = f->partition->owned[rank];
    size_t first = all ? 0 : pick(m, size + 1), rows = all ? size : pick(m, size - first + 1);
    double *values = f->values + f->partition->first[rank] + first;
    for (size_t i = 0; i < rows; i++) values[i] = (double)pick(m, 199) - 99;
    if (rank != my_rank) continue;
    write_rows(test_view(mirrored_dat_owned(f->dat), first, rows), side, values);
    predict_write(f, side, first, first + rows);
  }
  settle(m);
}

static void update(Model *m, Field *f) {
  m->action = "an update";
  if (pick(m, 2)) {
    ASSERT_OK(mirrored_dat_update_ghosts(f->dat));
  } else {
    ASSERT_OK(mirrored_dat_update_ghosts_begin(f->dat));
    ASSERT_OK(mirrored_dat_update_ghosts_end(f->dat));
  }
  predict_update(&m->cost, f);
  settle(m);
}

static void switch_to(Model *m, MirroredSide side) {
  m->action = "a switch";
  ASSERT_OK(mirrored_context_set_offloading(test_context(), side == MIRRORED_DEVICE));
  m->cost.active = side;
  settle(m);
}

/* ---- Loops; a rank with no elements brings nothing to the active side for one ---- */

static void run_with(MirroredParloop *loop, size_t count, Field *const *arguments) {
  for (size_t i = 0; i < count; i++)
    ASSERT_OK(mirrored_parloop_set_dat(loop, i, arguments[i]->dat));
  ASSERT_OK(mirrored_parloop_run(loop));
}

static size_t if_cells(const Model *m, size_t rows) {
  return m->sets[CELLS].owned[my_rank] ? rows : 0;
}

/* The test writes them on the host, and reads them there; several ranks also combine them there. */
static void predict_globals(Model *m, size_t set, size_t bytes) {
  if (m->cost.active == MIRRORED_HOST || !m->sets[set].owned[my_rank]) return;
  m->bytes_to_host = bytes;
  if (rank_count == 1) m->bytes_to_device = bytes;
}

static void gather(Model *m, size_t set) {
  m->action = "an indirect READ";
  const Relation *to_a = &m->second_map, *to_b = &m->maps[set];
  Field *out = pick_field(m, CELLS, NULL);
  Field *a = pick_field(m, NODES, NULL), *b = pick_field(m, set, out);
  if (!m->gathers[set])
    m->gathers[set] =
        gather_loop(m->sets[CELLS].set, out->dat, a->dat, to_a->map, b->dat, to_b->map);
  run_with(m->gathers[set], 3, (Field *[]){out, a, b});
  for (size_t e = 0; e < total(out); e++)
    out->values[e] =
        a->values[relation_target(to_a, e, 0)] + 2 * a->values[relation_target(to_a, e, 1)] +
        b->values[relation_target(to_b, e, 0)] - b->values[relation_target(to_b, e, 1)];
  predict_update(&m->cost, a);
  predict_update(&m->cost, b);
  predict_read(&m->cost, a, m->cost.active, 0, if_cells(m, local(a)));
  predict_read(&m->cost, b, m->cost.active, 0, if_cells(m, local(b)));
  predict_write(out, m->cost.active, 0, owned(out));
  settle(m);
}

static void scatter(Model *m, size_t set, MirroredAccess access) {
  m->action = "an indirect INC, MIN or MAX";
  const Relation *map = &m->maps[set];
  Field *in = pick_field(m, CELLS, NULL), *out = pick_field(m, set, in);
  MirroredParloop **loop = &m->scatters[set][access - MIRRORED_INC];
  if (!*loop) *loop = scatter_loop(m->sets[CELLS].set, access, out->dat, map->map, in->dat);
  run_with(*loop, 2, (Field *[]){out, in});
  for (size_t i = 0; i < 2 * total(in); i++) {
    double part = (double)(1 + i % 2) * in->values[i / 2];
    double *value = &out->values[relation_target(map, i / 2, i % 2)];
    *value = access == MIRRORED_INC   ? *value + part
             : access == MIRRORED_MIN ? fmin(*value, part)
                                      : fmax(*value, part);
  }
  predict_read(&m->cost, in, m->cost.active, 0, owned(in));
  predict_read(&m->cost, out, m->cost.active, 0, if_cells(m, owned(out)));
  predict_write(out, m->cost.active, 0, if_cells(m, owned(out)));
  predict_combine(&m->cost, out, access == MIRRORED_INC && !owned(in));
  settle(m);
}

static void negate(Model *m, size_t set) {
  m->action = "an indirect WRITE";
  const Relation *map = &m->maps[set];
  Field *in = pick_field(m, set, NULL), *out = pick_field(m, set, in);
  if (!m->negations[set])
    m->negations[set] = negate_loop(m->sets[CELLS].set, out->dat, in->dat, map->map);
  run_with(m->negations[set], 2, (Field *[]){out, in});
  for (size_t i = 0; i < 2 * map->from->first[rank_count]; i++) {
    size_t target = relation_target(map, i / 2, i % 2);
    out->values[target] = -in->values[target];
  }
  predict_update(&m->cost, in);
  predict_read(&m->cost, in, m->cost.active, 0, if_cells(m, local(in)));
  predict_indirect_write(&m->cost, out, map);
  settle(m);
}

static void flux(Model *m, size_t set) {
  m->action = "an indirect READ and INC with a Global";
  const Relation *map = &m->maps[set];
  Field *in = pick_field(m, set, NULL), *out = pick_field(m, set, in);
  double sum = (double)pick(m, 99);
  test_store(m->totals[0], MIRRORED_HOST, &sum);
  if (!m->fluxes[set])
    m->fluxes[set] = flux_loop(m->sets[CELLS].set, out->dat, in->dat, map->map, m->totals[0]);
  run_with(m->fluxes[set], 2, (Field *[]){out, in});
  for (size_t e = 0; e < map->from->first[rank_count]; e++) {
    size_t left = relation_target(map, e, 0), right = relation_target(map, e, 1);
    double difference = in->values[left] - in->values[right];
    out->values[left] += difference;
    out->values[right] -= difference;
    sum += difference;
  }
  EXPECT_EQUAL(m, test_read_numbers(m->totals[0])[0], sum);
  predict_globals(m, CELLS, sizeof sum);
  predict_update(&m->cost, in);
  predict_read(&m->cost, in, m->cost.active, 0, if_cells(m, local(in)));
  predict_read(&m->cost, out, m->cost.active, 0, if_cells(m, owned(out)));
  predict_write(out, m->cost.active, 0, if_cells(m, owned(out)));
  predict_combine(&m->cost, out, !if_cells(m, 1));
  settle(m);
}

static void shift(Model *m, size_t set) {
  m->action = "a direct READ_WRITE";
  Field *x = pick_field(m, set, NULL);
  if (!m->shifts[set]) m->shifts[set] = shift_loop(m->sets[set].set, x->dat);
  run_with(m->shifts[set], 1, &x);
  for (size_t row = 0; row < total(x); row++) x->values[row] += 1;
  predict_read(&m->cost, x, m->cost.active, 0, owned(x));
  predict_write(x, m->cost.active, 0, owned(x));
  settle(m);
}

static void reduce(Model *m, size_t set) {
  m->action = "a loop with Globals";
  Field *x = pick_field(m, set, NULL);
  double expected[3];
  for (size_t i = 0; i < 3; i++) {
    expected[i] = (double)pick(m, 199) - 99;
    test_store(m->totals[i], MIRRORED_HOST, &expected[i]);
  }
  if (!m->sums[set]) m->sums[set] = totals_loop(m->sets[set].set, x->dat, m->totals);
  run_with(m->sums[set], 1, &x);
  for (size_t row = 0; row < total(x); row++) {
    expected[0] += x->values[row];
    expected[1] = fmin(expected[1], x->values[row]);
    expected[2] = fmax(expected[2], x->values[row]);
  }
  for (size_t i = 0; i < 3; i++) EXPECT_EQUAL(m, test_read_numbers(m->totals[i])[0], expected[i]);
  predict_read(&m->cost, x, m->cost.active, 0, owned(x));
  predict_globals(m, set, sizeof expected);
  settle(m);
}

/* ---- A whole run ---- */

/* Each is a step on some Dats of one set. A run may leave out the later ones. */
enum {
  FLUX,
  NEGATE,
  UPDATE,
  LOOK,
  WRITE,
  SWITCH,
  GATHER,
  ADD,
  LOWER,
  LIFT,
  SHIFT,
  REDUCE,
  ACTIONS
};

static void act(Model *m, size_t action, size_t set) {
  Field *f = pick_field(m, set, NULL);
  MirroredSide side = pick_side(m);
  switch (action) {
  case FLUX: flux(m, set); break;
  case GATHER: gather(m, set); break;
  case ADD: scatter(m, set, MIRRORED_INC); break;
  case LOWER: scatter(m, set, MIRRORED_MIN); break;
  case LIFT: scatter(m, set, MIRRORED_MAX); break;
  case NEGATE: negate(m, set); break;
  case SHIFT: shift(m, set); break;
  case REDUCE: reduce(m, set); break;
  case UPDATE: update(m, f); break;
  case LOOK: look_at(m, f, side, pick(m, 2)); break;
  case WRITE: write_to(m, f, side, pick(m, 2)); break;
  default: switch_to(m, side);
  }
}

static bool is_large(const Field *f) {
  for (size_t row = 0; row < total(f); row++)
    if (fabs(f->values[row]) > LARGEST_VALUE) return true;
  return false;
}

/* By turns: no rank is empty; one has nothing; one has nodes but no cells. */
static void build(Model *m, size_t rows) {
  unsigned kind = rank_count > 1 ? m->seed % 3 : 0, empty = 1U << pick(m, (size_t)rank_count);
  bool from_lists = m->seed % 2;
  m->sets[CELLS] = partition_create("cells", &m->random, rows, kind ? empty : 0, from_lists);
  m->sets[NODES] = partition_create("nodes", &m->random, rows, kind == 1 ? empty : 0, from_lists);
  m->second_map = relation_create(&m->random, &m->sets[CELLS], &m->sets[NODES]);
  for (size_t set = 0; set < SETS; set++) {
    m->maps[set] = relation_create(&m->random, &m->sets[CELLS], &m->sets[set]);
    for (Field *f = m->fields[set]; f < m->fields[set] + FIELDS; f++) {
      *f = (Field){field("x", m->sets[set].set), &m->sets[set], .fresh = true};
      f->values = test_allocate(total(f), sizeof *f->values);
      f->sides = test_allocate(local(f), sizeof *f->sides);
      for (size_t row = 0; row < local(f); row++) f->sides[row] = BOTH_SIDES;
    }
  }
  for (size_t i = 0; i < 3; i++) m->totals[i] = test_array(MIRRORED_FLOAT64, 1, NULL);
}

static void warm_up(Model *m, size_t actions) {
  for (MirroredSide side = MIRRORED_HOST; side <= MIRRORED_DEVICE; side++) {
    switch_to(m, side);
    for (size_t set = 0; set < SETS; set++) {
      for (size_t i = 0; i < FIELDS; i++) write_to(m, &m->fields[set][i], side, true);
      update(m, &m->fields[set][0]);
      for (size_t action = 0; action < actions; action++)
        if (action != SWITCH) act(m, action, set);
    }
  }
  m->is_warm = true;
}

static void run_model(unsigned seed, size_t rows, size_t actions, size_t steps) {
  Model m = {.seed = seed, .random = seed};
  build(&m, rows);
  forget_traffic();
  warm_up(&m, actions);
  for (; m.step < steps; m.step++) {
    size_t action = pick(&m, actions);
    act(&m, action, pick(&m, SETS));
    for (size_t i = 0; i < (size_t)SETS * FIELDS; i++) {
      Field *f = &m.fields[i / FIELDS][i % FIELDS];
      if (!is_large(f) && m.step + 1 < steps) continue;
      look_at(&m, f, MIRRORED_HOST, true);
      write_to(&m, f, MIRRORED_HOST, true);
    }
  }
}

TEST_LOOP(random_use_matches_a_serial_model, ANY_DEVICE, 6) {
  run_model((unsigned)_i, 8, ACTIONS, 200);
}

TEST_LOOP(a_large_mesh_matches_the_model_under_each_strategy, ANY_DEVICE, 3) {
  static const char *const options[] = {"strategy=blocks,threads=3", "strategy=atomics,threads=3",
                                        "strategy=colours,threads=3"};
  test_use_options(options[_i]);
  run_model(6, test_runs_on(SIMULATORS) ? 1200 : 20000, GATHER, 12);
}
