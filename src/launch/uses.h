/* What becomes of the address that the name of an array or a pointer gives. */
#ifndef LAUNCH_USES_H
#define LAUNCH_USES_H

#include "launch/outline.h"

typedef enum {
  USE_ENDS,     /* in a number, a size, a test, or a step of the pointer itself */
  USE_PASSED,   /* as argument `index` of the function `other` */
  USE_ASSIGNED, /* to the name `other` */
  USE_REPLACED, /* the pointer gets the value that starts at `other` */
  USE_COMPARED, /* with the value that starts at `other` */
  USE_ESCAPES,  /* in any other way, or in one that is not understood */
} UseKind;

typedef struct {
  UseKind kind;
  const Token *first; /* of the largest expression that has the address, casts included */
  const Token *other;
  size_t index;
} Use;

/* name is a token of the code, and rank the number of subscripts that it takes. */
Use use_find(const Outline *outline, const Token *name, size_t rank);

/* The first name of an expression, after any brackets, casts, & and *; or NULL. */
const Token *use_find_root(const Outline *outline, const Token *expression);

/* Whether a macro may take an address from such a name. */
bool use_may_be_in_macro(const Outline *outline, const Token *name, size_t rank);

#endif
