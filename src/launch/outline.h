/* What a user's C text declares, as far as that shows without preprocessing. What is missed is only
 * passed to the compiler as it was written. */
#ifndef LAUNCH_OUTLINE_H
#define LAUNCH_OUTLINE_H

#include "launch/names.h"

enum { MAX_RANK = 8 };

/* A parameter, or a variable inside a function. */
typedef struct {
  const Token *name;       /* NULL if it has none */
  const Token *begin;      /* of its specifiers, which it may share with others */
  const Token *declarator; /* where they end, or the token after its comma */
  const Token *value;      /* the start of its initialiser, or NULL */
  const Token *end;        /* the comma, semicolon or bracket after all that */
  const Token *scope_end;
  size_t rank;                    /* 0 if it is neither a pointer nor an array */
  const Token *extents[MAX_RANK]; /* each one's [, or NULL for a pointer */
  bool is_parameter, is_static;
  bool is_const;       /* its numbers are */
  bool is_pointer;     /* to numbers or arrays of them, as a parameter with extents also is */
  bool holds_pointers; /* it points at them, or is an array of them */
  bool is_function_pointer;
  bool is_obscure; /* a macro in its declaration may give it another shape */
  size_t hidden;   /* one more than the number of the last before it with its name, or 0 */
  /* Answers that pointers.c, tables.c and refusals.c keep: 1 is yes, -1 no, and 0 not yet known. */
  signed char verdict, stands_alone, varies;
} Variable;

typedef enum {
  DECLARES_FUNCTION, /* with its body */
  DECLARES_TABLE,    /* any object with an initialiser */
  DECLARES_TYPE,
  DECLARES_PROTOTYPE,
  DECLARES_OBJECT, /* with no initialiser */
  DECLARES_MACRO,
  DECLARES_UNKNOWN, /* an enum, say, or whatever a macro writes; its name matches no token */
} DeclarationKind;

typedef struct {
  DeclarationKind kind;
  const Token *name;
  const Token *begin, *end; /* its first and last tokens */
  const Token *body;        /* a function's {, or the start of a macro's replacement */
  bool declares_more;       /* it may, such as the constants of an enum */
  Variable *variables;      /* of a function or a prototype, with the parameters first */
  size_t variable_count, parameter_count;
  const Token *local_type; /* the first struct, union, enum or typedef in a function's body */
  size_t namesake;         /* one more than the number of the next with its name, or 0 */
} Declaration;

/* Those of the code come first, in the order of the text, and then the macros. Names that are
 * declared together have the same begin and end. */
typedef struct {
  Tokens tokens;
  Declaration *declarations;
  size_t count, code_count;
  bool is_balanced;     /* every bracket has its partner */
  Variable **variables; /* for each token of the code, the one that it names, or NULL */
  Names firsts;         /* one more than the number of the first declaration with each name */
  Names directive_words;
} Outline;

MirroredStatus outline_read(const char *text, Outline *outline);
void outline_free(Outline *outline);

/* The first of any kind with that name, and the next with the name of one; else NULL. */
static inline const Declaration *outline_named(const Outline *outline, const Token *name) {
  const size_t first = names_get(&outline->firsts, name);
  return first ? &outline->declarations[first - 1] : NULL;
}

static inline const Declaration *outline_namesake(const Outline *outline,
                                                  const Declaration *declaration) {
  return declaration->namesake ? &outline->declarations[declaration->namesake - 1] : NULL;
}

static inline bool outline_directives_have(const Outline *outline, const Token *word) {
  return names_get(&outline->directive_words, word);
}

/* The first of that kind with that name, or NULL. */
const Declaration *outline_find(const Outline *outline, DeclarationKind kind, const Token *name);

/* The number of subscripts that a table or a type takes, counting those of its typedefs. */
size_t outline_rank(const Outline *outline, const Declaration *declaration);

/* The variable that a token of the code names, or NULL. */
static inline Variable *outline_variable(const Outline *outline, const Token *token) {
  return outline->variables[token - outline->tokens.code];
}

/* Whether a token of the code is a name that no variable hides. */
static inline bool outline_is_free(const Outline *outline, const Token *token) {
  return token_is_name(token) && !outline_variable(outline, token);
}

/* Whether a macro's replacement has that word or sign. */
bool outline_macro_has(const Declaration *macro, const char *text);

/* The token itself, or the one after any __attribute__ and alignas that start there. */
const Token *skip_attributes(const Token *token);

size_t count_subscripts(const Token *token);
const Token *skip_subscripts(const Token *token);

#endif
