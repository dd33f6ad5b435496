/* What a loop is, as far as its generated code and its plan can tell: its arguments and their maps,
 * but not the data that is bound to them. */
#ifndef PARLOOP_ARGUMENT_H
#define PARLOOP_ARGUMENT_H

#include "mesh/map.h"

/* Arguments and distinct maps together. The other buffers of a launch are for the plan. */
enum { LOOP_MAX_OPERANDS = DERIVED_MAX_MAPS };

typedef enum { ARGUMENT_DIRECT, ARGUMENT_INDIRECT, ARGUMENT_GLOBAL } ArgumentKind;

typedef struct {
  ArgumentKind kind;
  MirroredAccess access;
  MirroredType type;
  size_t rows; /* its map's arity, or 1 */
  size_t components;
  size_t map; /* if indirect: which of the signature's */
} Argument;

typedef struct {
  MirroredSet *set;
  size_t count, map_count;
  Argument arguments[LOOP_MAX_OPERANDS];
  MirroredMap *maps[LOOP_MAX_OPERANDS];
} Signature;

/* The values that the kernel sees. */
static inline size_t argument_width(const Argument *argument) {
  return argument->rows * argument->components;
}

static inline size_t argument_bytes(const Argument *argument) {
  return argument_width(argument) * type_info(argument->type)->size;
}

static inline bool argument_loads(const Argument *argument) {
  return argument->access == MIRRORED_READ || argument->access == MIRRORED_READ_WRITE;
}

static inline bool argument_stores(const Argument *argument) {
  return argument->access != MIRRORED_READ;
}

static inline bool argument_is_reduced_global(const Argument *argument) {
  return argument->kind == ARGUMENT_GLOBAL && argument_stores(argument);
}

#endif
