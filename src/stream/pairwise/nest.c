/* Sets up a nest's outer pass, within each device's memory. */
#include "stream/pairwise/nest.h"

#include <stdlib.h>

#include "array/ban.h"
#include "launch/clearance.h"
#include "stream/pairwise/totals.h"

/* Progress cuts the outer pass no finer than this if it can, since its rows are what runs in
 * parallel. */
enum { LEAST_REPORTED_ROWS = 8192 };

enum { BLOCKS_FOR_A_DEVICE = 4, AMPLE_BLOCK_BYTES = 64 << 20 };

static bool carries(const MirroredPairwise *pairwise) {
  return pairwise->summation != MIRRORED_SUMMATION_PLAIN;
}

/* A pass makes a sparse set's three arrays stay one at a time, with room for blocks of the others.
 */
static size_t bytes_to_keep(const PointSet *set) {
  return points_bytes(set) + (set->matrix ? BLOCKS_IN_FLIGHT * points_most_row_bytes(set) : 0);
}

static Load load_of(const MirroredPairwise *pairwise, const Nest *nest) {
  const PointSet *outer = &pairwise->sets[nest->outer], *inner = &pairwise->sets[nest_inner(nest)];
  const size_t row = sheet_bytes(&nest->out) / nest->out.rows;
  const size_t gathers = nest->inner_weights.array != NULL, scatters = nest->scatters;
  const size_t outer_sheets = (nest->outer_weights.array != NULL) + !scatters;
  const size_t sum_sheets = scatters * (1 + carries(pairwise));
  return (Load){.outer_rows = outer->sheet.rows,
                .outer = bytes_to_keep(outer) + outer_sheets * outer->sheet.rows * row,
                .most_outer_row = points_most_row_bytes(outer) + outer_sheets * row,
                .scratch_row = gathers * (scatters + carries(pairwise)) * row,
                .points = bytes_to_keep(inner),
                .weights = sheet_bytes(&nest->inner_weights),
                .sums = sum_sheets * inner->sheet.rows * row,
                .most_inner_row =
                    points_most_row_bytes(inner) + size_max(gathers, sum_sheets) * row,
                .inner_passes = gathers + scatters};
}

Shares nest_shares(const MirroredPairwise *pairwise, const Nest *nest, size_t device) {
  const Load load = load_of(pairwise, nest);
  const size_t room = lane_room(pairwise->devices.lanes[device].context);
  const size_t scratch = tiles_scratch_bytes(pairwise->tiles[device]);
  return share_room(&load, room - size_min(scratch, room));
}

/* The outer pass holds the inner data that every device keeps. The rest is for the inner passes. */
static Shares common_shares(const NestRun *run) {
  Shares common = {.keeps_points = true, .keeps_rest = true};
  for (size_t i = 0; i < run->pairwise->devices.count; i++) {
    common.keeps_points &= run->workers[i].shares.keeps_points;
    common.keeps_rest &= run->workers[i].shares.keeps_rest;
  }
  return common;
}

static void list_feeds(NestRun *run, Shares common) {
  const Nest *nest = run->nest;
  const bool is_alone = run->pairwise->devices.count == 1;
  Feed *outer = run->feeds, *inner = run->feeds + SLOTS;
  const PointSet *sets = run->pairwise->sets;
  run->has_one_set =
      common.keeps_points && points_are_same(&sets[MIRRORED_POINTS_X1], &sets[MIRRORED_POINTS_X2]);
  if (!run->has_one_set) points_feeds(&sets[nest->outer], outer);
  outer[SLOT_WEIGHTS] = sheet_feed(&nest->outer_weights, MIRRORED_READ);
  points_feeds(&sets[nest_inner(nest)], inner);
  inner[SLOT_WEIGHTS] = sheet_feed(&nest->inner_weights, MIRRORED_READ);
  (nest->scatters ? inner : outer)[SLOT_OUT] = sheet_feed(&nest->out, MIRRORED_WRITE);

  /* Weights change between products, so several devices do not each take all of them. */
  for (size_t slot = 0; slot < SLOTS; slot++) {
    outer[slot].stays = slot < POINTS_FEEDS || is_alone;
    bool is_shared = slot < POINTS_FEEDS ? common.keeps_points : common.keeps_rest;
    if (slot == SLOT_OUT) is_shared &= is_alone;
    inner[slot].kind = is_shared ? FEED_SHARED : FEED_AWAITED;
  }
}

/* Sums that a device cannot hold pass through the host, in the context of the other feeds. */
static MirroredStatus create_sums(const NestRun *run, Worker *worker, MirroredContext *device) {
  const MirroredPairwise *pairwise = run->pairwise;
  const Sheet *out = &run->nest->out;
  MirroredContext *context = worker->shares.keeps_rest ? device : pairwise->context;
  if (pairwise->devices.count > 1)
    TRY(sheet_create(context, out->array->type, out->rows, out->columns, "a device's sums",
                     &worker->sums));
  if (!carries(pairwise)) return MIRRORED_OK;
  return sheet_create(context, out->array->type, out->rows, out->columns, "the sums' low parts",
                      &worker->sums_carry);
}

