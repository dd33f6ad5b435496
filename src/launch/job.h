/* One operation on several arrays at once, on one side:
 *
 *   Job job;
 *   job_init(&job, context, side);
 *   job_add(&job, span, access, name);        for each operand
 *   TRY(job_begin(&job));
 *   return job_end(&job, job_launch(&job, kernel, ...));
 *
 * A thread has one job, or one HostAccess, at a time. Compile before job_begin, so that a kernel
 * that does not compile copies nothing. */
#ifndef LAUNCH_JOB_H
#define LAUNCH_JOB_H

#include "array/array.h"

typedef struct {
  Storage *storage;
  Hold hold;
  const char *name;
  bool is_spared;
} Operand;

typedef struct {
  MirroredContext *context;
  MirroredSide side;
  Executor *executor;
  size_t count;
  Stamp stamp;
  bool has_started;
  bool needs_memory; /* some operand has none on this side */
  bool lacks_room;   /* after a failure to begin: the operands do not fit on the device together */
  bool is_exchange;  /* set it before job_add; see Hold */
  Operand operands[LAUNCH_MAX_BUFFERS];

  /* From job_begin on: each operand's buffer, NULL if it is empty, and its offset there in bytes.
   * On the host a buffer is an address. */
  void *buffers[LAUNCH_MAX_BUFFERS];
  uint64_t offsets[LAUNCH_MAX_WORDS];
} Job;

void job_init(Job *job, MirroredContext *context, MirroredSide side);

/* The caller keeps the storage alive, and has checked that operands overlap only in ways that the
 * kernel allows. A span of all zeros stands for an operand that this launch does not use. name is
 * for messages, and may be NULL. */
void job_add(Job *job, Span span, MirroredAccess access, const char *name);

static inline void job_add_array(Job *job, const MirroredArray *array, MirroredAccess access) {
  job_add(job, array->span, access, array_name(array));
}

/* A launch that is refused after another has begun costs the job's outputs their values: see
 * coherence_abandon. This spares the latest operand, which is scratch or which only the last launch
 * writes. */
static inline void job_spare_latest(Job *job) {
  job->operands[job->count - 1].is_spared = true;
}

/* Holds every operand, takes their memory, and only then copies. If it fails, the job is over and
 * no value changed. */
MirroredStatus job_begin(Job *job);

/* In place of job_begin, and ends the job: fails as that would for a pointer in the way and, if it
 * `allocates`, for want of memory. It copies and changes nothing. */
MirroredStatus job_rehearse(Job *job, bool allocates);

/* Needs no hold: fails as job_begin would for a copy that is forbidden. */
MirroredStatus job_check_ban(const Job *job);

/* On the host, from job_begin on: where operand i is, or NULL if it is empty. */
static inline void *job_address(const Job *job, size_t i) {
  return job->buffers[i] ? (char *)job->buffers[i] + job->offsets[i] : NULL;
}

/* The kernel finds operand i at MIRRORED_OPERAND(T, i), and words[k] at MIRRORED_PARAMETER(k).
 * There are 1 to LAUNCH_MAX_WORDS - job->count words. With no groups, nothing runs. */
MirroredStatus job_launch(Job *job, Kernel *kernel, const uint64_t *words, size_t word_count,
                          size_t groups, size_t group_size);

/* For work that is not one of our kernels, such as a BLAS call. */
MirroredStatus job_enqueue(Job *job, Enqueue enqueue, const void *work);

/* Lets go of the operands, counts them as written if outcome is OK, and returns outcome. */
MirroredStatus job_end(Job *job, MirroredStatus outcome);

/* ---- A reservation: a job that only holds its operands, for the operation of an Enclosure ---- */

MirroredStatus job_reserve(Job *job, const void *enclosure);
void job_end_reservation(Job *job);

/* ---- blocked.c ---- */

/* Launches a job that has begun, and whose divided operands have only those rows. */
typedef MirroredStatus (*BlockLaunch)(Job *job, Range rows, void *user);

/* How an operand is divided. With no row_bytes, every block gets all of it and finds there what the
 * last one wrote. With locate, it is as a FEED_RAGGED. */
typedef struct {
  size_t row_bytes;
  Range (*locate)(const void *user, Range rows);
  const void *user;
} Cut;

/* For a job that lacks room: runs it as a pass. There is a cut for each operand. */
MirroredStatus job_run_in_blocks(const Job *job, size_t rows, const Cut *cuts, BlockLaunch launch,
                                 void *user);

/* Fails as that would if the budget is too small for any block, and changes nothing. rows is not 0.
 */
MirroredStatus job_check_blocks(const Job *job, size_t rows, const Cut *cuts);

#endif
