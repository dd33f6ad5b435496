/* Copies between the host and the device.
 *
 * The driver copies pinned memory by itself, but may hold up the caller for ordinary memory. So
 * that goes through a lane's pinned stage, a piece at a time, with the stream calling memcpy. Two
 * lanes take turns, so that one's memcpy overlaps the other's transfer. */
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "device.h"

typedef struct {
  Staged *owner;
  void *to;
  const void *from;
  size_t bytes;
} Piece;

/* A stream drops its calls after a fault, so they cannot free this themselves. */
struct Staged {
  Staged *next;
  atomic_size_t pieces_left;
  Piece pieces[];
};

typedef struct {
  const Copy *copy;
  Lane *lanes[2];
  Staged *staged;
} Transfer;

static size_t choose_lane(Cuda *cuda) {
  for (size_t i = 0; i < LANES; i++)
    if (driver.stream_query(cuda->lanes[i].stream) != RESULT_NOT_READY) return i;
  return cuda->next_lane++ % LANES;
}

static MirroredStatus follow(CudaStream stream, const Fence *fence) {
  if (!fence) return MIRRORED_OK;
  return driver_check(driver.stream_follow(stream, fence->event, 0), "cuStreamWaitEvent");
}

static MirroredStatus follow_all(CudaStream stream, const Copy *copy) {
  for (size_t i = 0; i < COPY_MAX_FENCES; i++) TRY(follow(stream, copy->after[i]));
  return MIRRORED_OK;
}

/* Some of the copy's bytes, from `first` on, which the host has at `host`. */
static MirroredStatus cross(CudaStream stream, const Copy *copy, void *host, size_t first,
                            size_t bytes) {
  CudaAddress address = cuda_address(copy->buffer, copy->offset + first);
  if (copy->to == MIRRORED_DEVICE)
    return driver_check(driver.upload(address, host, bytes, stream), "cuMemcpyHtoDAsync");
  return driver_check(driver.download(host, address, bytes, stream), "cuMemcpyDtoHAsync");
}

static MirroredStatus copy_directly(Cuda *cuda, CudaStream stream, const void *data) {
  (void)cuda;
  const Copy *copy = data;
  TRY(follow_all(stream, copy));
  return cross(stream, copy, copy->host, 0, copy->bytes);
}

/* ---- Through the stages ---- */

static void move_piece(void *data) {
  const Piece *piece = data;
  memcpy(piece->to, piece->from, piece->bytes);
  piece->owner->pieces_left--;
}

static MirroredStatus queue_piece(const Transfer *transfer, size_t index) {
  const Copy *copy = transfer->copy;
  const Lane *lane = transfer->lanes[index % 2];
  size_t first = index * STAGE_BYTES;
  size_t bytes = size_min(copy->bytes - first, STAGE_BYTES);
  bool uploads = copy->to == MIRRORED_DEVICE;
  char *host = copy->host + first;
  Piece *piece = &transfer->staged->pieces[index];
  *piece =
      (Piece){transfer->staged, uploads ? lane->stage : host, uploads ? host : lane->stage, bytes};

  if (index < 2) TRY(follow_all(lane->stream, copy));
  if (!uploads) TRY(cross(lane->stream, copy, lane->stage, first, bytes));
  TRY(driver_check(driver.launch_on_host(lane->stream, move_piece, piece), "cuLaunchHostFunc"));
  return uploads ? cross(lane->stream, copy, lane->stage, first, bytes) : MIRRORED_OK;
}

static MirroredStatus queue_pieces(Cuda *cuda, const Transfer *transfer) {
  size_t pieces = divide_up(transfer->copy->bytes, STAGE_BYTES);
  for (size_t i = 0; i < pieces; i++) TRY(queue_piece(transfer, i));
  if (pieces == 1) return MIRRORED_OK;
  Fence *second = NULL;
  TRY(cuda_submit(cuda, transfer->lanes[1]->stream, NULL, NULL, &second));
  MirroredStatus status = follow(transfer->lanes[0]->stream, second);
  if (second) cuda_release(second);
  return status;
}

static void free_staged(Cuda *cuda, bool even_unfinished) {
  for (Staged **link = &cuda->staged; *link;) {
    Staged *staged = *link;
    if (even_unfinished || staged->pieces_left == 0) {
      *link = staged->next;
      free(staged);
    } else {
      link = &staged->next;
    }
  }
}

static MirroredStatus copy_in_pieces(Cuda *cuda, CudaStream stream, const void *data) {
  Transfer transfer = *(const Transfer *)data;
  size_t pieces = divide_up(transfer.copy->bytes, STAGE_BYTES);
  free_staged(cuda, false);
  transfer.staged = malloc(sizeof(Staged) + pieces * sizeof(Piece));
  if (!transfer.staged) return FAIL_HOST_MEMORY("a copy");
  transfer.staged->next = cuda->staged;
  atomic_init(&transfer.staged->pieces_left, pieces);
  cuda->staged = transfer.staged;

  MirroredStatus status = queue_pieces(cuda, &transfer);
  if (status != MIRRORED_OK) { /* the caller may free the memory next */
    driver.stream_finish(stream);
    driver.stream_finish(transfer.lanes[1]->stream);
  }
  return status;
}

static bool has_stage(Lane *lane) {
  void *stage = NULL;
  if (!lane->stage && driver.allocate_pinned(&stage, STAGE_BYTES, 0) == RESULT_SUCCESS)
    lane->stage = stage;
  return lane->stage != NULL;
}

static MirroredStatus start_copy(Cuda *cuda, const Copy *copy, Fence **done) {
  size_t lane = choose_lane(cuda);
  CudaStream stream = cuda->lanes[lane].stream;
  /* So that its time starts when it can, and not when it is queued. */
  if (cuda->base.properties.times_queue) TRY(follow_all(stream, copy));
  if (cuda->may_stage && !cuda_is_pinned(copy->host, copy->bytes)) {
    Transfer transfer = {copy, {&cuda->lanes[lane], &cuda->lanes[(lane + 1) % LANES]}, NULL};
    pthread_mutex_lock(&cuda->staging);
    bool has_stages = has_stage(transfer.lanes[0]) &&
                      (copy->bytes <= STAGE_BYTES || has_stage(transfer.lanes[1]));
    MirroredStatus status =
        has_stages ? cuda_submit(cuda, stream, copy_in_pieces, &transfer, done) : MIRRORED_OK;
    pthread_mutex_unlock(&cuda->staging);
    if (has_stages) return status;
    /* The driver may read ordinary memory at once, before a staged copy has written it. */
    for (size_t i = 0; i < COPY_MAX_FENCES; i++)
      if (copy->after[i]) TRY(cuda_wait(&cuda->base, copy->after[i]));
  }
  return cuda_submit(cuda, stream, copy_directly, copy, done);
}

MirroredStatus cuda_copy(Device *device, const Copy *copy, Fence **done) {
  TRY(cuda_enter((Cuda *)device));
  return cuda_leave(start_copy((Cuda *)device, copy, done));
}

void cuda_free_staging(Cuda *cuda) {
  free_staged(cuda, true);
  for (size_t i = 0; i < LANES; i++)
    if (cuda->lanes[i].stage) driver.deallocate_pinned(cuda->lanes[i].stage);
}
