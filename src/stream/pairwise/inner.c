/* What a device does with one block of a nest's outer pass. */
#include "stream/pairwise/nest.h"

/* One inner pass. */
typedef struct {
  NestRun *run;
  Worker *worker;
  const Portion *outer;
  bool scatters;
  Strided t, addend; /* for the outer block's rows */

  Feed feeds[SLOTS];
  Span whole[SLOTS]; /* those that are all on the device already, and so not in the pass */
  uint64_t reported; /* rows */
} Inner;

static const PointSet *inner_set(const NestRun *run) {
  return &run->pairwise->sets[nest_inner(run->nest)];
}

static const Sheet *sums_of(const Inner *inner) {
  return inner->worker->sums.array ? &inner->worker->sums : &inner->run->nest->out;
}

static Strided scratch_block(const Sheet *scratch, size_t rows) {
  return sheet_block(scratch, (Piece){.span = sheet_span(scratch)}, rows);
}

static PointRows outer_points(const Inner *inner) {
  const NestRun *run = inner->run;
  const Portion *outer = inner->outer;
  const PointSet *set = &run->pairwise->sets[run->nest->outer];
  Piece pieces[POINTS_FEEDS];
  for (size_t slot = 0; slot < POINTS_FEEDS; slot++)
    pieces[slot] = run->has_one_set ? feed_cut(&inner->feeds[slot], set->sheet.rows,
                                               inner->whole[slot], outer->rows)
                                    : outer->pieces[slot];
  return points_block(set, pieces, range_size(outer->rows));
}

static MirroredStatus run_tiles(const Portion *portion, void *user) {
  const Inner *inner = user;
  const NestRun *run = inner->run;
  const Worker *worker = inner->worker;
  if (run->has_stopped) return FAIL(MIRRORED_ERROR_CANCELLED, "another device has stopped");
  const PointSet *set = inner_set(run);
  const size_t rows = range_size(portion->rows), outer_rows = range_size(inner->outer->rows);
  Piece pieces[SLOTS];
  for (size_t slot = 0; slot < SLOTS; slot++)
    pieces[slot] = inner->whole[slot].storage ? feed_cut(&inner->feeds[slot], set->sheet.rows,
                                                         inner->whole[slot], portion->rows)
                                              : portion->pieces[slot];

  const MirroredPoints outer = run->nest->outer;
  PairBlock block = {.is_transposed = inner->scatters == (outer == MIRRORED_POINTS_X1)};
  block.points[outer] = outer_points(inner);
  block.points[nest_inner(run->nest)] = points_block(set, pieces, rows);
  if (inner->scatters) {
    block.v = inner->t;
    block.out = sheet_block(sums_of(inner), pieces[SLOT_OUT], rows);
    if (worker->has_sums) block.addend = block.out;
    block.carry = pieces[SLOT_CARRY].span;
  } else {
    block.v = sheet_block(&run->nest->inner_weights, pieces[SLOT_WEIGHTS], rows);
    block.out = inner->t;
    block.addend = portion->rows.begin ? block.out : inner->addend;
    if (rows < set->sheet.rows)
      block.carry = scratch_block(&worker->gathered_carry, outer_rows).span;
  }
  return tiles_run(run->pairwise->tiles[inner->outer->device], &block);
}

static bool count_pairs(uint64_t done, uint64_t total, void *user) {
  (void)total;
  Inner *inner = user;
  const uint64_t pairs = (done - inner->reported) * range_size(inner->outer->rows);
  inner->reported = done;
  return !pairs || tally_add(inner->run->tally, pairs);
}

static void list_feeds(Inner *inner) {
  const NestRun *run = inner->run;
  const Worker *worker = inner->worker;
  points_feeds(inner_set(run), inner->feeds);
  if (inner->scatters) {
    const MirroredAccess access = worker->has_sums ? MIRRORED_READ_WRITE : MIRRORED_WRITE;
    inner->feeds[SLOT_OUT] = sheet_feed(sums_of(inner), access);
    inner->feeds[SLOT_CARRY] = sheet_feed(&worker->sums_carry, access);
    if (worker->shares.keeps_rest) {
      inner->whole[SLOT_OUT] = sheet_span(&worker->sums);
      inner->whole[SLOT_CARRY] = sheet_span(&worker->sums_carry);
    }
  } else {
    inner->feeds[SLOT_WEIGHTS] = sheet_feed(&run->nest->inner_weights, MIRRORED_READ);
  }
  for (size_t slot = 0; slot < SLOTS; slot++) {
    const Feed *feed = &run->feeds[SLOTS + slot];
    if (feed->kind == FEED_SHARED && feed->span.storage)
      inner->whole[slot] = inner->outer->pieces[SLOTS + slot].span;
    inner->feeds[slot].stays =
        slot < POINTS_FEEDS ? worker->shares.keeps_points : worker->shares.keeps_rest;
  }
}

static MirroredStatus run_pass(Inner inner) {
  list_feeds(&inner);
  Feed fed[SLOTS];
  for (size_t slot = 0; slot < SLOTS; slot++)
    fed[slot] = inner.whole[slot].storage ? (Feed){0} : inner.feeds[slot];
  Pass pass = {.rows = inner_set(inner.run)->sheet.rows,
               .feeds = fed,
               .feed_count = SLOTS,
               .work = run_tiles,
               .user = &inner,
               .progress_user = &inner};
  Lane lane = inner.worker->inner_lane;
  const Tally *tally = inner.run->tally;
  if (tally->progress) {
    pass.progress = count_pairs;
    lane.most_rows = size_max(tally->step / range_size(inner.outer->rows), 1);
  }
  return pass_run(&pass, &lane);
}

/* It takes no memory until it is used. */
static MirroredStatus create_scratch(const Nest *nest, const Portion *portion, Sheet *scratch) {
  if (scratch->array) return MIRRORED_OK;
  return sheet_create(portion->context, nest->out.array->type, portion->most_rows,
                      nest->out.columns, "a block's sums", scratch);
}

static MirroredStatus run_passes(NestRun *run, const Portion *portion) {
  const Nest *nest = run->nest;
  Worker *worker = &run->workers[portion->device];
  const size_t rows = range_size(portion->rows);
  Inner inner = {.run = run, .worker = worker, .outer = portion};
  inner.t = sheet_block(&nest->outer_weights, portion->pieces[SLOT_WEIGHTS], rows);
  if (nest->inner_weights.array) {
    if (nest->scatters) TRY(create_scratch(nest, portion, &worker->gathered));
    if (run->pairwise->summation != MIRRORED_SUMMATION_PLAIN)
      TRY(create_scratch(nest, portion, &worker->gathered_carry));
    inner.addend = inner.t;
    inner.t = nest->scatters ? scratch_block(&worker->gathered, rows)
                             : sheet_block(&nest->out, portion->pieces[SLOT_OUT], rows);
    TRY(run_pass(inner));
  }
  if (!nest->scatters) return MIRRORED_OK;
  inner.scatters = true;
  TRY(run_pass(inner));
  worker->has_sums = true;
  return MIRRORED_OK;
}

MirroredStatus inner_passes(const Portion *portion, void *user) {
  NestRun *run = user;
  MirroredStatus status = run_passes(run, portion);
  /* Only the first to stop says so, or its reason could lose the race to this one's. */
  if (status != MIRRORED_OK && atomic_exchange(&run->has_stopped, true)) return MIRRORED_OK;
  return status;
}
