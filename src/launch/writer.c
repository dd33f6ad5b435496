#include "launch/writer.h"

#include <stdarg.h>
#include <stdio.h>

#include "launch/constants.h"
#include "launch/directives.h"
#include "launch/spelling.h"

static void copy_up_to(Writer *writer, const char *place) {
  text_append(writer->text, writer->written, (size_t)(place - writer->written));
  writer->written = place;
}

static void drop_up_to(Writer *writer, const char *place) {
  for (; writer->written < place; writer->written++)
    if (*writer->written == '\n') text_add(writer->text, "\n");
}

static const char *end_of(const Token *token) {
  return token->text + token->length;
}

static void resume_line(Writer *writer, const Token *token) {
  writer->has_added_lines = true;
  text_printf(writer->text, "\n#line %u\n", token->line);
}

/* The message has the line too, since Oclgrind's log ignores #line. */
void writer_refuse(Writer *writer, const Token *token, const char *format, ...) {
  char message[400];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  resume_line(writer, token);
  text_printf(writer->text, "#error \"line %u: %s\"", token->line, message);
  resume_line(writer, token);
}

void writer_spell(Writer *writer, const Token *token, bool is_call, bool is_head) {
  spell(token, writer->unit->dialect, writer->text);
  if (!(is_call || is_head) || !token_is(token, "(") ||
      !constants_are_taken_by(writer->unit, writer->takers, token - 1))
    return;
  bool is_empty =
      token_is(token + 1, ")") || token_is(token + 1 + token_is(token + 1, "void"), ")");
  text_printf(writer->text, "MIRRORED_CONSTANT_%s%s", is_head ? "PARAMETERS" : "ARGUMENTS",
              is_empty ? "" : ", ");
  if (is_empty && token_is(token + 1, "void")) drop_up_to(writer, end_of(token + 1));
}

/* ---- Directives ---- */

static const Token *find_dependent(Writer *writer, const Token *hash) {
  if (!writer->searched || hash < writer->searched ||
      (writer->dependent && writer->dependent < hash)) {
    writer->searched = hash;
    writer->dependent = directive_find_dependent(&writer->unit->outline->tokens, hash);
  }
  return writer->dependent;
}

/* No other file is ever read: it would differ between backends, and the program cache would not
 * notice a change in it. */
static void write_include(Writer *writer, const Token *hash, const Token *last) {
  const Token *header = directive_standard_header(hash);
  if (header && writer->unit->dialect->has_c_headers && !token_is(header, "assert")) return;
  const Token *name = header ? NULL : find_dependent(writer, hash);
  if (name)
    writer_refuse(writer, hash,
                  "a kernel cannot include this header, which may define the %.*s that is tested "
                  "later; paste in its text, or remove the line",
                  (int)name->length, name->text);
  drop_up_to(writer, end_of(last));
}

static void write_directive(Writer *writer) {
  const Token *hash = writer->directive;
  const Token *end = writer->directive = directive_next(hash);
  copy_up_to(writer, hash->text);
  if (token_is(hash + 1, "include")) {
    write_include(writer, hash, end - 1);
  } else if (token_is_among(hash + 1, " define undef if ifdef ifndef elif ")) {
    const Token *body = hash + 3;
    if (token_is(body, "(") && token_is_attached(body)) body = body->last + 1;
    for (const Token *token = hash; token < end; token++) {
      if (token->text < writer->written) continue;
      copy_up_to(writer, token->text);
      writer->written = end_of(token);
      if (token < body || token_find(token, hash, body) ||
          !constants_spell_measured(writer->unit, token, writer->text))
        writer_spell(writer, token, token > body, false);
    }
  }
  copy_up_to(writer, end_of(end - 1));
  /* In a group that it skips, the compiler counts the added lines and obeys no #line. */
  if (writer->has_added_lines && token_is_among(hash + 1, " elif else endif "))
    resume_line(writer, end - 1);
}

/* ---- Code ---- */

void writer_reach(Writer *writer, const Token *token) {
  while (writer->directive->text < token->text) write_directive(writer);
  copy_up_to(writer, token->text);
  writer->written = end_of(token);
}

void writer_drop(Writer *writer, const Token *last) {
  while (writer->directive->text < last->text) {
    drop_up_to(writer, writer->directive->text);
    if (token_is(writer->directive + 1, "pragma") &&
        !token_is_among(writer->directive + 2, " push_macro pop_macro ")) {
      writer->directive = directive_next(writer->directive); /* it is about the code */
    } else {
      write_directive(writer);
    }
  }
  drop_up_to(writer, end_of(last));
}

void writer_jump(Writer *writer, const Token *token) {
  resume_line(writer, token);
  writer->written = token->text;
  writer->directive = directive_after(&writer->unit->outline->tokens, token);
}
