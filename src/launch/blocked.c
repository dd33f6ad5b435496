/* A job that does not fit on the device, as a pass of smaller ones. */
#include "launch/job.h"
#include "launch/placement.h"

typedef struct {
  const Job *whole;
  const Feed *feeds;
  BlockLaunch launch;
  void *user;
} Blocked;

static MirroredStatus run_block(const Portion *portion, void *user) {
  const Blocked *blocked = user;
  Job job;
  job_init(&job, portion->context, blocked->whole->side);
  for (size_t i = 0; i < blocked->whole->count; i++) {
    const Feed *feed = &blocked->feeds[i];
    bool carries =
        feed->kind == FEED_SHARED && feed->access == MIRRORED_WRITE && portion->rows.begin;
    job_add(&job, portion->pieces[i].span, carries ? MIRRORED_READ_WRITE : feed->access,
            feed->name);
    job_spare_latest(&job); /* the pass says what is unspecified */
  }
  TRY(job_begin(&job));
  return job_end(&job, blocked->launch(&job, portion->rows, blocked->user));
}

/* With deterministic=on the blocks, and so a reduction's order, must not depend on what happens to
 * be on the device. */
static size_t steady_rows(const Job *job, const Cut *cuts) {
  const size_t budget = job->context->pools[side_index(MIRRORED_DEVICE)].limit;
  if (!job->context->options.deterministic || budget == OPTION_UNSET) return 0;
  size_t bytes = 0;
  for (size_t i = 0; i < job->count; i++) bytes += cuts[i].row_bytes;
  return placement_steady_rows(budget, bytes);
}

static Pass describe(const Job *job, size_t rows, const Cut *cuts, Feed *feeds) {
  for (size_t i = 0; i < job->count; i++) {
    const Operand *operand = &job->operands[i];
    feeds[i] = (Feed){.kind = cuts[i].locate      ? FEED_RAGGED
                              : cuts[i].row_bytes ? FEED_ROWS
                                                  : FEED_SHARED,
                      .span = {operand->storage, operand->hold.range},
                      .access = operand->hold.access,
                      .name = operand->name,
                      .row_bytes = cuts[i].row_bytes,
                      .locate = cuts[i].locate,
                      .user = cuts[i].user};
  }
  return (Pass){.rows = rows, .feeds = feeds, .feed_count = job->count};
}

MirroredStatus job_run_in_blocks(const Job *job, size_t rows, const Cut *cuts, BlockLaunch launch,
                                 void *user) {
  Feed feeds[PASS_MAX_FEEDS];
  Pass pass = describe(job, rows, cuts, feeds);
  Blocked blocked = {job, feeds, launch, user};
  pass.work = run_block;
  pass.user = &blocked;
  return pass_run(&pass, &(Lane){.context = job->context, .most_rows = steady_rows(job, cuts)});
}

MirroredStatus job_check_blocks(const Job *job, size_t rows, const Cut *cuts) {
  Feed feeds[PASS_MAX_FEEDS];
  const Pass pass = describe(job, rows, cuts, feeds);
  const Lane lane = {.context = job->context};
  Course course;
  Placement placement;
  TRY(course_begin(&course, &pass, &lane, 1));
  return course_end(&course, placement_choose(&course, &lane, lane_room(job->context), &placement));
}
