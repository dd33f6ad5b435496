/* Running a loop. Once it is prepared, nothing here allocates. */
#include "launch/job.h"
#include "parloop/parloop.h"

static Span span_or_none(const MirroredArray *array) {
  return array ? array->span : (Span){0};
}

/* In the order that layout.h gives. */
static void add_operands(const MirroredParloop *loop, const Prepared *prepared, Job *job) {
  const Signature *signature = &loop->signature;
  const Layout *layout = &prepared->layout;
  for (size_t i = 0; i < signature->count; i++) {
    MirroredAccess access = !argument_stores(&signature->arguments[i]) ? MIRRORED_READ
                            : prepared->overwritten >> i & 1           ? MIRRORED_WRITE
                                                                       : MIRRORED_READ_WRITE;
    job_add(job, loop->bindings[i].span, access, binding_name(&loop->bindings[i]));
  }
  for (size_t i = 0; i < signature->map_count; i++)
    job_add_array(job, prepared->maps[i], MIRRORED_READ);
  if (layout->order_operand != NO_OPERAND)
    job_add(job, span_or_none(prepared->plan->order), MIRRORED_READ, "a plan");
  if (layout->block_order_operand != NO_OPERAND)
    job_add(job, span_or_none(prepared->plan->block_order), MIRRORED_READ, "a plan");
  if (layout->partials_operand != NO_OPERAND)
    job_add(job, storage_span(prepared->partials), MIRRORED_WRITE, "partial results");
}

static MirroredStatus launch_phase(const Prepared *prepared, Phase phase, uint64_t *words,
                                   Job *job) {
  size_t groups = prepared_groups(prepared, phase);
  size_t group_size = prepared->layout.group_size;
  words[WORD_FIRST] = phase.first;
  words[WORD_END] = phase.end;
  words[WORD_WORKERS] = phase.is_serial ? 1 : groups * group_size;
  TRY(job_launch(job, prepared->kernels.run, words, WORD_COUNT, groups, group_size));
  words[WORD_FILLED] = size_max(words[WORD_FILLED], groups);
  return MIRRORED_OK;
}

/* Each group takes some of the values of every Global. */
static size_t finishing_groups(const MirroredParloop *loop, const Prepared *prepared) {
  enum { SLOT_BYTES_PER_GROUP = 256 };
  if (loop->overlaps.globals_overlap) return 1;
  return size_min(divide_up(prepared->layout.slot_bytes, SLOT_BYTES_PER_GROUP),
                  prepared->max_groups);
}

static MirroredStatus launch(const MirroredParloop *loop, const Prepared *prepared, Job *job) {
  const Plan *plan = prepared->plan;
  size_t size = loop->signature.set->size;
  uint64_t words[WORD_COUNT] = {[WORD_SIZE] = size, [WORD_HAS_ORDER] = plan->order != NULL};
  if (loop->overlaps.needs_one_worker) {
    words[WORD_BLOCK_SIZE] = 1; /* so that no batch forms */
    TRY(launch_phase(prepared, (Phase){0, size, true}, words, job));
  } else {
    words[WORD_BLOCK_SIZE] = plan->unit_size;
    words[WORD_HAS_BLOCK_ORDER] = plan->block_order != NULL;
    for (size_t i = 0; i < plan->phase_count; i++)
      TRY(launch_phase(prepared, plan->phases[i], words, job));
  }
  if (!prepared->kernels.finish) return MIRRORED_OK;
  return job_launch(job, prepared->kernels.finish, words, WORD_COUNT,
                    finishing_groups(loop, prepared), prepared->layout.group_size);
}

/* Only once the maps are held is it certain that no other thread has written them unchecked. */
static MirroredStatus try_to_run(const MirroredParloop *loop, MirroredSide side, bool *has_run) {
  const Prepared *prepared = &loop->prepared[side_index(side)];
  Job job;
  job_init(&job, loop->signature.set->context, side);
  add_operands(loop, prepared, &job);
  TRY(job_begin(&job));
  *has_run = prepared_is_current(prepared, &loop->signature);
  if (*has_run) return job_end(&job, launch(loop, prepared, &job));
  (void)job_end(&job, MIRRORED_ERROR_BUSY);
  return MIRRORED_OK;
}

MirroredStatus mirrored_parloop_run(MirroredParloop *loop) {
  REQUIRE(loop);
  const Signature *signature = &loop->signature;
  if (!loop->overlaps.is_known)
    TRY_IN(overlaps_find(signature, loop->bindings, &loop->overlaps), "parloop \"%s\"", loop->name);
  MirroredSide side = context_active_side(signature->set->context);
  Prepared *prepared = &loop->prepared[side_index(side)];
  for (bool has_run = false; !has_run;) {
    if (!prepared_is_current(prepared, signature)) TRY(prepare(loop, side, prepared));
    if (!signature->set->size) break;
    if (prepared->plan) TRY_IN(try_to_run(loop, side, &has_run), "parloop \"%s\"", loop->name);
  }
  return MIRRORED_OK;
}
