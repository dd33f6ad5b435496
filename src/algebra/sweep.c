#include "algebra/sweep.h"

#include <string.h>

#include "launch/job.h"
#include "launch/pass.h"

size_t signature_reductions(const Signature *signature) {
  size_t reductions = 0;
  for (size_t i = 0; i < signature->count; i++)
    reductions += role_is_reduction(signature->slots[i].role);
  return reductions;
}

static Role role_of(const Sweep *sweep, size_t i) {
  return sweep->signature.slots[i].role;
}

static size_t elements_of(const Sweep *sweep, size_t i) {
  return range_size(sweep->bindings[i].span.range) /
         type_info(sweep->signature.slots[i].type)->size;
}

/* The number of operands if there is none. */
static size_t first_array(const Sweep *sweep) {
  size_t i = 0;
  while (i < sweep->signature.count && !role_is_array(role_of(sweep, i))) i++;
  return i;
}

/* ---- Checking ---- */

static MirroredStatus check_overlap(const Sweep *sweep, size_t output, size_t other) {
  const Binding *a = &sweep->bindings[output];
  const Binding *b = &sweep->bindings[other];
  if (output == other || !spans_overlap(a->span, b->span)) return MIRRORED_OK;
  if (role_writes(role_of(sweep, other)))
    return FAIL_ARGUMENT("the outputs \"%s\" and \"%s\" overlap", a->name, b->name);
  if (spans_equal(a->span, b->span)) return MIRRORED_OK;
  return FAIL_ARGUMENT("the output \"%s\" (bytes %zu to %zu) overlaps the input \"%s\" (bytes %zu "
                       "to %zu) without being the same range",
                       a->name, a->span.range.begin, a->span.range.end, b->name,
                       b->span.range.begin, b->span.range.end);
}

MirroredStatus sweep_check(const Sweep *sweep) {
  size_t count = sweep->signature.count;
  size_t first = first_array(sweep);
  if (first == count) return FAIL_ARGUMENT("there is no array to run over");
  size_t elements = elements_of(sweep, first);
  for (size_t i = first + 1; i < count; i++)
    if (role_is_array(role_of(sweep, i)) && elements_of(sweep, i) != elements)
      return FAIL_ARGUMENT("array \"%s\" has %zu elements, but \"%s\" has %zu",
                           sweep->bindings[i].name, elements_of(sweep, i),
                           sweep->bindings[first].name, elements);
  for (size_t output = 0; output < count; output++)
    for (size_t i = 0; role_writes(role_of(sweep, output)) && i < count; i++)
      TRY(check_overlap(sweep, output, i));
  return MIRRORED_OK;
}

/* ---- Running ---- */

enum {
  LEAST_CHUNK = 8192, /* less is not worth another thread */
  MOST_CHUNKS = 256,
  LEAST_PER_ITEM = 4,
  MOST_GROUPS = 2048, /* of a reduction, each of which leaves a partial result */
};

/* It does not depend on the number of threads, so neither does the order of a reduction. */
static size_t count_groups(const Executor *executor, size_t elements, bool reduces) {
  if (!sweep_is_chunked(executor)) {
    size_t groups = divide_up(elements, LEAST_PER_ITEM * executor->group_size);
    size_t most = reduces ? MOST_GROUPS : executor_properties(executor)->max_groups;
    return size_min(groups, most);
  }
  size_t chunks = elements > 0; /* a power of two shares out evenly among the usual cores */
  while (chunks && chunks < MOST_CHUNKS && 2 * chunks * LEAST_CHUNK <= elements) chunks *= 2;
  return chunks;
}

/* Adds every operand to the job, and the scalars to the words. Returns how many words there are. */
static size_t add_operands(const Sweep *sweep, Job *job, uint64_t *words) {
  size_t word_count = PARAMETER_NUMBERS;
  words[PARAMETER_SOURCES] = 0;
  for (size_t i = 0; i < sweep->signature.count; i++) {
    const Binding *binding = &sweep->bindings[i];
    Slot slot = sweep->signature.slots[i];
    MirroredAccess access = role_is_array(slot.role) ? slot.role
                            : role_writes(slot.role) ? MIRRORED_WRITE
                                                     : MIRRORED_READ;
    job_add(job, binding->span, access, binding->name);
    if (role_is_reduction(slot.role)) job_spare_latest(job);
    if (slot.role != ROLE_SCALAR) continue;
    memcpy(words + word_count, binding->number.words, number_words(slot.type) * sizeof *words);
    word_count += number_words(slot.type);
    if (!binding->span.storage) continue;
    bool is_real_part = range_size(binding->span.range) < type_info(slot.type)->size;
    words[PARAMETER_SOURCES] |= (UINT64_C(1) | (uint64_t)is_real_part << 32) << i;
  }
  return word_count;
}

