/* Copies a user's text, token by token, with its comments, its directives and its line numbers. */
#ifndef LAUNCH_WRITER_H
#define LAUNCH_WRITER_H

#include "base/text.h"
#include "launch/unit.h"

typedef struct {
  const Unit *unit;
  const bool *takers; /* of the constants */
  Text *text;
  const char *written;    /* the source is done up to here */
  const Token *directive; /* the next one to write */
  bool has_added_lines;
  /* The latest question to directive_find_dependent, and its answer. */
  const Token *searched, *dependent;
} Writer;

/* Writes all that comes before a token of the code, and passes the token, which the caller spells.
 */
void writer_reach(Writer *writer, const Token *token);

/* Passes the code up to and including `last`. Only ends of line are written, and the directives
 * that outlast it. */
void writer_drop(Writer *writer, const Token *last);

/* Goes on from just before a token of the code, which may have been written already. */
void writer_jump(Writer *writer, const Token *token);

/* Makes the compiler stop with this message, at the line of a token, unless an #if leaves it out.
 */
void writer_refuse(Writer *writer, const Token *token, const char *format, ...) PRINTF_LIKE(3);

/* Spells a token, and adds the constants if it opens the list of a function that takes them. */
void writer_spell(Writer *writer, const Token *token, bool is_call, bool is_head);

#endif
