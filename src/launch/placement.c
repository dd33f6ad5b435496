#include "launch/placement.h"

#include "array/residents.h"
#include "launch/replicas.h"

enum {
  USUAL_BLOCK_BYTES = 64 << 20,
  CPU_BLOCK_BYTES = 2 << 20, /* so that the work finds a block still in the cache */
  ROWS_STEP = 64,            /* keeps the blocks of an array that is used in place aligned */
  BLOCKS_SHARE = 8,          /* what stays on the device leaves the blocks this share of the room */
  LANE_BLOCKS = 4,           /* the fewest for each of several lanes */
  REPORTED_BLOCKS = 32,
};

bool lane_shares_memory(const MirroredContext *context) {
  return context_active_side(context) == MIRRORED_HOST ||
         (context->one_buffer && context_device(context)->properties.shares_any_memory);
}

size_t lane_room(const MirroredContext *context) {
  return lane_shares_memory(context) ? SIZE_MAX
                                     : residents_room((MirroredContext *)context, SIZE_MAX);
}

/* ---- What each feed could be ---- */

typedef struct {
  Place least; /* takes the least memory */
  Place best;  /* copies the least */
  bool is_there;
  size_t best_bytes;
} Choice;

/* Lanes would wait for each other's work on a storage that they all use in place. */
static bool can_use_source(const Course *course, const Lane *lane, const Feed *feed) {
  const Storage *storage = feed->span.storage;
  MirroredSide side = context_active_side(lane->context);
  if (storage->context != lane->context) return false;
  if (course->lanes > 1 && feed->kind == FEED_COLUMNS && feed_writes(feed)) return false;
  if (side == MIRRORED_HOST) return true;
  if (storage->one_buffer)
    return course->lanes == 1 || !lane_shares_memory(lane->context) ||
           !executor_is_asynchronous(context_executor(lane->context, side));
  return storage_block(storage, side) || (!lane_shares_memory(lane->context) &&
                                          storage->bytes <= context_largest_buffer(lane->context));
}

static Choice consider(const Course *course, const Lane *lane, const Feed *feed) {
  Storage *storage = feed->span.storage;
  const size_t bytes = range_size(feed->span.range);
  const Place least = feed->kind == FEED_SHARED ? PLACE_WHOLE : PLACE_BLOCKS;
  lock_take(&storage->lock);
  const bool in_source = can_use_source(course, lane, feed);
  const bool is_there = storage_block(storage, MIRRORED_DEVICE) != NULL;
  const bool is_free = context_active_side(lane->context) == MIRRORED_HOST || storage->one_buffer ||
                       (is_there && storage_is_anchored(storage));
  lock_give(&storage->lock);

  if (in_source && is_free) return (Choice){PLACE_SOURCE, PLACE_SOURCE, true, 0};
  if (in_source && least == PLACE_WHOLE && bytes == storage->bytes)
    return (Choice){PLACE_SOURCE, PLACE_SOURCE, is_there, bytes};
  const bool stays = feed->stays || least == PLACE_WHOLE;
  if (in_source && (is_there || (stays && bytes >= storage->bytes / 2)))
    return (Choice){least, PLACE_SOURCE, is_there, storage->bytes};
  if (feed_writes(feed) || bytes > context_largest_buffer(lane->context))
    return (Choice){least, least, false, bytes};
  const bool has_replica = replicas_have(lane->replicas, feed->span);
  const bool is_whole = stays || has_replica || lane_shares_memory(lane->context);
  return (Choice){least, is_whole ? PLACE_WHOLE : least, has_replica, bytes};
}

/* ---- Counting bytes ---- */

static size_t window_bytes(const Course *course, const Place *places, Range rows) {
  size_t bytes = 0;
  for (size_t i = 0; i < course->pass->feed_count; i++)
    if (places[i] == PLACE_BLOCKS)
      bytes = add_capped(bytes, feed_bytes(&course->feeds[i], course->pass->rows, rows));
  return bytes;
}

static bool is_ragged(const Course *course, const Place *places) {
  for (size_t i = 0; i < course->pass->feed_count; i++)
    if (places[i] == PLACE_BLOCKS && course->feeds[i].kind == FEED_RAGGED &&
        !course->feeds[i].row_bytes)
      return true;
  return false;
}

