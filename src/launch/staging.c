#include "launch/staging.h"

#include <string.h>

#include "array/history.h"

/* No other thread can hold the stage, and the pass has reserved the feed, so nothing waits here. */
static MirroredStatus transfer(const Feed *feed, size_t all_rows, Range rows, Storage *stage,
                               bool gathers) {
  const size_t bytes = range_size(rows) * feed->row_bytes;
  size_t first = feed->span.range.begin + rows.begin * feed->row_bytes;
  HostAccess staged;
  TRY(host_access_begin(&staged, storage_span(stage), gathers ? MIRRORED_WRITE : MIRRORED_READ));
  MirroredStatus status = MIRRORED_OK;
  for (size_t done = 0; done < stage->bytes; done += bytes, first += all_rows * feed->row_bytes) {
    HostAccess column;
    status = host_access_begin(&column, (Span){feed->span.storage, {first, first + bytes}},
                               gathers ? MIRRORED_READ : MIRRORED_WRITE);
    if (status != MIRRORED_OK) break;
    char *place = (char *)staged.data + done;
    memcpy(gathers ? place : column.data, gathers ? column.data : place, bytes);
    host_access_end(&column);
  }
  host_access_end(&staged);
  return status;
}

MirroredStatus staging_open(const Feed *feed, size_t all_rows, Range rows, MirroredContext *context,
                            Storage **stage) {
  TRY(storage_create(context, feed_bytes(feed, all_rows, rows), stage));
  (*stage)->is_internal = feed->span.storage->is_internal;
  if ((*stage)->history) history_stand_for(*stage, (Span){0});
  span_label(storage_span(*stage), "some rows of ", name_label(feed->name));
  if (feed->access == MIRRORED_WRITE || (span_state(feed->span) & STATE_ZERO)) return MIRRORED_OK;
  MirroredStatus status = transfer(feed, all_rows, rows, *stage, true);
  if (status == MIRRORED_OK) return MIRRORED_OK;
  storage_release(*stage);
  *stage = NULL;
  return status;
}

MirroredStatus staging_close(const Feed *feed, size_t all_rows, Range rows, Storage *stage,
                             uint64_t version) {
  MirroredStatus status = storage_version(stage) == version
                              ? MIRRORED_OK
                              : transfer(feed, all_rows, rows, stage, false);
  storage_release(stage);
  return status;
}
