/* Where there are address spaces, a function is written once for each choice of them that its
 * callers make. Elsewhere it has one variant, in which everything counts as private. */
#ifndef LAUNCH_VARIANTS_H
#define LAUNCH_VARIANTS_H

#include "base/text.h"
#include "launch/unit.h"

/* Each is its letter in a variant's name. */
enum { SPACE_PRIVATE = 'p', SPACE_GLOBAL = 'g', SPACE_CONSTANT = 'c' };

typedef struct {
  const Declaration *function;
  /* A letter for each parameter, up to the last that is not private. */
  char spaces[LAUNCH_MAX_BUFFERS + 1];
} Variant;

typedef struct {
  Variant *list;
  size_t count;
} Variants;

/* All that a kernel needs, whose function may be NULL. False if memory ran out. The caller frees
 * the list in any case. */
bool variants_find(const Unit *unit, const Variant *kernel, Variants *variants);

void variant_set_space(Variant *variant, size_t parameter, char space);
char variant_parameter_space(const Variant *variant, size_t parameter);

/* The space that a name in the variant's code points into. */
char variant_space(const Unit *unit, const Variant *variant, const Token *name);

/* The variant that such a name means; its function is NULL if it means none. */
Variant variant_called(const Unit *unit, const Variant *caller, const Token *name);

/* What follows the function's name. */
void variant_write_suffix(const Variant *variant, Text *text);

#endif