static size_t widest_row(const Course *course, const Place *places) {
  size_t rows = is_ragged(course, places) ? course->pass->rows : 1;
  size_t widest = 0;
  for (size_t row = 0; row < rows; row++)
    widest = size_max(widest, window_bytes(course, places, (Range){row, row + 1}));
  return widest;
}

/* What stays for the whole pass. */
static size_t lasting_bytes(const Course *course, const Lane *lane, const Choice *choices,
                            const Place *places) {
  size_t bytes = lane->scratch_bytes;
  for (size_t i = 0; i < course->pass->feed_count; i++) {
    const Span span = course->feeds[i].span;
    if (places[i] == PLACE_WHOLE) bytes = add_capped(bytes, range_size(span.range));
    bool counts = places[i] == PLACE_SOURCE;
    for (size_t j = 0; j < i && counts; j++)
      counts = places[j] != PLACE_SOURCE || course->feeds[j].span.storage != span.storage;
    if (counts) bytes = add_capped(bytes, choices[i].best_bytes);
  }
  return bytes;
}

static size_t blocks_in_flight(const Course *course) {
  return size_min(BLOCKS_IN_FLIGHT, course->pass->rows);
}

static size_t least_passing_bytes(const Course *course, const Lane *lane, const Place *places) {
  return add_capped(multiply_capped(widest_row(course, places), blocks_in_flight(course)),
                    lane->scratch_row_bytes);
}

/* ---- Choosing ---- */

static bool leaves_room(const Course *course, const Lane *lane, const Choice *choices,
                        const Place *places, size_t room) {
  const size_t rows = course->pass->rows;
  const size_t all = add_capped(window_bytes(course, places, (Range){0, rows}),
                                multiply_capped(rows, lane->scratch_row_bytes));
  const size_t wanted =
      size_max(size_min(all, room / BLOCKS_SHARE), least_passing_bytes(course, lane, places));
  return add_capped(lasting_bytes(course, lane, choices, places), wanted) <= room;
}

/* With a storage on the device, every feed from it is used there. */
static void try_best(const Course *course, const Lane *lane, Choice *choices, size_t i, size_t room,
                     Placement *placement) {
  Placement tried = *placement;
  tried.places[i] = choices[i].best;
  for (size_t j = 0; j < course->pass->feed_count && choices[i].best == PLACE_SOURCE; j++) {
    const Feed *other = &course->feeds[j];
    if (!feed_is_used(other) || other->span.storage != course->feeds[i].span.storage ||
        (course->lanes > 1 && other->kind == FEED_COLUMNS && feed_writes(other)))
      continue;
    tried.places[j] = PLACE_SOURCE;
    choices[j].best_bytes = choices[i].best_bytes;
  }
  if (leaves_room(course, lane, choices, tried.places, room)) *placement = tried;
}

/* Two windows on the same bytes would not see each other's writes. */
static MirroredStatus check_overlaps(const Course *course, const Place *places) {
  for (size_t i = 0; i < course->pass->feed_count; i++) {
    for (size_t j = 0; j < i; j++) {
      const Feed *a = &course->feeds[i], *b = &course->feeds[j];
      if (places[i] == PLACE_NONE || places[j] == PLACE_NONE || !spans_overlap(a->span, b->span) ||
          (!feed_writes(a) && !feed_writes(b)) ||
          (places[i] == PLACE_SOURCE && places[j] == PLACE_SOURCE))
        continue;
      return feed_status(a, FAIL(MIRRORED_ERROR_MEMORY,
                                 "its %zu bytes do not fit on the device, and it cannot go there "
                                 "in blocks, since two operands overlap in it",
                                 a->span.storage->bytes));
    }
  }
  return MIRRORED_OK;
}

static size_t usual_rows(const Course *course, const Lane *lane, size_t row_bytes) {
  const Pass *pass = course->pass;
  const bool copies_on_cpu =
      context_device(lane->context)->properties.is_cpu && !lane_shares_memory(lane->context);
  const size_t bytes = copies_on_cpu ? CPU_BLOCK_BYTES : USUAL_BLOCK_BYTES;
  size_t blocks = course->lanes > 1 ? LANE_BLOCKS * course->lanes : 1;
  if (pass->progress) blocks = size_max(blocks, REPORTED_BLOCKS);
  size_t rows = divide_up(pass->rows, blocks);
  return row_bytes ? size_min(rows, size_max(bytes / row_bytes, 1)) : rows;
}

