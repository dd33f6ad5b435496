/* A loop with no maps that does not fit on the device runs in blocks of its Dats' rows. */
#ifndef PARLOOP_BLOCKS_H
#define PARLOOP_BLOCKS_H

#include "launch/job.h"
#include "parloop/parloop.h"

static inline bool loop_can_run_in_blocks(const MirroredParloop *loop) {
  return !loop->signature.map_count && !loop->overlaps.needs_one_worker;
}

/* job has the operands of the whole loop, which has elements, and has not begun. The check fails as
 * the run would before its first block. */
MirroredStatus loop_run_in_blocks(const MirroredParloop *loop, const Prepared *prepared, Job *job);
MirroredStatus loop_check_blocks(const MirroredParloop *loop, const Prepared *prepared, Job *job);

/* ---- What it shares with run.c ---- */

void loop_start_words(const MirroredParloop *loop, const Prepared *prepared, uint64_t *words);
MirroredStatus loop_launch_phase(const Prepared *prepared, Phase phase, uint64_t *words, Job *job);
MirroredStatus loop_launch_finish(const MirroredParloop *loop, const Prepared *prepared,
                                  const uint64_t *words, Job *job);

#endif