typedef struct {
  Kernels kernels;
  size_t elements;
  size_t groups;     /* of every block, if there are reductions; else 0 */
  Storage *partials; /* NULL where one kernel does it all */
  size_t word_count;
  uint64_t words[LAUNCH_MAX_WORDS];
} Call;

static MirroredStatus launch(Job *job, Range rows, void *user) {
  Call *call = user;
  const size_t elements = size_min(range_size(rows), call->elements);
  const size_t groups = call->groups ? call->groups : count_groups(job->executor, elements, false);
  const size_t size = job->executor->group_size;
  call->words[PARAMETER_ELEMENTS] = elements;
  call->words[PARAMETER_GROUPS] = groups;
  call->words[PARAMETER_CARRIES] = rows.begin > 0;
  TRY(job_launch(job, call->kernels.run, call->words, call->word_count, groups, size));
  if (!call->partials || rows.end < call->elements) return MIRRORED_OK;
  return job_launch(job, call->kernels.finish, call->words, call->word_count, 1, size);
}

/* Sets up the job, with partial results for at least so many groups, and enough for `elements`. */
static MirroredStatus describe(const Sweep *sweep, MirroredSide side, size_t elements,
                               size_t least_groups, Call *call, Job *job) {
  job_init(job, sweep->context, side);
  call->word_count = add_operands(sweep, job, call->words);
  const size_t group_bytes = signature_reductions(&sweep->signature) * PARTIAL_BYTES;
  if (!group_bytes) return MIRRORED_OK;
  call->groups = size_max(size_min(count_groups(job->executor, elements, true),
                                   context_work_space(sweep->context) / group_bytes),
                          least_groups);
  storage_release(call->partials);
  call->partials = NULL;
  if (call->groups > 1 || !sweep_is_chunked(job->executor))
    TRY(storage_create(sweep->context, call->groups * group_bytes, &call->partials));
  job_add(job, call->partials ? storage_span(call->partials) : (Span){0}, MIRRORED_WRITE,
          "partial results");
  job_spare_latest(job);
  return MIRRORED_OK;
}

/* One group would write its results at once, and leave nothing to carry to the next block. */
static MirroredStatus run_in_blocks(const Sweep *sweep, Call *call, Job *job) {
  Cut cuts[SWEEP_MAX_OPERANDS + 1] = {0};
  size_t all_bytes = 0;
  for (size_t i = 0; i < sweep->signature.count; i++) {
    if (role_is_array(role_of(sweep, i)))
      cuts[i].row_bytes = type_info(sweep->signature.slots[i].type)->size;
    all_bytes += cuts[i].row_bytes;
  }
  size_t most = size_min(call->elements, lane_room(sweep->context) / size_max(all_bytes, 1));
  TRY(describe(sweep, MIRRORED_DEVICE, most, 2, call, job));
  return job_run_in_blocks(job, size_max(call->elements, 1), cuts, launch, call);
}

static MirroredStatus run(const Sweep *sweep, MirroredSide side, Call *call) {
  Job job;
  TRY(describe(sweep, side, call->elements, 1, call, &job));
  MirroredStatus status = job_begin(&job);
  if (status == MIRRORED_OK) return job_end(&job, launch(&job, (Range){0, call->elements}, call));
  return job.lacks_room ? run_in_blocks(sweep, call, &job) : status;
}

MirroredStatus sweep_run(const Sweep *sweep, MirroredSide side, Kernels kernels) {
  Call call;
  call.kernels = kernels;
  call.elements = elements_of(sweep, first_array(sweep));
  call.groups = 0;
  call.partials = NULL;
  MirroredStatus status = run(sweep, side, &call);
  storage_release(call.partials);
  return status;
}
