#include "launch/estimate.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "launch/evaluate.h"
#include "launch/names.h"
#include "launch/preview.h"

enum { MAX_NESTING = 1000 }; /* of blocks and calls */

typedef enum {
  NAMES_TYPE,
  NAMES_TAG,
  NAMES_CONSTANT,
  NAMES_FUNCTION,
  NAMES_VARIABLE,
  NAME_KINDS
} NameKind;

typedef struct {
  NameKind kind;
  const Token *token;
  size_t number;     /* its bytes, those of a variable's element, or a constant's value */
  const Token *body; /* a function's {, until it has been read */
} Name;

typedef struct {
  Meanings meanings;
  Name *names; /* with room for every word; there are no scopes, and the last counts */
  size_t count, room;
  Names latest[NAME_KINDS]; /* one more than the number of each word's last name */
  const Token *code;
  size_t *extents; /* for each token that is the [ of a variable that has been read */
  size_t depth;    /* of functions and structs round what is being read */
  size_t nesting, deepest;
  const Token *unsized;
} Reader;

/* What comes before the first name of a declaration. */
typedef struct {
  size_t bytes; /* 0 if there is no type */
  bool is_typedef, is_const, is_elsewhere;
} Specifiers;

static size_t read_block(Reader *reader, const Token *token, const Token *end);
static size_t read_body(Reader *reader, const Token *brace);

static Name *find(const Reader *reader, NameKind kind, const Token *word) {
  const size_t latest = names_get(&reader->latest[kind], word);
  return latest ? &reader->names[latest - 1] : NULL;
}

static void add(Reader *reader, Name name) {
  if (name.token->kind != TOKEN_WORD || reader->count == reader->room) return;
  reader->names[reader->count++] = name;
  names_set(&reader->latest[name.kind], name.token, reader->count);
}

/* Whether there is room to go one deeper. In any case, the caller lowers the nesting again. */
static bool descend(Reader *reader) {
  reader->deepest = size_max(reader->deepest, ++reader->nesting);
  return reader->nesting <= MAX_NESTING;
}

/* ---- Types ---- */

static size_t basic_bytes(const Token *word) {
  static const char *const by_size[] = {
      " char uchar bool _Bool int8_t uint8_t ", " short ushort half int16_t uint16_t ",
      " int uint unsigned signed float int32_t uint32_t ",
      " long ulong double int64_t uint64_t size_t ptrdiff_t intptr_t uintptr_t "};
  for (size_t i = 0; i < COUNT_OF(by_size); i++)
    if (token_is_among(word, by_size[i])) return (size_t)1 << i;
  return 0;
}

/* With vectors such as float4, of which one of 3 takes the room of 4. */
static size_t type_bytes(const Reader *reader, const Token *word) {
  const Name *type = find(reader, NAMES_TYPE, word);
  if (type) return type->number;
  Token stem = *word;
  while (stem.length && strchr("0123456789", stem.text[stem.length - 1])) stem.length--;
  size_t width = stem.length < word->length ? strtoul(stem.text + stem.length, NULL, 10) : 1;
  return multiply_capped(basic_bytes(&stem), width == 3 ? 4 : width);
}

static void read_enumerators(Reader *reader, const Token *brace) {
  Value value = {true, 0};
  for (const Token *token = brace + 1; token < brace->last; token++) {
    const Token *name = token++;
    if (token_is(token, "=")) {
      token++;
      value = evaluate(&reader->meanings, &token);
    }
    if (value.is_known) add(reader, (Name){NAMES_CONSTANT, name, (size_t)value.number, NULL});
    value.number = (int64_t)((uint64_t)value.number + 1);
  }
}

/* From the word struct, union or enum on; leaves *at on the last token. A union counts as a struct.
 */
static size_t read_tagged(Reader *reader, const Token **at) {
  bool is_enum = token_is(*at, "enum");
  const Token *tag = *at + 1;
  *at += tag->kind == TOKEN_WORD;
  const Token *brace = *at + 1;
  if (!token_is(brace, "{")) {
    const Name *type = find(reader, NAMES_TAG, tag);
    return type ? type->number : 1;
  }
  *at = brace->last;
  if (is_enum) read_enumerators(reader, brace);
  size_t bytes = is_enum ? sizeof(int) : size_max(read_body(reader, brace), 1);
  add(reader, (Name){NAMES_TAG, tag, bytes, NULL});
  return bytes;
}

static bool is_attribute(const Token *token) {
  return token_is_among(token, " __attribute__ alignas _Alignas _Pragma ") &&
         token_is(token + 1, "(");
}

/* In C, `local` and `half` are free to be names. */
static bool is_declared_name(const Token *token) {
  return token[1].kind == TOKEN_OTHER && strchr("[=,;", *token[1].text);
}

