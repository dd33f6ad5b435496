#include "launch/source_text.h"

#include <string.h>

#include "base/error.h"
#include "base/object.h"
#include "launch/tokens.h"

MirroredStatus source_text_assign(char **kept, const char *source) {
  if (strncmp(source, "\xFF\xFE", 2) == 0 || strncmp(source, "\xFE\xFF", 2) == 0)
    return FAIL_ARGUMENT("the source is UTF-16 text; save it as UTF-8");
  TRY(name_assign(kept, source));
  char *to = *kept;
  for (const char *from = *kept; *from;) {
    if (strncmp(from, "\xEF\xBB\xBF", 3) == 0) from += 3;
    while (*from && *from != '\r' && *from != '\n') *to++ = *from++;
    if (!*from) break;
    from += from[0] == '\r' && from[1] == '\n' ? 2 : 1;
    *to++ = '\n';
  }
  *to = '\0';
  return MIRRORED_OK;
}

/* It may be a token of its own, or part of a word. */
static const Token *find_no_break_space(const Token *token) {
  for (; token->kind != TOKEN_END; token++)
    for (size_t i = 0; i < token->length && !strchr("\"'", token->text[0]); i++)
      if (strncmp(token->text + i, "\xC2\xA0", 2) == 0) return token;
  return NULL;
}

MirroredStatus source_text_explain(const char *source, MirroredStatus status) {
  if (status != MIRRORED_ERROR_COMPILE) return status;
  Tokens tokens;
  TRY(tokens_split(source, &tokens));
  const Token *place = find_no_break_space(tokens.directives);
  if (!place) place = find_no_break_space(tokens.code);
  if (place)
    error_prefix("line %u has a no-break space (U+00A0), which is no space in C", place->line);
  tokens_free(&tokens);
  return status;
}
