#include "table.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

Label label(const char *format, ...) {
  Label made;
  va_list values;
  va_start(values, format);
  vsnprintf(made.text, sizeof made.text, format, values);
  va_end(values);
  return made;
}

Label duration(double seconds) {
  static const char *const units[] = {"s", "ms", "us", "ns"};
  if (isnan(seconds)) return label("missing");
  size_t unit = 0;
  for (; seconds < 1 && unit + 1 < COUNT_OF(units); unit++) seconds *= 1000;
  return label("%.*f %s", seconds < 10 ? 2 : seconds < 100 ? 1 : 0, seconds, units[unit]);
}

static void print_row(const char *work, Label ours, Label peer, Label ratio, Label target,
                      const char *verdict) {
  printf("%s\t%s\t%s\t%s\t%s\t%s\n", work, ours.text, peer.text, ratio.text, target.text, verdict);
  fflush(stdout);
}

static void report_ratio(const char *work, const Side *ours, const Side *peer, bool of_speeds,
                         double target) {
  double ratio = of_speeds ? peer->seconds / ours->seconds : ours->seconds / peer->seconds;
  bool met = of_speeds ? ratio >= target : ratio <= target;
  Label ratio_text = label("%.2f x %s", ratio, of_speeds ? "speed" : "time");
  Label target_text = label("%s %g", of_speeds ? "at least" : "at most", target);
  const char *verdict = met ? "met" : "MISSED";
  if (target == NO_TARGET) {
    target_text = label("none");
    verdict = "";
  }
  if (isnan(ratio)) {
    ratio_text = label("-");
    verdict = "NOT MEASURED";
  }
  print_row(work, duration(ours->seconds),
            label("%s: %s", peer->name, duration(peer->seconds).text), ratio_text, target_text,
            verdict);
}

void report_speed(const char *work, const Side *ours, const Side *peer, double at_least) {
  report_ratio(work, ours, peer, true, at_least);
}

void report_time(const char *work, const Side *ours, const Side *peer, double at_most) {
  report_ratio(work, ours, peer, false, at_most);
}

void report_count(const char *work, uint64_t count, const char *source, uint64_t expected) {
  print_row(work, label("%" PRIu64, count),
            source ? label("%s: %" PRIu64, source, expected) : label("-"), label("-"),
            source ? label("equal") : label("%" PRIu64, expected),
            count == expected ? "met" : "MISSED");
}

void report_missing(const char *work, const char *what) {
  print_row(work, label("-"), label("%s: missing", what), label("-"), label("-"), "NOT MEASURED");
}
