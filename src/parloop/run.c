/* Running a loop's elements. Once it is prepared, nothing here allocates unless it runs in blocks.
 */
#include <string.h>

#include "array/ban.h"
#include "base/trace.h"
#include "parloop/blocks.h"

static Span span_or_none(const MirroredArray *array) {
  return array ? array->span : (Span){0};
}

/* What the parts up to `end` use of an argument. With no elements that is nothing, but a write
 * still counts, as it does on the other ranks. */
static Span span_of(const MirroredParloop *loop, size_t i, Part end) {
  const Binding *binding = &loop->bindings[i];
  if (!loop->signature.set->size) return (Span){binding->span.storage, {0}};
  const Argument *argument = &loop->signature.arguments[i];
  bool reaches_ghosts = argument->kind == ARGUMENT_INDIRECT && end == PARTS &&
                        argument->access != MIRRORED_READ_WRITE;
  return binding->dat && !reaches_ghosts ? binding->dat->owned->span : binding->span;
}

/* In the order that layout.h gives. With `contributes`, the reduced Globals are this rank's own. */
static void add_operands(const MirroredParloop *loop, const Prepared *prepared, Part first,
                         Part end, bool contributes, Job *job) {
  const Signature *signature = &loop->signature;
  const Layout *layout = &prepared->layout;
  bool has_elements = signature->set->size;
  MirroredAccess overwriting = first == PART_INTERIOR ? MIRRORED_WRITE : MIRRORED_READ_WRITE;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    const char *name = binding_name(&loop->bindings[i]);
    if (contributes && argument_is_reduced_global(argument)) {
      job_add(job, has_elements ? prepared_contribution(prepared, signature, i) : (Span){0},
              MIRRORED_WRITE, name);
    } else if (!argument_stores(argument)) {
      job_add(job, span_of(loop, i, end), MIRRORED_READ, name);
    } else {
      job_add(job, span_of(loop, i, end),
              prepared->overwritten >> i & 1 ? overwriting : MIRRORED_READ_WRITE, name);
    }
    if (argument_is_reduced_global(argument)) job_spare_latest(job);
  }
  if (!has_elements) return;
  for (size_t i = 0; i < signature->map_count; i++)
    job_add(job, prepared->maps[i], MIRRORED_READ, array_name(signature->maps[i]->values));
  if (layout->order_operand != NO_OPERAND)
    job_add(job, span_or_none(prepared->plan->order), MIRRORED_READ, "a plan");
  if (layout->block_order_operand != NO_OPERAND)
    job_add(job, span_or_none(prepared->plan->block_order), MIRRORED_READ, "a plan");
  if (layout->partials_operand != NO_OPERAND) {
    job_add(job, storage_span(prepared->partials), overwriting, "partial results");
    job_spare_latest(job);
  }
  if (layout->layers_operand != NO_OPERAND)
    job_add(job, signature->set->extrusion->layers->span, MIRRORED_READ, "a set's layers");
  if (layout->scratch_operand != NO_OPERAND) {
    job_add(job, storage_span(prepared->scratch), MIRRORED_WRITE, "the values of large arguments");
    job_spare_latest(job);
  }
}

static MirroredStatus rehearse_blocks(const MirroredParloop *loop, const Prepared *prepared,
                                      MirroredSide side) {
  const Signature *signature = &loop->signature;
  Job job;
  job_init(&job, signature->set->context, side);
  add_operands(loop, prepared, PART_INTERIOR, PARTS, prepared->contributions != NULL, &job);
  return loop_check_blocks(loop, prepared, &job);
}

MirroredStatus loop_rehearse(const MirroredParloop *loop, MirroredSide side) {
  const Prepared *prepared = &loop->prepared[side_index(side)];
  Job job;
  job_init(&job, loop->signature.set->context, side);
  add_operands(loop, prepared, PART_INTERIOR, PARTS, false, &job);
  MirroredStatus status = job_rehearse(&job, true);
  TRY(job.lacks_room && loop_can_run_in_blocks(loop) ? rehearse_blocks(loop, prepared, side)
                                                     : status);
  if (!prepared->contributions) return MIRRORED_OK;
  return span_allocate(storage_span(prepared->contributions), side);
}

/* In blocks, what it writes comes back to the host. */
static MirroredStatus check_returns(const MirroredParloop *loop) {
  for (size_t i = 0; i < loop->signature.count; i++) {
    const Argument *argument = &loop->signature.arguments[i];
    if (argument_is_dat(argument) && argument_stores(argument))
      TRY(mirrored_private_check_return(loop->bindings[i].dat->owned,
                                        "the loop has no room on the device, so raise memory="));
  }
  return MIRRORED_OK;
}

MirroredStatus loop_check_ban(const MirroredParloop *loop, MirroredSide side, uint64_t renewed) {
  const Prepared *prepared = &loop->prepared[side_index(side)];
  const Signature *signature = &loop->signature;
  Job job;
  job_init(&job, signature->set->context, side);
  add_operands(loop, prepared, PART_INTERIOR, PARTS, prepared->contributions != NULL, &job);
  for (size_t i = 0; i < signature->count; i++) {
    const Binding *binding = &loop->bindings[i];
    if (renewed >> i & 1) job.operands[i].hold.range = span_of(loop, i, PART_BOUNDARY).range;
    if (prepared->contributions && argument_is_reduced_global(&signature->arguments[i]))
      TRY(span_check_ban(binding->span, MIRRORED_HOST, binding_name(binding)));
  }
  TRY(job_check_ban(&job));
  MirroredStatus status = job_rehearse(&job, true);
  return job.lacks_room && loop_can_run_in_blocks(loop) ? check_returns(loop) : status;
}

