/* Running a user's function over the blocks of a stream. */
#include <stdlib.h>

#include "array/ban.h"
#include "base/trace.h"
#include "launch/job.h"
#include "stream/partials.h"
#include "stream/stream.h"

typedef struct {
  const MirroredStream *stream;
  MirroredBlockFunction function;
  void *user;
  MirroredArray **partials; /* for each operand, one for each device */
} StreamRun;

/* ---- Checking ---- */

static MirroredStatus count_rows(const MirroredStream *stream, size_t *rows) {
  const MirroredArray *first = NULL;
  for (size_t i = 0; i < stream->count; i++) {
    const MirroredArray *array = stream->operands[i].array;
    if (stream->operands[i].is_shared) continue;
    if (!first) first = array;
    if (array->shape[0] != first->shape[0])
      return FAIL_ARGUMENT("operand %zu, array \"%s\", has %zu rows, but \"%s\" has %zu", i,
                           array_label(array), array->shape[0], array_label(first),
                           first->shape[0]);
  }
  if (!first) return FAIL_ARGUMENT("it has no rows to run over; see mirrored_stream_set_rows");
  *rows = first->shape[0];
  return MIRRORED_OK;
}

static MirroredStatus check_overlaps(const MirroredStream *stream) {
  for (size_t i = 0; i < stream->count; i++) {
    for (size_t earlier = 0; earlier < i; earlier++) {
      const StreamOperand *a = &stream->operands[i], *b = &stream->operands[earlier];
      if (!spans_overlap(a->array->span, b->array->span) ||
          (a->access == MIRRORED_READ && b->access == MIRRORED_READ))
        continue;
      return FAIL_ARGUMENT("operand %zu, \"%s\" (%s), overlaps operand %zu, \"%s\" (%s); operands "
                           "may overlap only if both are READ",
                           i, array_label(a->array), access_name(a->access), earlier,
                           array_label(b->array), access_name(b->access));
    }
  }
  return MIRRORED_OK;
}

/* The partial results join them on the host, once all the blocks have run. */
static MirroredStatus check_results(const MirroredStream *stream) {
  for (size_t i = 0; i < stream->count; i++) {
    const MirroredArray *array = stream->operands[i].array;
    if (access_is_reduction(stream->operands[i].access))
      TRY(span_check_ban(array->span, MIRRORED_HOST, array_name(array)));
  }
  return MIRRORED_OK;
}

/* ---- One block ---- */

static MirroredStatus show_operand(const StreamRun *run, const Portion *portion, size_t i,
                                   MirroredArray **array) {
  const StreamOperand *operand = &run->stream->operands[i];
  const MirroredArray *whole = operand->array;
  if (access_is_reduction(operand->access)) {
    MirroredArray **partial = &run->partials[i * run->stream->devices.count + portion->device];
    if (!*partial) TRY(partial_create(portion->context, whole, operand->access, partial));
    return array_share(*partial, ARRAY_PART, array);
  }
  size_t rows = operand->is_shared ? SIZE_MAX : range_size(portion->rows);
  TRY(array_create_part(whole, rows, portion->context, portion->pieces[i].span, array));
  return whole->name ? name_assign(&(*array)->name, whole->name) : MIRRORED_OK;
}

static MirroredStatus call_function(const StreamRun *run, const MirroredBlock *block) {
  unsigned messages = error_count();
  MirroredStatus status = run->function(block, run->user);
  if (status == MIRRORED_OK) return MIRRORED_OK;
  if (error_count() == messages) error_set("the function returned %d", (int)status);
  error_prefix("rows %zu to %zu", block->first, block->first + block->rows);
  return status;
}

