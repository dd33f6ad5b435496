/* What a user's C text declares at file scope, as far as that shows without preprocessing. What is
 * missed is only passed to the compiler as it was written. */
#ifndef LAUNCH_OUTLINE_H
#define LAUNCH_OUTLINE_H

#include "launch/tokens.h"

typedef enum {
  DECLARES_FUNCTION, /* with its body */
  DECLARES_TABLE,    /* any object with an initialiser */
  DECLARES_TYPE,
} DeclarationKind;

typedef struct {
  DeclarationKind kind;
  const Token *name;
  const Token *begin, *end; /* its first token, and the } or ; that ends it */
  const Token *body;        /* a function's { */
} Declaration;

/* In the order of the text. Tables declared together have the same begin and end. */
typedef struct {
  Tokens tokens;
  Declaration *declarations;
  size_t count;
} Outline;

MirroredStatus outline_read(const char *text, Outline *outline);
void outline_free(Outline *outline);

/* The first with that name, or NULL. */
const Declaration *outline_find(const Outline *outline, DeclarationKind kind, const Token *name);

/* The number of subscripts that a table or a type takes, counting those of its typedefs. */
size_t outline_rank(const Outline *outline, const Declaration *declaration);

/* Whether an address may be taken from an array of that rank: whether its name occurs, among the
 * tokens from `from` up to `end` or in a directive, other than to get one number. */
bool outline_may_escape(const Outline *outline, const Token *name, size_t rank, const Token *from,
                        const Token *end);

enum { MAX_RANK = 8 };

typedef struct {
  const Token *begin, *name;
  bool is_const;
  size_t rank;                    /* 0 if it is neither a pointer nor an array */
  const Token *extents[MAX_RANK]; /* each one's [, or NULL for a pointer */
} Parameter;

/* False if the function has no such parameter. */
bool outline_parameter(const Outline *outline, const Declaration *function, size_t index,
                       Parameter *parameter);

#endif
