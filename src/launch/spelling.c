#include "launch/spelling.h"

#include "launch/variables.h"

/* OpenCL's `long long` has 128 bits, and the host's is not the type of int64_t. */
static bool is_second_long(const Token *token) {
  return sizeof(long) == sizeof(long long) && token_is(token, "long") &&
         token_is(token - 1, "long");
}

static bool is_long_double(const Token *number) {
  const char *marks = token_starts(number, "0x") || token_starts(number, "0X") ? "pP" : ".eE";
  if (!strchr("lL", number->text[number->length - 1])) return false;
  for (size_t i = 0; i < number->length; i++)
    if (strchr(marks, number->text[i])) return true;
  return false;
}

/* Where there is no long double, 0.5L is the nearest double. */
static void spell_number(const Token *token, const Dialect *dialect, Text *text) {
  size_t length = token->length - (dialect->lacks & LACKS_LONG_DOUBLE && is_long_double(token));
  for (size_t i = 0; i < length; i++) {
    char c = token->text[i];
    bool is_second_l = (c == 'L' || c == 'l') && i > 0 && token->text[i - 1] == c;
    if (!is_second_l || sizeof(long) != sizeof(long long)) text_append(text, &c, 1);
  }
}

/* ---- What C++ spells otherwise ---- */

static bool is_void_pointer(const Token *token) {
  return token_is(token, "void") && token_is(token + 1, "*");
}

static bool is_real_type(const Token *token) {
  return token_is_among(token, " float double ");
}

static bool is_complex_word(const Token *token) {
  return token_is_among(token, " complex _Complex ");
}

bool starts_compound_literal(const Token *token) {
  if (!token_is(token, "(") || token->last == token || !token_is(token->last + 1, "{"))
    return false;
  const Token *before = token - 1;
  if (before->kind == TOKEN_WORD && token_is(before - 1, "define"))
    return !token_is_attached(token);
  return token_is(before, "return") || (before->kind == TOKEN_OTHER && !token_is(before, ")"));
}

static bool is_part_of_void_pointer(const Token *token) {
  if (token_is(token, "const")) return is_void_pointer(token + 1);
  if (token_is(token, "*")) return is_void_pointer(token - 1);
  return token_is_among(token, " restrict __restrict __restrict__ ") && token_is(token - 1, "*") &&
         is_void_pointer(token - 2);
}

static bool qualifies_extent(const Token *token) {
  if (!token_is_among(token, qualifiers)) return false;
  while (token_is_among(token, qualifiers)) token--;
  return token_is(token, "[");
}

/* False if the token is spelt as in C. */
static bool spell_for_cpp(const Token *token, Text *text) {
  if (is_void_pointer(token)) {
    text_add(text, "mirrored_void_pointer ");
  } else if (is_real_type(token) && (is_complex_word(token + 1) || is_complex_word(token - 1))) {
    text_printf(text, "MIRRORED_COMPLEX_%.*s", (int)token->length, token->text);
  } else if (starts_compound_literal(token)) {
    text_add(text, " MIRRORED_LITERAL(");
  } else {
    return is_part_of_void_pointer(token) || qualifies_extent(token) ||
           (is_complex_word(token) && (is_real_type(token - 1) || is_real_type(token + 1)));
  }
  return true;
}

/* ---- Tokens ---- */

/* A bare `inline` would leave a function undefined wherever a call is not inlined. */
void spell(const Token *token, const Dialect *dialect, Text *text) {
  if (token_is_among(token, " inline register ") || is_second_long(token)) return;
  if (dialect->is_cpp && spell_for_cpp(token, text)) return;
  if (token->kind == TOKEN_NUMBER && strchr("lLuU", token->text[token->length - 1])) {
    spell_number(token, dialect, text);
    return;
  }
  text_append(text, token->text, token->length);
  if (token_is_among(token, dialect->reserved)) text_add(text, "__");
}

void spell_all(const Token *from, const Token *end, const Dialect *dialect, Text *text) {
  for (const Token *token = from; token < end; token++) {
    if (token > from && !token_is_attached(token)) text_add(text, " ");
    spell(token, dialect, text);
  }
}

void spell_name(const char *name, const Dialect *dialect, Text *text) {
  Token word = token_word(name);
  text_printf(text, "%s%s", name, token_is_among(&word, dialect->reserved) ? "__" : "");
}
