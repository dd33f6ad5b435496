#include "launch/library.h"

#include "base/numbers.h"
#include "launch/directives.h"
#include "launch/reach.h"

extern const char launch_assert_text[];
extern const char launch_bessel_text[];
extern const char launch_tgmath_text[];

bool library_uses_complex(const Outline *outline) {
  const Token word = token_word("_Complex");
  return token_find(&word, outline->tokens.code, NULL) ||
         token_find(&word, outline->tokens.directives, NULL) ||
         directives_include(&outline->tokens, " complex tgmath ");
}

/* Whether what is reached has that name, and the text does not declare it. */
static bool needs(const Unit *unit, const char *function) {
  const Outline *outline = unit->outline;
  const Token name = token_word(function);
  bool is_named = false;
  for (size_t i = 0; i < outline->count; i++) {
    const Declaration *declaration = &outline->declarations[i];
    if (tokens_match(declaration->name, &name)) return false;
    is_named = is_named || (unit->is_reached[i] && reach_names(outline, declaration, &name));
  }
  return is_named;
}

/* Such names as y1 stay free, so each is a macro that only a call expands. */
static void write_bessel(const Unit *unit, Text *text) {
  static const struct {
    const char *name, *macro;
  } functions[] = {
      {"j0", "(x) mirrored_jn(0, (double)(x))"},    {"j1", "(x) mirrored_jn(1, (double)(x))"},
      {"jn", "(n, x) mirrored_jn(n, (double)(x))"}, {"y0", "(x) mirrored_yn(0, (double)(x))"},
      {"y1", "(x) mirrored_yn(1, (double)(x))"},    {"yn", "(n, x) mirrored_yn(n, (double)(x))"},
  };
  bool has_begun = false;
  for (size_t i = 0; i < COUNT_OF(functions); i++) {
    if (!needs(unit, functions[i].name)) continue;
    if (!has_begun) text_add(text, launch_bessel_text);
    has_begun = true;
    text_printf(text, "#define %s%s\n", functions[i].name, functions[i].macro);
  }
}

void library_write(const Unit *unit, Text *text) {
  const Tokens *tokens = &unit->outline->tokens;
  write_bessel(unit, text);
  if (directives_include(tokens, " assert ")) text_add(text, launch_assert_text);
  if (directives_include(tokens, " tgmath ") && !unit->dialect->has_c_headers)
    text_add(text, launch_tgmath_text);
}
