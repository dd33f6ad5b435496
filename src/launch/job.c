#include "launch/job.h"

#include <string.h>

#include "array/ban.h"
#include "array/coherence.h"
#include "array/residents.h"
#include "device/journal.h"

void job_init(Job *job, MirroredContext *context, MirroredSide side) {
  job->context = context;
  job->side = side;
  job->executor = context_executor(context, side);
  job->count = 0;
  job->stamp = (Stamp){0};
  job->has_started = job->needs_memory = job->lacks_room = false;
  job->is_exchange = false;
}

void job_add(Job *job, Span span, MirroredAccess access, const char *name) {
  job->buffers[job->count] = NULL;
  job->offsets[job->count] = 0;
  job->operands[job->count++] = (Operand){span.storage,
                                          {.range = span.range,
                                           .side = job->side,
                                           .access = hold_access(access),
                                           .is_exchange = job->is_exchange,
                                           .operation = job},
                                          name,
                                          false};
}

static MirroredStatus operand_status(const Operand *operand, MirroredStatus status) {
  if (status != MIRRORED_OK)
    error_prefix("array \"%s\"",
                 name_label(operand->name ? operand->name : operand->storage->name));
  return status;
}

static void abandon(const Operand *operand) {
  if (!operand->is_spared && coherence_abandon(operand->storage, &operand->hold))
    storage_report_loss(operand->name ? operand->name : operand->storage->name);
}

/* Ends the holds of the first count operands. */
static void let_go(Job *job, size_t count, bool has_succeeded) {
  for (size_t i = 0; i < count; i++) {
    Storage *storage = job->operands[i].storage;
    const Hold *hold = &job->operands[i].hold;
    if (!storage) continue;
    lock_take(&storage->lock);
    coherence_stamp(storage, hold, job->stamp);
    if (hold_writes(hold) && has_succeeded) coherence_commit(storage, hold);
    if (hold_writes(hold) && !has_succeeded && job->has_started) abandon(&job->operands[i]);
    hold_remove(storage, hold_find(storage, hold->ticket));
    storage_unlock(storage);
  }
}

/* All or none: two jobs that each kept what they had could wait for each other for ever. */
static MirroredStatus try_to_hold_all(Job *job, bool *retry) {
  for (size_t i = 0; i < job->count; i++) {
    Operand *operand = &job->operands[i];
    if (!operand->storage) continue;
    lock_take(&operand->storage->lock);
    MirroredStatus status = hold_try(operand->storage, &operand->hold, retry);
    job->needs_memory |= !storage_block(operand->storage, job->side);
    lock_give(&operand->storage->lock);
    if (status == MIRRORED_OK && !*retry) continue;
    let_go(job, i, false);
    return operand_status(operand, status);
  }
  return MIRRORED_OK;
}

static MirroredStatus prepare(Job *job, size_t i) {
  const Operand *operand = &job->operands[i];
  Storage *storage = operand->storage;
  if (!storage || range_is_empty(operand->hold.range)) return MIRRORED_OK;
  lock_take(&storage->lock);
  MirroredStatus status = coherence_prepare(storage, &operand->hold);
  if (status == MIRRORED_OK) {
    const Block *block = storage_block(storage, job->side);
    job->buffers[i] = block_buffer(block, job->side);
    job->offsets[i] = block->offset + operand->hold.range.begin;
  }
  lock_give(&storage->lock);
  return operand_status(operand, status);
}

static MirroredStatus hold_all(Job *job) {
  for (unsigned attempts = 0;; back_off(&attempts)) {
    bool retry = false;
    TRY(try_to_hold_all(job, &retry));
    if (!retry) return MIRRORED_OK;
  }
}

static bool uses_memory(const Operand *operand) {
  return operand->storage && !range_is_empty(operand->hold.range);
}

static bool is_first_use(const Job *job, size_t i) {
  for (size_t earlier = 0; earlier < i; earlier++)
    if (job->operands[earlier].storage == job->operands[i].storage &&
        uses_memory(&job->operands[earlier]))
      return false;
  return uses_memory(&job->operands[i]);
}

/* So that a job that cannot fit evicts nothing. */
static MirroredStatus check_room(const Job *job) {
  size_t held = 0, more = 0;
  for (size_t i = 0; i < job->count; i++) {
    if (!is_first_use(job, i)) continue;
    Storage *storage = job->operands[i].storage;
    lock_take(&storage->lock);
    const Block *block = storage_block(storage, MIRRORED_DEVICE);
    const bool is_absent = !storage->one_buffer && !block;
    if (!storage->one_buffer && block && block->pool) held += storage->bytes;
    lock_give(&storage->lock);
    if (!is_absent) continue;
    TRY(operand_status(&job->operands[i], residents_check_size(storage)));
    more = add_capped(more, storage->bytes);
  }
  return more ? residents_check_room(job->context, held, more) : MIRRORED_OK;
}

