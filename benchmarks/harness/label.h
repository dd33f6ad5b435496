/* Short texts, passed by value. */
#ifndef HARNESS_LABEL_H
#define HARNESS_LABEL_H

typedef struct {
  char text[160];
} Label;

Label label(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Such as "12.3 ms". */
Label duration(double seconds);

#endif
