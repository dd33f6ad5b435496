#include "launch/clearance.h"

#include "array/ban.h"
#include "array/residents.h"
#include "launch/replicas.h"

/* Known zeros are filled in there. */
static Shortfall find_upload(Span span) {
  lock_take(&span.storage->lock);
  Shortfall upload = storage_shortfall(span.storage, span.range, MIRRORED_DEVICE, STATE_ZERO);
  lock_give(&span.storage->lock);
  return upload;
}

static MirroredStatus check_windows(const Feed *feed, const Lane *lane, Place place) {
  const Span span = feed->span;
  if (span.storage->is_internal || lane_shares_memory(lane->context) ||
      !(ban_covers(span.storage) || context_forbids_copies(lane->context)))
    return MIRRORED_OK;
  const char *remedy = span.storage->context == lane->context
                           ? "it has no room to stay on the device, so raise memory= or free some"
                           : "it belongs to another context, so stream it outside the region";
  const bool is_kept = place == PLACE_WHOLE && replicas_have(lane->replicas, span);
  if (feed->access != MIRRORED_WRITE && !is_kept) TRY(ban_refuse(find_upload(span), remedy));
  if (!feed_writes(feed)) return MIRRORED_OK;
  return ban_refuse((Shortfall){MIRRORED_HOST, span.range, range_size(span.range)}, remedy);
}

/* FORBIDDEN if getting the feed to the lane in that way, or back, is a forbidden copy. */
static MirroredStatus clearance_of_feed(const Feed *feed, const Lane *lane, Place place) {
  if (place == PLACE_NONE || range_is_empty(feed->span.range)) return MIRRORED_OK;
  if (place != PLACE_SOURCE) TRY(feed_status(feed, check_windows(feed, lane, place)));
  if (feed->access == MIRRORED_WRITE) return MIRRORED_OK;
  MirroredSide side = place == PLACE_SOURCE ? context_active_side(lane->context) : MIRRORED_HOST;
  return span_check_ban(feed->span, side, feed->name);
}

MirroredStatus clearance_of_inner_feed(const Feed *feed, const Lane *lane, bool stays) {
  Storage *storage = feed->span.storage;
  if (!storage) return MIRRORED_OK;
  lock_take(&storage->lock);
  const bool is_there = storage->context == lane->context &&
                        storage_block(storage, MIRRORED_DEVICE) &&
                        (stays || storage->one_buffer || storage_is_anchored(storage));
  lock_give(&storage->lock);
  const Place elsewhere = stays ? PLACE_WHOLE : PLACE_BLOCKS;
  return clearance_of_feed(feed, lane, is_there ? PLACE_SOURCE : elsewhere);
}

MirroredStatus clearance_of_lane(const Course *course, const Lane *lane,
                                 const Placement *placement) {
  for (size_t i = 0; i < course->pass->feed_count; i++) {
    Feed feed = course->feeds[i];
    const Place place = placement->places[i];
    /* Such a piece has other blocks' rows between its own. */
    if (feed.kind == FEED_COLUMNS && feed_writes(&feed) && place == PLACE_SOURCE &&
        placement->most_rows < course->pass->rows)
      feed.access = MIRRORED_READ_WRITE;
    TRY(clearance_of_feed(&feed, lane, place));
  }
  return MIRRORED_OK;
}

static void pin_operands(const Job *job, bool pins) {
  for (size_t i = 0; i < job->count; i++) {
    Storage *storage = job->operands[i].storage;
    lock_take(&storage->lock);
    storage->pins = pins ? storage->pins + 1 : storage->pins - 1;
    lock_give(&storage->lock);
  }
}

/* A feed that made way for the scratch could not come back. */
MirroredStatus clearance_of_scratch(const Lane *lane, const Placement *placement,
                                    const Job *settled) {
  if (!context_forbids_copies(lane->context) || lane_shares_memory(lane->context))
    return MIRRORED_OK;
  pin_operands(settled, true);
  MirroredStatus status = residents_check_ban(
      lane->context, lane->scratch_bytes + placement->most_rows * lane->scratch_row_bytes);
  pin_operands(settled, false);
  return status;
}