static MirroredStatus allocate_all(const Job *job) {
  if (job->side == MIRRORED_DEVICE) TRY(check_room(job));
  for (size_t i = 0; i < job->count; i++) {
    const Operand *operand = &job->operands[i];
    if (!uses_memory(operand)) continue;
    lock_take(&operand->storage->lock);
    MirroredStatus status = coherence_allocate(operand->storage, job->side);
    lock_give(&operand->storage->lock);
    TRY(operand_status(operand, status));
  }
  return MIRRORED_OK;
}

MirroredStatus job_check_ban(const Job *job) {
  for (size_t i = 0; context_forbids_copies(job->context) && i < job->count; i++) {
    const Operand *operand = &job->operands[i];
    if (operand->hold.access != MIRRORED_WRITE)
      TRY(span_check_ban((Span){operand->storage, operand->hold.range}, job->side, operand->name));
  }
  return MIRRORED_OK;
}

static MirroredStatus hold_with_memory(Job *job, bool will_copy) {
  for (unsigned attempts = 0;;) {
    TRY(hold_all(job));
    MirroredStatus status = will_copy ? job_check_ban(job) : MIRRORED_OK;
    if (status == MIRRORED_OK && job->needs_memory) status = allocate_all(job);
    if (status == MIRRORED_OK) return MIRRORED_OK;
    let_go(job, job->count, false);
    if (residents_should_retry(status, &attempts)) continue;
    job->lacks_room = status == MIRRORED_ERROR_MEMORY && job->side == MIRRORED_DEVICE;
    return status;
  }
}

MirroredStatus job_rehearse(Job *job, bool allocates) {
  TRY(allocates ? hold_with_memory(job, false) : hold_all(job));
  let_go(job, job->count, false);
  return MIRRORED_OK;
}

MirroredStatus job_begin(Job *job) {
  TRY(hold_with_memory(job, true));
  for (size_t i = 0; i < job->count; i++) {
    MirroredStatus status = prepare(job, i);
    if (status != MIRRORED_OK) return job_end(job, status);
  }
  return MIRRORED_OK;
}

MirroredStatus job_launch(Job *job, Kernel *kernel, const uint64_t *words, size_t word_count,
                          size_t groups, size_t group_size) {
  if (!groups) return MIRRORED_OK;
  memcpy(job->offsets + job->count, words, word_count * sizeof *words);
  Launch launch = {job->buffers, job->count, job->offsets, job->count + word_count,
                   groups,       group_size};
  TRY(executor_launch(job->executor, kernel, &launch, &job->stamp));
  job->has_started = true;
  return MIRRORED_OK;
}

MirroredStatus job_enqueue(Job *job, Enqueue enqueue, const void *work) {
  TRY(executor_enqueue(job->executor, enqueue, work, &job->stamp));
  job->has_started = true;
  return MIRRORED_OK;
}

/* An operand that is both read and written counts twice, and one that comes again not at all. */
static size_t count_bytes(const Job *job) {
  size_t bytes = 0;
  for (size_t i = 0; i < job->count; i++) {
    const Operand *operand = &job->operands[i];
    const Operand *first = job->operands;
    while (first->storage != operand->storage || first->hold.access != operand->hold.access ||
           !ranges_equal(first->hold.range, operand->hold.range))
      first++;
    size_t passes = operand->hold.access == MIRRORED_READ_WRITE ? 2 : 1;
    if (first == operand) bytes += passes * range_size(operand->hold.range);
  }
  return bytes;
}

MirroredStatus job_end(Job *job, MirroredStatus outcome) {
  if (job->executor->journal && job->has_started)
    journal_count_run(job->executor, count_bytes(job));
  let_go(job, job->count, outcome == MIRRORED_OK);
  stamp_clear(job->executor, &job->stamp);
  return outcome;
}

MirroredStatus job_reserve(Job *job, const void *enclosure) {
  for (size_t i = 0; i < job->count; i++) {
    job->operands[i].hold.operation = enclosure;
    job->operands[i].hold.standing = STANDING_RESERVATION;
  }
  return hold_all(job);
}

void job_end_reservation(Job *job) {
  let_go(job, job->count, false);
}