static MirroredStatus work(const Portion *portion, void *user) {
  const StreamRun *run = user;
  MirroredArray *arrays[STREAM_MAX_OPERANDS] = {0};
  MirroredStatus status = MIRRORED_OK;
  for (size_t i = 0; i < run->stream->count && status == MIRRORED_OK; i++)
    status = show_operand(run, portion, i, &arrays[i]);
  if (status == MIRRORED_OK)
    status =
        call_function(run, &(MirroredBlock){portion->context, portion->device, portion->rows.begin,
                                            range_size(portion->rows), arrays});
  for (size_t i = 0; i < run->stream->count; i++) array_release_part(arrays[i]);
  return status;
}

/* ---- The run ---- */

static MirroredStatus run_blocks(MirroredStream *stream, size_t rows, StreamRun *run) {
  Feed feeds[STREAM_MAX_OPERANDS];
  size_t scratch_bytes = stream->scratch_bytes;
  for (size_t i = 0; i < stream->count; i++) {
    const StreamOperand *operand = &stream->operands[i];
    const size_t bytes = range_size(operand->array->span.range);
    feeds[i] = (Feed){.kind = operand->is_shared ? FEED_SHARED : FEED_ROWS,
                      .span = operand->array->span,
                      .access = operand->access,
                      .name = array_name(operand->array),
                      .row_bytes = rows ? bytes / rows : 0,
                      .stays = true};
    if (!access_is_reduction(operand->access)) continue;
    feeds[i].kind = FEED_AWAITED;
    feeds[i].access = MIRRORED_READ_WRITE;
    scratch_bytes = add_capped(scratch_bytes, bytes);
  }
  for (size_t i = 0; i < stream->devices.count; i++) {
    Lane *lane = &stream->devices.lanes[i];
    lane->scratch_bytes = scratch_bytes;
    lane->scratch_row_bytes = stream->scratch_row_bytes;
    lane->most_rows = stream->block_rows;
  }
  return devices_run(&stream->devices, &(Pass){rows, feeds, stream->count, work, run,
                                               stream->progress, stream->progress_user});
}

/* With no rows a write still counts, as it does on other ranks. */
static MirroredStatus finish(const MirroredStream *stream, size_t rows, const StreamRun *run) {
  const size_t devices = stream->devices.count;
  for (size_t i = 0; i < stream->count; i++) {
    const StreamOperand *operand = &stream->operands[i];
    if (access_is_reduction(operand->access) && rows) {
      TRY_IN(
          partials_combine(run->partials + i * devices, devices, operand->access, operand->array),
          "it stopped at its end, so its outputs are unspecified");
    } else if (operand->access != MIRRORED_READ && !rows) {
      TRY(span_zero((Span){operand->array->span.storage, {0}}));
    }
  }
  return MIRRORED_OK;
}

static MirroredStatus run_stream(MirroredStream *stream, MirroredBlockFunction function,
                                 void *user) {
  size_t rows = 0;
  TRY(count_rows(stream, &rows));
  TRY(check_overlaps(stream));
  if (rows) TRY(check_results(stream));
  const size_t partials = stream->count * stream->devices.count;
  StreamRun run = {stream, function, user, calloc(partials + 1, sizeof(MirroredArray *))};
  if (!run.partials) return FAIL_HOST_MEMORY("partial results");
  MirroredStatus status = run_blocks(stream, rows, &run);
  if (status == MIRRORED_OK) status = finish(stream, rows, &run);
  for (size_t i = 0; i < partials; i++) mirrored_array_destroy(run.partials[i]);
  free(run.partials);
  return status;
}

MirroredStatus mirrored_stream_run(MirroredStream *stream, MirroredBlockFunction function,
                                   void *user) {
  REQUIRE(stream);
  REQUIRE(function);
  if (atomic_exchange(&stream->is_running, true))
    return stream_status(stream, FAIL(MIRRORED_ERROR_BUSY, "it is running"));
  references_add(&stream->references); /* the function may destroy it */
  MirroredStatus status = stream_status(
      stream, TRACED(OPERATION, "stream", stream->name, run_stream(stream, function, user)));
  stream->is_running = false;
  mirrored_stream_destroy(stream);
  return status;
}
