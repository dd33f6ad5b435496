#include "rows.h"

#include <stdio.h>

#include "choice.h"

static void begin(const char *record) {
  printf("{\"record\": \"%s\"", record);
}

static void end(void) {
  puts("}");
  fflush(stdout);
}

static void put_text(const char *key, const char *text) {
  if (!text) return;
  printf(", \"%s\": \"", key);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++)
    printf(*c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
  putchar('"');
}

/* Leaves out a zero. */
static void put_number(const char *key, double number) {
  if (number != 0) printf(", \"%s\": %.17g", key, number);
}

static void put_list(const char *key, const double *numbers, int count) {
  printf(", \"%s\": [", key);
  for (int i = 0; i < count; i++) printf("%s%.17g", i ? ", " : "", numbers[i]);
  putchar(']');
}

static void put_row(Work work, const char *kind, const Side *ours, const Side *peer,
                    double target) {
  if (!is_wanted(work.name, work.device)) return;
  begin("row");
  put_text("work", work.name);
  put_text("detail", work.detail);
  put_text("device", work.device);
  put_text("kind", kind);
  put_list("ours", ours->by_round, ours->rounds);
  put_text("peer_name", peer->name);
  put_list("peer", peer->by_round, peer->rounds);
  put_number("target", target);
  put_number("bytes", work.bytes);
  put_number("flops", work.flops);
  if (work.flops != 0) put_text("precision", work.is_float32 ? "float32" : "float64");
  printf(", \"small\": %s", is_small_run ? "true" : "false");
  end();
}

void report_speed(Work work, const Side *ours, const Side *peer, double at_least) {
  put_row(work, "speed", ours, peer, at_least);
}

void report_time(Work work, const Side *ours, const Side *peer, double at_most) {
  put_row(work, "time", ours, peer, at_most);
}

static void put_amounts(Work work, const char *kind, uint64_t ours, const char *other, uint64_t its,
                        double target) {
  work.bytes = work.flops = 0;
  put_row(work, kind, &(Side){.rounds = 1, .by_round = {(double)ours}},
          &(Side){.name = other, .rounds = 1, .by_round = {(double)its}}, target);
}

void report_size(Work work, uint64_t bytes, const char *other, uint64_t its_bytes, double at_most) {
  put_amounts(work, "size", bytes, other, its_bytes, at_most);
}

void report_count(Work work, uint64_t count, const char *source, uint64_t expected) {
  put_amounts(work, "count", count, source, expected, NO_TARGET);
}

void report_missing(Work work, const char *what) {
  put_row(work, "speed", &(Side){0}, &(Side){.name = what}, NO_TARGET);
}

void report_version(const char *name, const char *version) {
  begin("version");
  put_text("name", name);
  put_text("version", version);
  end();
}

void report_peak(const char *name, double per_second) {
  begin("peak");
  put_text("name", name);
  put_number("per_second", per_second);
  end();
}

void report_hop(double seconds) {
  begin("hop");
  put_number("seconds", seconds);
  end();
}
