#include "algebra/sweep.h"

#include <string.h>

#include "launch/job.h"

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
  CHUNK_STEP = 64,    /* whole cache lines, and whole sets of lanes */
  MOST_CHUNKS = 256,
  LEAST_PER_ITEM = 4,
  MOST_GROUPS = 2048,
};

typedef struct {
  size_t groups, chunk;
} Division;

/* It does not depend on the number of threads, so neither does the order of a reduction. */
static Division divide(const Executor *executor, size_t elements) {
  if (!elements) return (Division){0};
  if (!sweep_is_chunked(executor)) {
    size_t groups = divide_up(elements, LEAST_PER_ITEM * executor->group_size);
    return (Division){size_min(groups, MOST_GROUPS), 0};
  }
  size_t chunks = 1; /* a power of two shares out evenly among the usual numbers of cores */
  while (chunks < MOST_CHUNKS && 2 * chunks * LEAST_CHUNK <= elements) chunks *= 2;
  return (Division){chunks, round_up(divide_up(elements, chunks), CHUNK_STEP)};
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

/* partials is NULL where one kernel does it all. */
static MirroredStatus launch(const Sweep *sweep, MirroredSide side, Kernels kernels,
                             size_t elements, Division division, Storage *partials) {
  uint64_t words[LAUNCH_MAX_WORDS];
  words[PARAMETER_ELEMENTS] = elements;
  words[PARAMETER_CHUNK] = division.chunk;
  words[PARAMETER_GROUPS] = division.groups;
  Job job;
  job_init(&job, sweep->context, side);
  size_t word_count = add_operands(sweep, &job, words);
  if (kernels.finish) {
    job_add(&job, partials ? storage_span(partials) : (Span){0}, MIRRORED_WRITE, "partial results");
    job_spare_latest(&job);
  }

  TRY(job_begin(&job));
  size_t size = job.executor->group_size;
  MirroredStatus status = job_launch(&job, kernels.run, words, word_count, division.groups, size);
  if (status == MIRRORED_OK && partials)
    status = job_launch(&job, kernels.finish, words, word_count, 1, size);
  return job_end(&job, status);
}

MirroredStatus sweep_run(const Sweep *sweep, MirroredSide side, Kernels kernels) {
  const Executor *executor = context_executor(sweep->context, side);
  size_t elements = elements_of(sweep, first_array(sweep));
  size_t reductions = signature_reductions(&sweep->signature);
  Division division = divide(executor, elements);
  if (reductions && !elements) division.groups = 1;

  Storage *partials = NULL;
  if (reductions && !(sweep_is_chunked(executor) && division.groups == 1))
    TRY(storage_create(sweep->context, reductions * division.groups * PARTIAL_BYTES, &partials));
  MirroredStatus status = launch(sweep, side, kernels, elements, division, partials);
  storage_release(partials);
  return status;
}
