/* The tables of MIRRORED_LOG=summary. Titles come last in a row, so that any of them lines up. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/format.h"
#include "device/census.h"
#include "device/journal.h"

enum { TO_HOST, TO_DEVICE };

typedef struct {
  uint64_t weight;
  size_t place;
  const Account *account;
} Ranked;

static int heaviest_first(const void *a, const void *b) {
  const Ranked *first = a;
  const Ranked *second = b;
  if (first->weight != second->weight) return first->weight < second->weight ? 1 : -1;
  return first->place < second->place ? -1 : 1;
}

typedef struct {
  const char *heading, *columns;
  uint64_t (*weigh)(const Account *account);
  void (*write_row)(Text *text, const Account *account);
} Table;

static void write_table(Text *text, const Table *table, const Accounts *accounts) {
  text_printf(text, "\n%s%s\n", table->heading, accounts->count ? "" : ": none");
  Ranked *rows = accounts->count ? malloc(accounts->count * sizeof *rows) : NULL;
  if (!rows) return;
  size_t count = 0;
  for (const Account *account = accounts->first; account; account = account->next, count++)
    rows[count] = (Ranked){table->weigh(account), count, account};
  qsort(rows, count, sizeof *rows, heaviest_first);
  text_printf(text, "%s\n", table->columns);
  for (size_t i = 0; i < count; i++) {
    table->write_row(text, rows[i].account);
    text_printf(text, "  %s\n", rows[i].account->title);
  }
  free(rows);
}

/* ---- The tables ---- */

static uint64_t weigh_array(const Account *account) {
  const ArrayAccount *row = (const ArrayAccount *)account;
  return row->bytes[TO_DEVICE] + row->bytes[TO_HOST];
}

static void write_array(Text *text, const Account *account) {
  const ArrayAccount *row = (const ArrayAccount *)account;
  text_printf(text, "%11" PRIu64 " %10s %10" PRIu64 " %10s %10s %10s", row->copies[TO_DEVICE],
              format_bytes(row->bytes[TO_DEVICE]).text, row->copies[TO_HOST],
              format_bytes(row->bytes[TO_HOST]).text, format_time(row->time).text,
              format_rate(weigh_array(account), row->time).text);
}

static const Table copies = {
    "Copies", "  to device      bytes    to host      bytes       time  bandwidth  array",
    weigh_array, write_array};

static uint64_t weigh_work(const Account *account) {
  return (uint64_t)((const WorkAccount *)account)->time;
}

static void write_work(Text *text, const Account *account) {
  const WorkAccount *row = (const WorkAccount *)account;
  text_printf(text, "%11" PRIu64 " %10s %10s %10s %10s", row->runs, format_time(row->time).text,
              format_time(row->runs ? row->time / (Nanoseconds)row->runs : 0).text,
              format_bytes(row->bytes).text, format_rate(row->bytes, row->time).text);
}

static const Table work = {"Loops and operations",
                           "       runs       time       each      bytes  bandwidth  name",
                           weigh_work, write_work};

static uint64_t weigh_halo(const Account *account) {
  return ((const HaloAccount *)account)->sent;
}

static void write_halo(Text *text, const Account *account) {
  const HaloAccount *row = (const HaloAccount *)account;
  text_printf(text, "%11" PRIu64 " %10s %10s %10s %10s", row->exchanges,
              format_bytes(row->sent).text, format_bytes(row->received).text,
              format_time(row->in_flight).text, format_time(row->waited).text);
}

static const Table halos = {"Halos",
                            "  exchanges       sent   received  in flight     waited  array",
                            weigh_halo, write_halo};

/* ---- The rest ---- */

static void write_pool(Text *text, const MirroredContext *context) {
  static const MirroredCounter columns[2][4] = {
      {MIRRORED_DEVICE_ALLOCATIONS, MIRRORED_DEVICE_BYTES_PEAK, MIRRORED_DEVICE_BYTES_USED,
       MIRRORED_DEVICE_BYTES_POOLED},
      {MIRRORED_HOST_ALLOCATIONS, MIRRORED_HOST_BYTES_PEAK, MIRRORED_HOST_BYTES_USED,
       MIRRORED_HOST_BYTES_POOLED}};
  text_add(text, "\nPool\n  allocated       peak     in use     pooled  side\n");
  for (size_t row = 0; row < 2; row++) {
    text_printf(text, "%11" PRIu64, counter_get(&context->counters, columns[row][0]));
    for (size_t i = 1; i < 4; i++)
      text_printf(text, " %10s",
                  format_bytes(counter_get(&context->counters, columns[row][i])).text);
    text_add(text, row ? "  host\n" : "  device\n");
  }
}

static Nanoseconds time_compiling(const MirroredContext *context) {
  Executor *const *sides = context->executors;
  return sides[0]->programs.compiling + (sides[1] == sides[0] ? 0 : sides[1]->programs.compiling);
}

static void write_totals(Text *text, const Journal *journal) {
  const Counters *counters = &journal->context->counters;
  text_printf(text, "\nBuilds: %" PRIu64 " compiled in %s, beside those from the cache\n",
              counter_get(counters, MIRRORED_KERNEL_BUILDS),
              format_time(time_compiling(journal->context)).text);
  text_printf(text, "Plans: %" PRIu64 "\n", counter_get(counters, MIRRORED_PLAN_BUILDS));
  text_printf(text, "Evictions: %" PRIu64 "\n", counter_get(counters, MIRRORED_EVICTIONS));
  text_printf(text, "Waits for the device: %" PRIu64 " in %s\n", journal->waits,
              format_time(journal->waited).text);
  uint64_t missed = journal->timings.missed + journal->timings.count;
  if (missed)
    text_printf(text, "Kernels and copies whose times are not known: %" PRIu64 "\n", missed);
}

static void write_survivors(Text *text, const Journal *journal) {
  if (!journal->context->references) {
    text_add(text, "Never destroyed: nothing\n");
    return;
  }
  text_printf(text, "\nNever destroyed, or kept alive by what was not\n%11d  context\n", 1);
  census_write(text, journal);
}

void summary_write(Text *text, Journal *journal) {
  const MirroredContext *context = journal->context;
  text_printf(text, "\nMirrored %s on %s, ", mirrored_version(), journal->prefix);
  format_quoted(text, context_device(context)->properties.name);
  text_add(text, "\n");
  write_table(text, &copies, &journal->arrays);
  if (!journal->arrays.count && context->one_buffer)
    text_add(text, "  The sides share one buffer. MIRRORED_DEVICE=debug copies as a GPU would.\n");
  write_table(text, &work, &journal->work);
  write_table(text, &halos, &journal->halos);
  write_pool(text, context);
  write_totals(text, journal);
  write_survivors(text, journal);
  advice_write(text, journal);
}