/* ---- Launching ---- */

void loop_start_words(const MirroredParloop *loop, const Prepared *prepared, uint64_t *words) {
  const Extrusion *extrusion = loop->signature.set->extrusion;
  memset(words, 0, WORD_COUNT * sizeof *words);
  words[WORD_LAYERS] = extrusion ? extrusion->most_layers : 0;
  words[WORD_SPREAD] = prepared->spread;
  words[WORD_HAS_ORDER] = prepared->plan->order != NULL;
  words[WORD_CONTRIBUTES] = prepared->contributions != NULL;
}

MirroredStatus loop_launch_phase(const Prepared *prepared, Phase phase, uint64_t *words, Job *job) {
  size_t groups = prepared_groups(prepared, phase);
  size_t group_size = prepared->layout.group_size;
  words[WORD_FIRST] = phase.first * prepared->spread;
  words[WORD_END] = phase.end * prepared->spread;
  words[WORD_WORKERS] = phase.is_serial ? 1 : groups * group_size;
  TRY(job_launch(job, prepared->kernels.run, words, WORD_COUNT, groups, group_size));
  words[WORD_FILLED] = size_max(words[WORD_FILLED], groups);
  return MIRRORED_OK;
}

static MirroredStatus launch_part(const MirroredParloop *loop, const Prepared *prepared,
                                  const PlanPart *part, uint64_t *words, Job *job) {
  words[WORD_BASE] = part->turns.begin;
  words[WORD_SIZE] = range_size(part->turns);
  if (loop->overlaps.needs_one_worker) {
    words[WORD_BLOCK_SIZE] = 1; /* so that no batch forms */
    words[WORD_BLOCK_ORDER] = 0;
    return loop_launch_phase(prepared, (Phase){0, range_size(part->turns), true}, words, job);
  }
  words[WORD_BLOCK_SIZE] = part->unit_size;
  words[WORD_BLOCK_ORDER] = part->block_order;
  for (size_t i = part->phases.begin; i < part->phases.end; i++)
    TRY(loop_launch_phase(prepared, prepared->plan->phases[i], words, job));
  return MIRRORED_OK;
}

/* Each group takes some of the values of every Global. */
static size_t finishing_groups(const MirroredParloop *loop, const Prepared *prepared) {
  enum { SLOT_BYTES_PER_GROUP = 256 };
  if (loop->overlaps.globals_overlap) return 1;
  return size_min(divide_up(prepared->layout.slot_bytes, SLOT_BYTES_PER_GROUP),
                  prepared->max_groups);
}

MirroredStatus loop_launch_finish(const MirroredParloop *loop, const Prepared *prepared,
                                  const uint64_t *words, Job *job) {
  if (!prepared->kernels.finish) return MIRRORED_OK;
  return job_launch(job, prepared->kernels.finish, words, WORD_COUNT,
                    finishing_groups(loop, prepared), prepared->layout.group_size);
}

static MirroredStatus launch(const MirroredParloop *loop, const Prepared *prepared, Part first,
                             Part end, Progress *progress, Job *job) {
  if (!loop->signature.set->size) return MIRRORED_OK;
  uint64_t words[WORD_COUNT];
  loop_start_words(loop, prepared, words);
  words[WORD_FILLED] = progress->filled;
  for (Part part = first; part < end; part++)
    TRY(launch_part(loop, prepared, &prepared->plan->parts[part], words, job));
  progress->filled = words[WORD_FILLED];
  return end == PARTS ? loop_launch_finish(loop, prepared, words, job) : MIRRORED_OK;
}

/* ---- Running ---- */

/* Only once the maps are held is it certain that no other thread has written them unchecked. */
MirroredStatus loop_run_parts(const MirroredParloop *loop, MirroredSide side, Part first, Part end,
                              Progress *progress) {
  const Prepared *prepared = &loop->prepared[side_index(side)];
  Job job;
  job_init(&job, loop->signature.set->context, side);
  add_operands(loop, prepared, first, end, prepared->contributions != NULL, &job);
  MirroredStatus status = job_begin(&job);
  if (job.lacks_room && loop_can_run_in_blocks(loop))
    return loop_run_in_blocks(loop, prepared, &job);
  TRY(status);
  progress->is_outdated =
      first == PART_INTERIOR && !prepared_is_current(prepared, &loop->signature);
  if (!progress->is_outdated)
    return job_end(&job, launch(loop, prepared, first, end, progress, &job));
  return job_end(&job, FAIL(MIRRORED_ERROR_BUSY, "another thread wrote one of its maps"));
}

static MirroredStatus run(MirroredParloop *loop) {
  const Signature *signature = &loop->signature;
  MirroredSide side = context_active_side(signature->set->context);
  if (signature->set->transport) return loop_run_distributed(loop, side);
  TRY(loop_check_overlaps(loop));
  Prepared *prepared = &loop->prepared[side_index(side)];
  for (;;) {
    while (!prepared_is_current(prepared, signature)) TRY(prepare(loop, side, prepared));
    Progress progress = {0};
    MirroredStatus status = loop_run_parts(loop, side, PART_INTERIOR, PARTS, &progress);
    if (!progress.is_outdated) return loop_status(loop, status);
  }
}

MirroredStatus mirrored_parloop_run(MirroredParloop *loop) {
  REQUIRE(loop);
  return TRACED(LOOP, "loop", loop->name, run(loop));
}
