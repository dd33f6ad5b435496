/* Text into tokens, and reading them. */
#include <ctype.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "parser.h"
#include "real.h"

void ptx_reject(Parser *parser, const char *format, ...) {
  char *text = parser->message->text;
  size_t room = sizeof parser->message->text;
  size_t used = (size_t)snprintf(text, room, "line %u: ", (unsigned)parser->token->line);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + used, room - used, format, arguments);
  va_end(arguments);
  longjmp(parser->escape, 1);
}

static bool continues_name(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static bool starts_line_directive(const char *at, const char *name) {
  size_t length = strlen(name);
  return strncmp(at, name, length) == 0 && !continues_name(at[length]);
}

/* Passes over spaces, comments and the debugging directives that end with their line. */
static const char *skip_blanks(const char *at, uint32_t *line) {
  for (;;) {
    if (isspace((unsigned char)*at)) {
      *line += *at++ == '\n';
    } else if ((at[0] == '/' && at[1] == '/') ||
               (at[0] == '.' &&
                (starts_line_directive(at, ".loc") || starts_line_directive(at, ".file")))) {
      while (*at && *at != '\n') at++;
    } else if (at[0] == '/' && at[1] == '*') {
      for (at += 2; *at && !(at[0] == '*' && at[1] == '/'); at++) *line += *at == '\n';
      if (*at) at += 2;
    } else {
      return at;
    }
  }
}

static const char *number_end(const char *start) {
  bool decimal = !isalpha((unsigned char)start[1]) || tolower((unsigned char)start[1]) == 'e';
  const char *at = start + 1;
  while (continues_name(*at) || *at == '.' ||
         (decimal && (*at == '+' || *at == '-') && tolower((unsigned char)at[-1]) == 'e'))
    at++;
  return at;
}

static const char *token_end(const char *at, TokenKind *kind) {
  if (!*at) {
    *kind = END;
    return at;
  }
  if (isdigit((unsigned char)*at)) {
    *kind = NUMBER;
    return number_end(at);
  }
  if (*at == '"') {
    *kind = STRING;
    at += 1 + strcspn(at + 1, "\"\n");
    return at + (*at == '"');
  }
  *kind = *at == '.' ? DIRECTIVE : *at == '%' || continues_name(*at) ? NAME : PUNCTUATION;
  for (at++; *kind != PUNCTUATION; at += 2) {
    while (continues_name(*at)) at++;
    if (at[0] != ':' || at[1] != ':') break;
  }
  return at;
}

void ptx_lex(Parser *parser, const char *text) {
  size_t count = 0, capacity = 0;
  Token token = {.line = 1};
  do {
    const char *start = skip_blanks(text, &token.line);
    text = token_end(start, &token.kind);
    size_t length = (size_t)(text - start);
    token.text = memcpy(ptx_allocate(&parser->scratch, length + 1), start, length);
    if (count == capacity) {
      capacity = 2 * capacity + 1024;
      parser->tokens = ptx_resize(parser->tokens, capacity * sizeof token);
    }
    parser->tokens[count++] = token;
  } while (token.kind != END);
  parser->token = parser->tokens;
}

bool ptx_at(const Parser *parser, const char *text) {
  return parser->token->text[0] == text[0] && strcmp(parser->token->text, text) == 0;
}

bool ptx_accept(Parser *parser, const char *text) {
  if (!ptx_at(parser, text)) return false;
  parser->token++;
  return true;
}

void ptx_expect(Parser *parser, const char *text) {
  if (!ptx_accept(parser, text))
    ptx_reject(parser, "expected \"%s\", not \"%s\"", text, parser->token->text);
}

const char *ptx_expect_name(Parser *parser) {
  if (parser->token->kind != NAME)
    ptx_reject(parser, "expected a name, not \"%s\"", parser->token->text);
  return parser->token++->text;
}

void ptx_skip_past(Parser *parser, const char *text) {
  while (parser->token->kind != END && !ptx_at(parser, text)) parser->token++;
  ptx_expect(parser, text);
}

/* Gives the width of a float, or 0 for an integer. */
static unsigned read_number(Parser *parser, uint64_t *bits) {
  const char *text = parser->token->text;
  if (parser->token->kind != NUMBER) ptx_reject(parser, "expected a number, not \"%s\"", text);
  int prefix = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
  unsigned width = prefix == 'f' ? 32 : prefix == 'd' ? 64 : 0;
  char *end;
  if (width || prefix == 'x' || prefix == 'b') {
    *bits = strtoull(text + 2, &end, prefix == 'b' ? 2 : 16);
  } else if (strpbrk(text, ".eE")) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL); /* the application may have another */
    *bits = from_double(strtod_l(text, &end, plain));
    freelocale(plain);
    width = 64;
  } else {
    *bits = strtoull(text, &end, 0);
  }
  if (*end && strcmp(end, "U") != 0) ptx_reject(parser, "\"%s\" is not a number", text);
  parser->token++;
  return width;
}

uint64_t ptx_literal(Parser *parser, Type type) {
  bool negative = ptx_accept(parser, "-");
  uint64_t bits;
  unsigned width = read_number(parser, &bits);
  if (negative) bits = width ? bits ^ UINT64_C(1) << (width - 1) : 0 - bits;
  if (type.class != FLOAT || width == type.bits) return bits;
  return from_real(type, width ? to_real((Type){FLOAT, (unsigned char)width}, bits)
                               : (double)(int64_t)bits);
}

uint64_t ptx_integer(Parser *parser) {
  return ptx_literal(parser, (Type){BITS, 64});
}

Type ptx_type(const char *directive) {
  static const struct {
    const char *name;
    Type type;
  } types[] = {
      {".pred", {PREDICATE, 1}}, {".b8", {BITS, 8}},       {".b16", {BITS, 16}},
      {".b32", {BITS, 32}},      {".b64", {BITS, 64}},     {".u8", {UNSIGNED, 8}},
      {".u16", {UNSIGNED, 16}},  {".u32", {UNSIGNED, 32}}, {".u64", {UNSIGNED, 64}},
      {".s8", {SIGNED, 8}},      {".s16", {SIGNED, 16}},   {".s32", {SIGNED, 32}},
      {".s64", {SIGNED, 64}},    {".f32", {FLOAT, 32}},    {".f64", {FLOAT, 64}},
  };
  for (size_t i = 0; directive[0] == '.' && i < COUNT(types); i++)
    if (directive[1] == types[i].name[1] && strcmp(directive, types[i].name) == 0)
      return types[i].type;
  return (Type){NO_TYPE, 0};
}
