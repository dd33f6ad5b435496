#include "label.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "race.h"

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
