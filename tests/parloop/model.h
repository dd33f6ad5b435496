/* Checks a loop of any signature against a serial one. Every result depends on the element and on
 * all that it reads, and is exact in every type, so no order of the elements excuses a difference.
 * The kernel's text depends only on the signature, so loops that share one share a program. */
#ifndef PARLOOP_MODEL_H
#define PARLOOP_MODEL_H

#include "mesh/objects.h"

typedef struct {
  MirroredMap *map;
  MirroredSet *to;
  size_t arity;
  const double *values;
} ModelMap;

ModelMap model_map(MirroredSet *from, MirroredSet *to, MirroredType type, size_t arity,
                   const double *values);

/* No element names a row twice. */
ModelMap model_random_map(MirroredSet *from, MirroredSet *to, MirroredType type, size_t arity,
                          uint64_t seed);

typedef struct {
  MirroredAccess access;
  MirroredType type;
  size_t components;
  const ModelMap *map;
  bool is_global;
} ModelArgument;

enum { MODEL_MAX_ARGUMENTS = 47 };

/* Makes the data, and runs the loop twice. The second run must copy, compile and plan nothing. */
void model_check(MirroredSet *set, size_t count, const ModelArgument *arguments);

#endif
