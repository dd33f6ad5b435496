/* The end of the summary: copies that look avoidable, and how to avoid them. */
#include <inttypes.h>

#include "base/format.h"
#include "device/journal.h"

/* Fewer may be no more than setting up and finishing. */
enum { LEAST_REPEATS = 2 };

static const char *or_unknown(Majority majority) {
  return majority.text ? majority.text : "something";
}

static uint64_t repeats_of(const ArrayAccount *row, Motive motive) {
  return row->repeats[0][motive] + row->repeats[1][motive];
}

static void advise_on_bouncing(Text *text, const ArrayAccount *row) {
  if (row->repeats[0][MOTIVE_WRITE] < LEAST_REPEATS ||
      row->repeats[1][MOTIVE_WRITE] < LEAST_REPEATS)
    return;
  text_printf(text,
              "  %s bounces: %" PRIu64 " copies (%s) took bytes back where they had come from.\n"
              "    To the host for %s.\n"
              "    To the device for %s.\n"
              "    Do both on one side. Failing that, take a view of only the rows that are used,\n"
              "    and ask for READ or WRITE where READ_WRITE is more than is needed.\n",
              row->head.title, repeats_of(row, MOTIVE_WRITE),
              format_bytes(row->repeated_bytes[MOTIVE_WRITE]).text,
              or_unknown(row->askers[side_index(MIRRORED_HOST)]),
              or_unknown(row->askers[side_index(MIRRORED_DEVICE)]));
}

static void advise_on_eviction(Text *text, const ArrayAccount *row) {
  if (repeats_of(row, MOTIVE_EVICTION) < LEAST_REPEATS) return;
  text_printf(text,
              "  %s keeps being evicted: %" PRIu64 " copies (%s) were for want of device memory.\n"
              "    Raise memory=, destroy or drop what is idle, or use mirrored_array_pin.\n",
              row->head.title, repeats_of(row, MOTIVE_EVICTION),
              format_bytes(row->repeated_bytes[MOTIVE_EVICTION]).text);
}

static void advise_on_streaming(Text *text, const ArrayAccount *row) {
  if (repeats_of(row, MOTIVE_STREAMING) < LEAST_REPEATS) return;
  text_printf(text,
              "  %s is streamed: %" PRIu64 " copies (%s) were of blocks that do not stay.\n"
              "    Each pass pays that again. Raise memory=, or do more work in each pass.\n",
              row->head.title, repeats_of(row, MOTIVE_STREAMING),
              format_bytes(row->repeated_bytes[MOTIVE_STREAMING]).text);
}

static void advise_on_unread(Text *text, const ArrayAccount *row, MirroredSide side) {
  uint64_t bytes = row->unread_bytes[side_index(side)];
  if (!bytes) return;
  text_printf(text,
              "  %s was overwritten unread: %s went to the %s, and nothing there read them.\n"
              "    Overwritten by %s.\n"
              "    Prefetch after the last write, and not at all before a WRITE.\n",
              row->head.title, format_bytes(bytes).text, side_name(side),
              or_unknown(row->overwriters[side_index(side)]));
}

void advice_write(Text *text, const Journal *journal) {
  Text advice = {0};
  for (const Account *account = journal->arrays.first; account; account = account->next) {
    const ArrayAccount *row = (const ArrayAccount *)account;
    if (account_is_shared(account)) continue;
    advise_on_bouncing(&advice, row);
    advise_on_eviction(&advice, row);
    advise_on_streaming(&advice, row);
    advise_on_unread(&advice, row, MIRRORED_DEVICE);
    advise_on_unread(&advice, row, MIRRORED_HOST);
  }
  if (advice.length) text_printf(text, "\nAdvice\n%s", advice.data);
  text_free(&advice);
}
