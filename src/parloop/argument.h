/* What a loop is, as far as its generated code and its plan can tell: its arguments and their maps,
 * but not the data that is bound to them. */
#ifndef PARLOOP_ARGUMENT_H
#define PARLOOP_ARGUMENT_H

#include "mesh/reach.h"

/* Arguments and distinct maps together. The other buffers of a launch are for the plan. */
enum { LOOP_MAX_OPERANDS = DERIVED_MAX_MAPS };

typedef enum {
  ARGUMENT_DIRECT,
  ARGUMENT_INDIRECT,
  ARGUMENT_GLOBAL,
  ARGUMENT_ELEMENT, /* these three have no data, and are READ */
  ARGUMENT_LAYER,
  ARGUMENT_UNUSED,
} ArgumentKind;

/* A Global that the kernel knows by name, and has no parameter for. */
typedef struct {
  char *name;
  int ndim;
  size_t shape[];
} Constant;

typedef struct {
  ArgumentKind kind;
  MirroredAccess access;
  MirroredType type;
  size_t rows; /* that its map gives, or 1 */
  size_t components;
  size_t stride, first; /* of a Dat: all its components, and the first that the kernel sees */
  size_t map;           /* if indirect: which of the signature's */
  size_t columns;       /* of an element matrix, whose map has a row for each entry; else 0 */
  bool joins_previous;  /* in one parameter */
  bool is_located;      /* a Global whose places are the next argument */
  bool is_place;
  Constant *constant; /* it owns this, which may be NULL */
} Argument;

typedef struct {
  MirroredSet *set;
  MirroredRegion region;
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

static inline bool argument_is_dat(const Argument *argument) {
  return argument->kind <= ARGUMENT_INDIRECT;
}

static inline bool argument_has_data(const Argument *argument) {
  return argument->kind <= ARGUMENT_GLOBAL;
}

static inline bool argument_has_whole_rows(const Argument *argument) {
  return argument->components == argument->stride;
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

/* Whether its map may name no row. */
static inline bool argument_skips(const Signature *signature, const Argument *argument) {
  return argument->kind == ARGUMENT_INDIRECT && signature->maps[argument->map]->allows_negative;
}

#endif
