/* A user's text with all that decides how it is rewritten. */
#ifndef LAUNCH_UNIT_H
#define LAUNCH_UNIT_H

#include "backend/backend.h"
#include "launch/outline.h"

/* An argument that every function knows by name. */
typedef struct {
  Token name;
  size_t argument;
  const char *type;
  size_t rank;
  const size_t *shape;
  bool is_in_buffer;
} Constant;

typedef struct {
  const Outline *outline;
  const bool *is_reached; /* for each declaration */
  const Dialect *dialect;
  size_t constant_count;
  Constant constants[LAUNCH_MAX_BUFFERS];
} Unit;

/* The one with that name, or NULL. */
static inline const Constant *unit_constant(const Unit *unit, const Token *name) {
  for (size_t i = 0; i < unit->constant_count; i++)
    if (tokens_match(&unit->constants[i].name, name)) return &unit->constants[i];
  return NULL;
}

static inline size_t unit_number(const Unit *unit, const Declaration *declaration) {
  return (size_t)(declaration - unit->outline->declarations);
}

#endif
