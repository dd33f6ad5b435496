/* A stream from the inside. */
#ifndef STREAM_STREAM_H
#define STREAM_STREAM_H

#include "stream/devices.h"

enum { STREAM_MAX_OPERANDS = PASS_MAX_FEEDS };

typedef struct {
  MirroredArray *array; /* a view of its own */
  MirroredAccess access;
  bool is_shared;
} StreamOperand;

struct MirroredStream {
  References references;
  MirroredContext *context;
  char *name;
  Devices devices;
  size_t count;
  StreamOperand operands[STREAM_MAX_OPERANDS];
  size_t scratch_bytes, scratch_row_bytes, block_rows;
  MirroredProgress progress;
  void *progress_user;
  atomic_bool is_running;
};

static inline MirroredStatus stream_status(const MirroredStream *stream, MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("stream \"%s\"", name_label(stream->name));
  return status;
}

#endif
