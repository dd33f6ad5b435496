#include "launch/adapter.h"

/* Other files are refused: they would differ between backends, and the program cache would not
 * notice a change in one. */
static const char standard_headers[] =
    " complex float inttypes limits math stdalign stdbool stddef stdint stdlib string ";

typedef struct {
  const Outline *outline;
  const Dialect *dialect;
  const Token *const *in_buffers;
  bool marks_loops;
  Text *text;
  const char *written;     /* the source is done up to here */
  const Token *directive;  /* the next one to write */
  const Token *copies_end; /* the } of the function that has copies of tables, if any */
} Adapter;

/* OpenCL's `long long` has 128 bits, and the host's is not the type of int64_t. */
static bool is_second_long(const Token *token) {
  return sizeof(long) == sizeof(long long) && token_is(token, "long") &&
         token_is(token - 1, "long");
}

static void spell_number(const Token *token, Text *text) {
  for (size_t i = 0; i < token->length; i++) {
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

/* `(type){`, where the brackets belong to no function, macro or statement. */
static bool starts_compound_literal(const Token *token) {
  if (!token_is(token, "(") || token->last == token || !token_is(token->last + 1, "{"))
    return false;
  const Token *before = token - 1;
  if (before->kind == TOKEN_WORD && token_is(before - 1, "define"))
    return before->text + before->length != token->text;
  return token_is(before, "return") || (before->kind == TOKEN_OTHER && !token_is(before, ")"));
}

static bool is_part_of_void_pointer(const Token *token) {
  if (token_is(token, "const")) return is_void_pointer(token + 1);
  if (token_is(token, "*")) return is_void_pointer(token - 1);
  return token_is_among(token, " restrict __restrict __restrict__ ") && token_is(token - 1, "*") &&
         is_void_pointer(token - 2);
}

static bool qualifies_extent(const Token *token) {
  static const char qualifiers[] = " static const volatile restrict __restrict __restrict__ ";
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
void adapter_spell(const Token *token, const Dialect *dialect, Text *text) {
  if (token_is_among(token, " inline register ") || is_second_long(token)) return;
  if (dialect->is_cpp && spell_for_cpp(token, text)) return;
  if (token->kind == TOKEN_NUMBER && strchr("lLuU", token->text[token->length - 1])) {
    spell_number(token, text);
    return;
  }
  text_append(text, token->text, token->length);
  if (token_is_among(token, dialect->reserved)) text_add(text, "__");
}

static void copy_up_to(Adapter *adapter, const char *place) {
  text_append(adapter->text, adapter->written, (size_t)(place - adapter->written));
  adapter->written = place;
}

static void pass(Adapter *adapter, const Token *token) {
  adapter->written = token->text + token->length;
}

/* ---- Directives ---- */

static const Token *directive_end(const Token *hash) {
  for (hash++; hash->kind != TOKEN_END && hash->kind != TOKEN_DIRECTIVE; hash++) continue;
  return hash;
}

/* The name of the standard header that a directive includes, or NULL. */
static const Token *standard_header(const Token *hash) {
  bool is_standard = directive_end(hash) - hash == 7 && token_is(hash + 1, "include") &&
                     token_is(hash + 2, "<") && token_is_among(hash + 3, standard_headers) &&
                     token_is(hash + 4, ".") && token_is(hash + 5, "h");
  return is_standard ? hash + 3 : NULL;
}

/* A refusal is an #error, so that one inside #if 0 is none. */
static void replace_include(Adapter *adapter, const Token *hash, const Token *end) {
  if (!standard_header(hash))
    text_printf(adapter->text, "#error \"a kernel can include only these <.h> headers:%s\"",
                standard_headers);
  pass(adapter, end - 1);
  for (const char *at = hash->text; at < adapter->written; at++)
    if (*at == '\n') text_add(adapter->text, "\n");
}

static void write_directive(Adapter *adapter) {
  const Token *hash = adapter->directive;
  const Token *end = directive_end(hash);
  adapter->directive = end;
  copy_up_to(adapter, hash->text);
  if (token_is(hash + 1, "include") &&
      !(standard_header(hash) && adapter->dialect->has_c_headers)) {
    replace_include(adapter, hash, end);
  } else if (token_is_among(hash + 1, " define undef if ifdef ifndef elif ")) {
    for (const Token *token = hash; token < end; token++) {
      copy_up_to(adapter, token->text);
      adapter_spell(token, adapter->dialect, adapter->text);
      pass(adapter, token);
    }
  }
}

bool adapter_uses_complex(const Outline *outline) {
  const Token *lists[] = {outline->tokens.code, outline->tokens.directives};
  for (size_t i = 0; i < 2; i++) {
    for (const Token *token = lists[i]; token->kind != TOKEN_END; token++) {
      const Token *header = token->kind == TOKEN_DIRECTIVE ? standard_header(token) : NULL;
      if (token_is(token, "_Complex") || (header && token_is(header, "complex"))) return true;
    }
  }
  return false;
}

/* ---- Tables, where there are address spaces ----
 *
 * A table at file scope is a MIRRORED_CONSTANT, at which no plain pointer can point. So a function
 * that may take its address starts with a private copy of the declaration. The copy is a macro that
 * is empty until the compiler has passed the table, since an #if may leave the table out. */

static bool has_directive(const Outline *outline, const Declaration *table) {
  for (const Token *token = outline->tokens.directives; token->kind != TOKEN_END; token++)
    if (token->text > table->begin->text && token->text < table->end->text) return true;
  return false;
}

/* Such a function gets no private tables, so that it fails to compile rather than leave a pointer
 * dangling. */
static bool returns_pointer(const Declaration *function) {
  for (const Token *token = function->begin; token < function->name; token++)
    if (token_is(token, "*")) return true;
  return false;
}

static bool needs_copy(const Outline *outline, const Declaration *table,
                       const Declaration *function) {
  return table->kind == DECLARES_TABLE && function->kind == DECLARES_FUNCTION &&
         !returns_pointer(function) && !token_find(table->name, function->name, function->body) &&
         outline_may_escape(outline, table->name, outline_rank(outline, table), function->body,
                            function->end) &&
         !has_directive(outline, table);
}

/* Tables that are declared together have one copy. */
static size_t copy_number(const Outline *outline, const Declaration *table) {
  return (size_t)(table->begin - outline->tokens.code);
}

static void define_copy(Adapter *adapter, const Declaration *table) {
  size_t number = copy_number(adapter->outline, table);
  text_printf(adapter->text, "#define MIRRORED_COPY%zu", number);
  for (const Token *token = table->begin; token <= table->end; token++) {
    if (token == table->begin || token[-1].text + token[-1].length != token->text)
      text_add(adapter->text, " ");
    if (!token_is(token, "static")) adapter_spell(token, adapter->dialect, adapter->text);
    bool is_tag = token->kind == TOKEN_WORD && token_is_among(token - 1, " struct union enum ");
    if (is_tag && token_is(token + 1, "{")) token = token[1].last; /* or it would be a new type */
  }
  text_printf(adapter->text,
              "\n#pragma push_macro(\"MIRRORED_COPY%zu\")\n#undef MIRRORED_COPY%zu\n"
              "#define MIRRORED_COPY%zu\n",
              number, number, number);
}

static bool is_ever_copied(const Outline *outline, const Declaration *first) {
  const Declaration *end = outline->declarations + outline->count;
  for (const Declaration *table = first; table < end && table->begin == first->begin; table++)
    for (const Declaration *function = table + 1; function < end; function++)
      if (needs_copy(outline, table, function)) return true;
  return false;
}

static void define_copies(Adapter *adapter) {
  const Declaration *all = adapter->outline->declarations;
  for (size_t i = 0; i < adapter->outline->count; i++)
    if ((i == 0 || all[i].begin != all[i - 1].begin) && is_ever_copied(adapter->outline, &all[i]))
      define_copy(adapter, &all[i]);
  text_add(adapter->text, "#line 1\n");
}

static void copy_tables(Adapter *adapter, const Declaration *function) {
  const Token *copied = NULL;
  for (const Declaration *table = adapter->outline->declarations; table < function; table++) {
    if (table->begin == copied || !needs_copy(adapter->outline, table, function)) continue;
    copied = table->begin;
    text_printf(adapter->text, " MIRRORED_COPY%zu", copy_number(adapter->outline, table));
  }
  if (!copied) return;
  text_add(adapter->text, " {"); /* the function's own names may hide the copies */
  adapter->copies_end = function->end;
}

/* In a function, such a `static` becomes `const`: a private table, which no kernel can change. */
static bool starts_static_table(const Token *token) {
  if (!token_is(token, "static")) return false;
  for (; token->kind != TOKEN_END && !token_is(token, ";"); token = token->last + 1)
    if (token_is(token, "=")) return true;
  return false;
}

/* ---- Loops ---- */

/* The BOUND of `for (... i = ...; i < BOUND; ...)`, if it means the same before the loop as in it.
 * It runs up to the next semicolon. */
static const Token *find_bound(const Token *loop) {
  if (!token_is(loop, "for") || !token_is(loop + 1, "(")) return NULL;
  const Token *close = loop[1].last;
  const Token *token = loop + 2;
  for (; token < close && !token_is(token, ";"); token++)
    if (token_is(token, ",")) return NULL;
  const Token *counter = token + 1;
  if (counter + 2 >= close || !token_is(counter + 1, "<")) return NULL;
  const Token *bound = counter + 2 + token_is(counter + 2, "=");
  for (token = bound; token < close && !token_is(token, ";"); token++)
    if (token_is(token, "<") || (token->kind == TOKEN_WORD && token_find(token, loop, bound)))
      return NULL;
  return token > bound && token < close ? bound : NULL;
}

static void mark_loop(Adapter *adapter, const Token *loop) {
  const Token *bound = find_bound(loop);
  if (!bound || adapter->directive->text < loop[1].last->text) return;
  text_add(adapter->text, "MIRRORED_UNROLL_IF_SHORT((");
  for (const Token *token = bound; !token_is(token, ";"); token++) {
    if (token[-1].text + token[-1].length != token->text) text_add(adapter->text, " ");
    adapter_spell(token, adapter->dialect, adapter->text);
  }
  text_add(adapter->text, ")) ");
}

/* ---- Code ---- */

/* Every cycle of calls has a function that names itself or a later one. */
static bool may_recurse(const Outline *outline, const Declaration *function) {
  for (const Declaration *later = function; later < outline->declarations + outline->count; later++)
    if (later->kind == DECLARES_FUNCTION && token_find(later->name, function->body, function->end))
      return true;
  return false;
}

/* around is the declaration that the token is part of, or NULL. */
static void write_code(Adapter *adapter, const Token *token, const Declaration *around) {
  Text *text = adapter->text;
  bool has_spaces = adapter->dialect->has_address_spaces;
  const Declaration *function = around && around->kind == DECLARES_FUNCTION ? around : NULL;
  if (around && around->kind == DECLARES_TABLE && token == around->begin)
    text_add(text, "MIRRORED_CONSTANT ");
  if (function && token == function->name && !may_recurse(adapter->outline, function))
    text_add(text, "MIRRORED_INLINE ");
  for (const Token *const *marked = adapter->in_buffers; *marked; marked++)
    if (*marked == token) text_add(text, "MIRRORED_GLOBAL ");
  if (function && adapter->marks_loops) mark_loop(adapter, token);

  bool becomes_private = has_spaces && function && token > function->body &&
                         starts_static_table(token) && !returns_pointer(function);
  if (becomes_private) {
    text_add(text, "const "); /* as wide as `static`, for the columns in a log */
  } else {
    adapter_spell(token, adapter->dialect, text);
  }

  if (has_spaces && function && token > function->body && starts_compound_literal(token))
    text_add(text, "MIRRORED_PRIVATE "); /* or Clang gives it no address space at all */
  if (has_spaces && around && token == around->end && is_ever_copied(adapter->outline, around))
    text_printf(text, " _Pragma(\"pop_macro(\\\"MIRRORED_COPY%zu\\\")\")",
                copy_number(adapter->outline, around));
  if (has_spaces && function && token == function->body) copy_tables(adapter, function);
  if (token == adapter->copies_end) text_add(text, "}");
}

void adapter_write(const Outline *outline, const Dialect *dialect, const Token *const *in_buffers,
                   bool unrolls, Text *text) {
  /* Two requests to unroll one loop are an error. */
  bool marks_loops =
      unrolls && dialect->needs_unroll_hints && !strstr(outline->tokens.text, "unroll");
  Adapter adapter = {.outline = outline,
                     .dialect = dialect,
                     .in_buffers = in_buffers,
                     .marks_loops = marks_loops,
                     .text = text,
                     .written = outline->tokens.text,
                     .directive = outline->tokens.directives};
  if (dialect->has_address_spaces) define_copies(&adapter);
  size_t next = 0;
  for (const Token *token = outline->tokens.code;; token++) {
    while (adapter.directive->text < token->text) write_directive(&adapter);
    copy_up_to(&adapter, token->text);
    if (token->kind == TOKEN_END) break;
    while (next < outline->count && outline->declarations[next].end < token) next++;
    bool is_inside = next < outline->count && outline->declarations[next].begin <= token;
    write_code(&adapter, token, is_inside ? &outline->declarations[next] : NULL);
    pass(&adapter, token);
  }
  text_add(text, "\n\n"); /* two, in case the text ends in a backslash */
}