static Specifiers read_specifiers(Reader *reader, const Token **at) {
  Specifiers found = {0};
  size_t parts = 1;
  for (; (*at)->kind == TOKEN_WORD && !is_declared_name(*at); ++*at) {
    const Token *word = *at;
    size_t bytes = type_bytes(reader, word);
    if (is_attribute(word)) *at = word[1].last;
    if (token_is_among(word, " struct union enum ")) bytes = read_tagged(reader, at);
    if (!found.bytes || !token_is_among(word, " int signed unsigned "))
      found.bytes = bytes ? bytes : found.bytes;
    if (token_is_among(word, " complex _Complex ")) parts = 2;
    found.is_typedef |= token_is(word, "typedef");
    found.is_const |= token_is(word, "const");
    found.is_elsewhere |= token_is_among(word, " static extern local __local constant __constant ");
    if (word == *at && !bytes && token_is(word + 1, "(")) break;
  }
  found.bytes = multiply_capped(found.bytes, parts);
  return found;
}

static Value value_of(const Meanings *meanings, const Token *word) {
  const Name *constant = find((const Reader *)meanings, NAMES_CONSTANT, word);
  return (Value){constant != NULL, constant ? (int64_t)constant->number : 0};
}

static size_t size_of(const Meanings *meanings, const Token *bracket) {
  for (const Token *token = bracket + 1; token < bracket->last; token++)
    if (token->kind != TOKEN_WORD) return 0;
  const Token *token = bracket + 1;
  return read_specifiers((Reader *)meanings, &token).bytes;
}

/* ---- Declarations ---- */

/* That of `[]` comes from the initialiser. 0 if it is not known. */
static size_t read_extent(const Reader *reader, const Token *bracket) {
  const Token *token = bracket + 1;
  if (token == bracket->last) {
    token = token_skip_to(bracket, "=,;");
    return token_is(token + 1, "{") ? size_max(token_count_items(token + 1), 1) : 1;
  }
  Value value = evaluate(&reader->meanings, &token);
  if (!value.is_known || token != bracket->last) return 0;
  return value.number > 0 ? (size_t)value.number : 1;
}

/* Of a variable with any subscripts or stars, in brackets or not. Leaves *at after it. */
static size_t size_of_value(const Meanings *meanings, const Token **at) {
  const Reader *reader = (const Reader *)meanings;
  const Token *start = *at, *token = start + token_is(start, "(");
  size_t subscripts = 0;
  for (; token_is(token, "*"); token++) subscripts++;
  const Name *variable = find(reader, NAMES_VARIABLE, token);
  if (!variable) return 0;
  for (token++; token_is(token, "["); token = token->last + 1) subscripts++;
  if (token_is(start, "(") && token++ != start->last) return 0;
  *at = token;
  size_t bytes = variable->number, axis = 0;
  for (token = variable->token + 1; token_is(token, "["); token = token->last + 1)
    if (axis++ >= subscripts) bytes = multiply_capped(bytes, reader->extents[token - reader->code]);
  return subscripts <= axis ? bytes : 0;
}

/* Leaves *at after the name and its extents, and returns the bytes that it takes of the stack. */
static size_t read_declarator(Reader *reader, Specifiers specifiers, const Token **at) {
  size_t bytes = specifiers.bytes;
  const Token *token = *at;
  for (; token_is(token, "*") || token_is_among(token, " const restrict __restrict__ "); token++)
    bytes = sizeof(void *);
  const Token *name = token;
  if (name->kind != TOKEN_WORD || (token_is(name + 1, "(") && !is_attribute(name))) return 0;
  const size_t element_bytes = bytes;
  const bool counts = specifiers.is_typedef || (reader->depth && !specifiers.is_elsewhere);
  for (token++; token_is(token, "["); token = token->last + 1) {
    const size_t extent = reader->extents[token - reader->code] = read_extent(reader, token);
    if (!extent && counts && !reader->unsized) reader->unsized = name;
    bytes = multiply_capped(bytes, size_max(extent, 1));
  }
  if (!specifiers.is_typedef) add(reader, (Name){NAMES_VARIABLE, name, element_bytes, NULL});
  while (is_attribute(token)) token = token[1].last + 1;
  *at = token;
  if (specifiers.is_typedef) {
    const Name *other = find(reader, NAMES_TYPE, name); /* from another branch of an #if */
    add(reader, (Name){NAMES_TYPE, name, size_max(bytes, other ? other->number : 0), NULL});
  }
  bool is_constant = specifiers.is_const && token_is(name + 1, "=") && !token_is(name + 2, "{");
  if (is_constant) {
    token++;
    Value value = evaluate(&reader->meanings, &token);
    if (value.is_known) add(reader, (Name){NAMES_CONSTANT, name, (size_t)value.number, NULL});
  }
  return specifiers.is_typedef || specifiers.is_elsewhere || is_constant ? 0 : bytes;
}

/* Returns the token after the statement's semicolon or its first block, which it has read. */
static const Token *read_statement(Reader *reader, const Token *token, const Token *end,
                                   size_t *bytes) {
  Specifiers specifiers = read_specifiers(reader, &token);
  if (specifiers.bytes) *bytes = add_capped(*bytes, read_declarator(reader, specifiers, &token));
  for (bool is_value = false; token < end && !token_is(token, ";"); token = token->last + 1) {
    is_value |= token_is(token, "=");
    if (token_is(token, "{") && !is_value) {
      *bytes = add_capped(*bytes, read_block(reader, token + 1, token->last));
      return token->last + 1;
    }
    if (!specifiers.bytes || !token_is(token, ",")) continue;
    const Token *next = token + 1;
    *bytes = add_capped(*bytes, read_declarator(reader, specifiers, &next));
  }
  return token + 1;
}