/* 0 leaves it to the pass, which suits the blocks to the devices' speeds. */
static size_t most_outer_rows(const NestRun *run, const Load *load, Shares shares) {
  const size_t devices = run->pairwise->devices.count;
  const size_t all =
      devices == 1 ? load->outer_rows : divide_up(load->outer_rows, BLOCKS_FOR_A_DEVICE * devices);
  if (!shares.keeps_rest) return all; /* each block costs a copy of the inner data */
  size_t most = SIZE_MAX;
  if (load->scratch_row) most = size_max(AMPLE_BLOCK_BYTES / load->scratch_row, 1);
  if (run->tally->progress) {
    const size_t inner_rows = run->pairwise->sets[nest_inner(run->nest)].sheet.rows;
    const size_t step = run->tally->step;
    most = size_min(most, size_max(step / inner_rows, size_min(step, LEAST_REPORTED_ROWS)));
  }
  return most < all ? most : 0;
}

static MirroredStatus set_up_lane(NestRun *run, Shares common, size_t device) {
  Lane *lane = &run->pairwise->devices.lanes[device];
  Worker *worker = &run->workers[device];
  const Load load = load_of(run->pairwise, run->nest);
  const Shares shares = worker->shares;
  size_t inner_bytes = shares.stream_bytes;
  if (shares.keeps_points && !common.keeps_points) inner_bytes += load.points;
  if (shares.keeps_rest && !common.keeps_rest) inner_bytes += load.weights;
  worker->inner_lane =
      (Lane){.context = lane->context, .replicas = lane->replicas, .most_bytes = inner_bytes};

  lane->scratch_bytes = tiles_scratch_bytes(run->pairwise->tiles[device]) + inner_bytes;
  lane->scratch_row_bytes = load.scratch_row;
  if (run->nest->scatters) TRY(create_sums(run, worker, lane->context));
  if (shares.keeps_rest)
    lane->scratch_bytes += sheet_bytes(&worker->sums) + sheet_bytes(&worker->sums_carry);
  lane->most_rows = most_outer_rows(run, &load, shares);
  return MIRRORED_OK;
}

static MirroredStatus add_up(const NestRun *run) {
  const size_t devices = run->pairwise->devices.count;
  Sheet *terms = calloc(2 * devices + 1, sizeof *terms);
  if (!terms) return FAIL_HOST_MEMORY("the devices' sums");
  for (size_t i = 0; i < devices; i++) {
    if (!run->workers[i].has_sums) continue;
    terms[2 * i] = run->workers[i].sums;
    terms[2 * i + 1] = run->workers[i].sums_carry;
  }
  terms[2 * devices] = run->nest->addend;
  MirroredStatus status = totals_add(terms, 2 * devices + 1, &run->nest->out);
  free(terms);
  return status;
}

/* What the outer pass does not feed, and so would not refuse until blocks had run. */
static MirroredStatus check_ban(const NestRun *run) {
  const Devices *devices = &run->pairwise->devices;
  const size_t slots = devices->count == 1 ? SLOTS : SLOT_OUT;
  for (size_t i = 0; i < devices->count; i++) {
    const Shares shares = run->workers[i].shares;
    for (size_t slot = 0; slot < slots; slot++) {
      const Feed *feed = &run->feeds[SLOTS + slot];
      const bool stays = slot < POINTS_FEEDS ? shares.keeps_points : shares.keeps_rest;
      if (feed->kind == FEED_AWAITED) TRY(clearance_of_inner_feed(feed, &devices->lanes[i], stays));
    }
  }
  const Sheet *addend = &run->nest->addend;
  return span_check_ban(sheet_span(addend), MIRRORED_HOST, addend->name);
}

static MirroredStatus run_workers(MirroredPairwise *pairwise, NestRun *run) {
  const Devices *devices = &pairwise->devices;
  for (size_t i = 0; i < devices->count; i++)
    run->workers[i].shares = nest_shares(pairwise, run->nest, i);
  const Shares common = common_shares(run);
  list_feeds(run, common);
  TRY(check_ban(run));
  for (size_t i = 0; i < devices->count; i++) TRY(set_up_lane(run, common, i));
  const Pass pass = {.rows = pairwise->sets[run->nest->outer].sheet.rows,
                     .feeds = run->feeds,
                     .feed_count = COUNT_OF(run->feeds),
                     .work = inner_passes,
                     .user = run};
  const MirroredStatus status = tally_run(run->tally, devices, &pass);
  if (!run->nest->scatters) return status;
  if (devices->count > 1) return status == MIRRORED_OK ? add_up(run) : status;
  /* Where it only awaits out, the outer pass does not know that earlier blocks have written it. */
  if (status != MIRRORED_OK && !common.keeps_rest && run->workers->has_sums)
    error_prefix("\"%s\" is unspecified", run->nest->out.name);
  return status;
}

MirroredStatus nest_run(MirroredPairwise *pairwise, const Nest *nest, Tally *tally) {
  Worker *workers = calloc(pairwise->devices.count, sizeof *workers);
  if (!workers) return FAIL_HOST_MEMORY("a product");
  NestRun run = {.pairwise = pairwise, .nest = nest, .tally = tally, .workers = workers};
  MirroredStatus status = run_workers(pairwise, &run);
  for (size_t i = 0; i < pairwise->devices.count; i++) {
    sheet_free(&workers[i].gathered);
    sheet_free(&workers[i].gathered_carry);
    sheet_free(&workers[i].sums);
    sheet_free(&workers[i].sums_carry);
  }
  free(workers);
  return status;
}
