/* What scripts/bench was asked for. It comes in the environment, so other processes see it too:
 *
 *   MIRRORED_BENCH_WORK    only work whose name holds this text
 *   MIRRORED_BENCH_DEVICE  only resources that start with this text
 *   MIRRORED_BENCH_SMALL   unless empty: small sizes and few rounds, to check the results only */
#ifndef HARNESS_CHOICE_H
#define HARNESS_CHOICE_H

#include <mirrored/context.h>

MIRRORED_BEGIN_DECLS

extern bool is_small_run;

/* The size to use in place of the usual one. */
static inline size_t scaled(size_t usual) {
  return is_small_run ? usual / 64 : usual;
}

/* NULL stands for any work, or for either of "host" and "opencl". */
bool is_wanted(const char *work, const char *resource);

/* NULL if that is not wanted, or there is no such device. */
MirroredContext *open_context_for(const char *work, const char *resource);

MIRRORED_END_DECLS

#endif