static size_t read_block(Reader *reader, const Token *token, const Token *end) {
  size_t bytes = 0;
  if (descend(reader))
    while (token < end) token = read_statement(reader, token, end, &bytes);
  reader->nesting--;
  return bytes;
}

static size_t read_body(Reader *reader, const Token *brace) {
  reader->depth++;
  size_t bytes = read_block(reader, brace + 1, brace->last);
  reader->depth--;
  return bytes;
}

/* ---- Functions ---- */

static size_t function_bytes(Reader *reader, const Token *name) {
  Name *function = find(reader, NAMES_FUNCTION, name);
  if (!function || !function->body) return function ? function->number : 0;
  const Token *body = function->body;
  function->body = NULL;
  size_t bytes = read_body(reader, body);
  if (descend(reader))
    for (const Token *token = body; token < body->last; token++)
      if (token_is(token + 1, "(")) bytes = add_capped(bytes, function_bytes(reader, token));
  reader->nesting--;
  return function->number = bytes;
}

/* Notes the functions, and reads all that is outside them. */
static void read_file(Reader *reader, const Token *token) {
  const Token *unread = token;
  for (; token->kind != TOKEN_END; token = token->last + 1) {
    if (token_is(token, ";")) {
      read_block(reader, unread, token);
      unread = token + 1;
    }
    if (token->kind != TOKEN_WORD || is_attribute(token) || !token_is(token + 1, "(")) continue;
    const Token *body = token[1].last + 1;
    while (is_attribute(body)) body = body[1].last + 1;
    if (!token_is(body, "{")) continue;
    add(reader, (Name){NAMES_FUNCTION, token, 0, body});
    token = body;
    unread = body->last + 1;
  }
}

static bool make_room(Reader *reader, const Tokens *tokens) {
  for (const Token *token = tokens->code; token->kind != TOKEN_END; token++)
    reader->room += token->kind == TOKEN_WORD ? 2 : 0;
  reader->names = calloc(reader->room + 1, sizeof(Name));
  reader->extents = calloc((size_t)(tokens->directives - tokens->code), sizeof(size_t));
  for (size_t kind = 0; kind < NAME_KINDS; kind++)
    if (!names_reset(&reader->latest[kind], reader->room / 2)) return false;
  return reader->names && reader->extents;
}

static MirroredStatus read_all(Reader *reader, const char *function, Estimate *estimate) {
  read_file(reader, reader->code);
  const Token name = token_word(function);
  estimate->bytes = function_bytes(reader, &name);
  if (reader->unsized)
    snprintf(estimate->unsized, sizeof estimate->unsized, "%.*s", (int)reader->unsized->length,
             reader->unsized->text);
  if (reader->deepest <= MAX_NESTING) return MIRRORED_OK;
  return FAIL_ARGUMENT("its blocks and calls nest more than %d deep, so the size of its local "
                       "variables cannot be checked",
                       MAX_NESTING);
}

static MirroredStatus estimate_preview(const char *preview, const char *function,
                                       Estimate *estimate) {
  Tokens tokens;
  TRY(tokens_split(preview, &tokens));
  Reader reader = {.meanings = {value_of, size_of, size_of_value}, .code = tokens.code};
  const MirroredStatus status = make_room(&reader, &tokens) ? read_all(&reader, function, estimate)
                                                            : FAIL_HOST_MEMORY("a kernel's names");
  for (size_t kind = 0; kind < NAME_KINDS; kind++) names_free(&reader.latest[kind]);
  free(reader.extents);
  free(reader.names);
  tokens_free(&tokens);
  return status;
}

/* Takes -DNAME, -DNAME=value and the same with a space after -D. */
static void write_defined_flags(const char *flags, Text *text) {
  for (; *flags; flags = strchr(flags, ' ') + 1) {
    if (strncmp(flags, "-D", 2) != 0) continue;
    const char *name = flags + 2 + (flags[2] == ' ');
    int length = (int)strcspn(name, "= ");
    const char *value = name[length] == '=' ? name + length + 1 : "1";
    text_printf(text, "#define %.*s %.*s\n", length, name, (int)strcspn(value, " "), value);
  }
}

MirroredStatus estimate_locals(const char *source, const char *flags, const char *function,
                               Estimate *estimate) {
  *estimate = (Estimate){0};
  Text whole = {0};
  Text preview = {0};
  write_defined_flags(flags, &whole);
  text_add(&whole, source);
  MirroredStatus status = text_status(&whole);
  if (status == MIRRORED_OK) status = preview_write(text_string(&whole), &preview);
  if (status == MIRRORED_OK) status = estimate_preview(text_string(&preview), function, estimate);
  text_free(&preview);
  text_free(&whole);
  return status;
}
