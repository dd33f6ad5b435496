/* Work on data that is eight times a device's budget, for any device with memory of its own. */
#ifndef STREAMING_STREAMING_H
#define STREAMING_STREAMING_H

#include "harness/harness.h"

enum { DATA_OVER_BUDGET = 8 };

typedef struct {
  const char *resource;
  size_t bytes; /* of the data, at least */
  Schedule schedule;
} Trial;

/* Such as "axpy, 256 MB through 32". */
Label streamed_name(const Trial *trial, const char *what);

/* A Gaussian product with so many centres, against the same with everything resident. */
void compare_streamed_product(const Trial *trial, size_t centres);

/* An axpy, against a peer that sends trial->bytes up and half as many down. */
void compare_streamed_axpy(const Trial *trial, Side raw_copies);

#endif
