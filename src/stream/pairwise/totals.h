/* Adds up what several devices have summed. */
#ifndef STREAM_PAIRWISE_TOTALS_H
#define STREAM_PAIRWISE_TOTALS_H

#include "stream/pairwise/operands.h"

/* Overwrites out, on the host, with the sum of the terms. They have its rows and columns, in either
 * order and any context, or are none. It rounds once, so that wide and compensated sums stay so. */
MirroredStatus totals_add(const Sheet *terms, size_t count, const Sheet *out);

#endif