/* left is enough for one row at a time. */
static void size_blocks(const Course *course, const Lane *lane, size_t left, Placement *placement) {
  const size_t rows = course->pass->rows;
  const size_t flying = blocks_in_flight(course);
  const size_t scratch = lane->scratch_row_bytes;
  const size_t all = window_bytes(course, placement->places, (Range){0, rows});
  const size_t mean = divide_up(all, rows);
  const size_t widest = widest_row(course, placement->places);
  const bool ragged = is_ragged(course, placement->places);

  size_t most = left / size_max(add_capped(multiply_capped(mean, flying), scratch), 1);
  if (!ragged && all <= left) most = size_max(most, scratch ? (left - all) / scratch : rows);
  if (ragged && scratch) most = size_min(most, (left - widest * flying) / scratch);
  most = size_min(most, lane->most_rows ? lane->most_rows : usual_rows(course, lane, mean));
  if (mean) most = size_min(most, context_largest_buffer(lane->context) / mean);
  if (most < rows && most != lane->most_rows && most > 4 * (size_t)ROWS_STEP)
    most -= most % ROWS_STEP;
  placement->most_rows = most = size_max(size_min(most, rows), 1);
  placement->block_bytes = ragged ? (left - most * scratch) / flying : SIZE_MAX;
  placement->bytes = add_capped(
      placement->bytes, size_min(left, multiply_capped(most, add_capped(mean * flying, scratch))));
}

MirroredStatus placement_choose(const Course *course, const Lane *lane, size_t room,
                                Placement *placement) {
  const size_t count = course->pass->feed_count;
  Choice choices[PASS_MAX_FEEDS] = {0};
  *placement = (Placement){0};
  for (size_t i = 0; i < count; i++) {
    if (feed_is_used(&course->feeds[i])) choices[i] = consider(course, lane, &course->feeds[i]);
    placement->places[i] = choices[i].least;
  }
  /* What is on the device comes before what would have to go there. */
  for (int is_there = 1; is_there >= 0; is_there--)
    for (size_t i = 0; i < count; i++)
      if (choices[i].is_there == is_there && placement->places[i] == choices[i].least &&
          choices[i].best != choices[i].least)
        try_best(course, lane, choices, i, room, placement);
  TRY(check_overlaps(course, placement->places));

  placement->bytes = lasting_bytes(course, lane, choices, placement->places);
  size_t needed =
      add_capped(placement->bytes, least_passing_bytes(course, lane, placement->places));
  if (needed > room)
    return FAIL(MIRRORED_ERROR_MEMORY,
                "even one row at a time it needs %zu bytes on the device, but it can have %zu of "
                "the budget, memory=%zu",
                needed, room, lane->context->pools[side_index(MIRRORED_DEVICE)].limit);
  size_blocks(course, lane, room - placement->bytes, placement);
  return MIRRORED_OK;
}

size_t placement_steady_rows(size_t room, size_t row_bytes) {
  const size_t bytes = size_min(room / BLOCKS_SHARE / BLOCKS_IN_FLIGHT, USUAL_BLOCK_BYTES);
  const size_t rows = size_max(bytes / size_max(row_bytes, 1), 1);
  return rows > ROWS_STEP ? rows - rows % ROWS_STEP : rows;
}

Range placement_fit(const Course *course, const Placement *placement, Range rows) {
  size_t fits = 1;
  size_t most = size_min(range_size(rows), placement->most_rows);
  if (placement->block_bytes == SIZE_MAX) fits = most;
  while (fits < most) {
    size_t middle = fits + divide_up(most - fits, 2);
    if (window_bytes(course, placement->places, (Range){rows.begin, rows.begin + middle}) <=
        placement->block_bytes) {
      fits = middle;
    } else {
      most = middle - 1;
    }
  }
  return (Range){rows.begin, rows.begin + fits};
}
