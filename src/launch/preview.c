#include "launch/preview.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "launch/directives.h"
#include "launch/evaluate.h"
#include "launch/names.h"

/* A few lines of macros can come to more than any memory holds. */
enum { MAX_STEPS = 1 << 21, STEPS_FOR_A_BYTE = 16, MAX_NESTING = 1000 };

typedef struct {
  const Token *name;
  const Token *parameters;  /* their (, or NULL */
  const Token *begin, *end; /* NULL after an #undef */
} Macro;

/* An open #if. */
typedef struct {
  bool is_live; /* the present branch may be compiled */
  bool is_over; /* no later one can be */
} Condition;

/* Both lists have room for every directive. */
typedef struct {
  Macro *macros;
  size_t macro_count;
  Names latest;          /* one more than the number of the last macro with each name */
  Condition *conditions; /* the first stands for the whole text */
  size_t depth;
  size_t steps_left, nesting; /* of expand() */
} Preview;

/* A macro that is being expanded. */
typedef struct Call Call;
struct Call {
  const Macro *macro;
  const Token *arguments; /* their ( */
  const Call *outer;
};

static const Macro *find_macro(const Preview *preview, const Token *name) {
  const size_t latest = names_get(&preview->latest, name);
  return latest && preview->macros[latest - 1].begin ? &preview->macros[latest - 1] : NULL;
}

static void add_macro(Preview *preview, Macro macro) {
  preview->macros[preview->macro_count++] = macro;
  names_set(&preview->latest, macro.name, preview->macro_count);
}

/* ---- Expanding ---- */

static const Token *end_of_item(const Token *token, const Token *close) {
  while (token < close && !token_is(token, ",")) token = token->last + 1;
  return token < close ? token : close;
}

/* The first token of what a parameter stands for, or NULL if the word is none. */
static const Token *find_argument(const Call *call, const Token *word) {
  const Token *parameters = call->macro->parameters;
  const Token *close = call->arguments->last;
  const Token *argument = call->arguments + 1;
  for (const Token *name = parameters + 1; name < parameters->last && argument <= close;
       name += 2) {
    if (tokens_match(name, word)) return argument;
    argument = end_of_item(argument, close) + 1;
  }
  return NULL;
}

static bool is_under_way(const Call *call, const Macro *macro) {
  return call && (call->macro == macro || is_under_way(call->outer, macro));
}

static bool may_be_predefined(const Token *name) {
  static const char *const starts[] = {"_", "cl_", "CL_", "POCL_", "FP_", "M_"};
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    if (strncmp(name->text, starts[i], strlen(starts[i])) == 0) return true;
  return false;
}

static Value is_defined(const Preview *preview, const Token *name) {
  bool is_ours = find_macro(preview, name) != NULL;
  return (Value){is_ours || !may_be_predefined(name), is_ours};
}

/* Returns the last token of `defined NAME` or `defined(NAME)`. */
static const Token *expand_defined(const Preview *preview, const Token *token, Text *text) {
  Value value = is_defined(preview, token + 1 + token_is(token + 1, "("));
  text_add(text, !value.is_known ? " _ " : value.number ? " 1 " : " 0 ");
  return token[1].last;
}

static void expand(Preview *preview, const Token *token, const Token *end, const Call *call,
                   Text *text) {
  if (++preview->nesting > MAX_NESTING) preview->steps_left = 0;
  for (; token < end && preview->steps_left; token++) {
    preview->steps_left -= size_min(preview->steps_left, 1 + token->length / 8);
    const Token *argument = call && call->arguments ? find_argument(call, token) : NULL;
    const Macro *macro = find_macro(preview, token);
    bool has_arguments = token + 1 < end && token_is(token + 1, "(");
    if (argument) {
      expand(preview, argument, end_of_item(argument, call->arguments->last), call->outer, text);
    } else if (macro && (has_arguments || !macro->parameters) && !is_under_way(call, macro)) {
      Call inner = {macro, macro->parameters ? token + 1 : NULL, call};
      expand(preview, macro->begin, macro->end, &inner, text);
      if (inner.arguments) token = inner.arguments->last;
    } else if (token_is(token, "defined") && token + 1 < end) {
      token = expand_defined(preview, token, text);
    } else {
      text_append(text, token->text, token->length);
      if (!token_is_attached(token + 1)) text_add(text, " ");
    }
  }
  text_add(text, " ");
  preview->nesting--;
}

/* ---- Directives ---- */

static Value value_in_condition(const Meanings *meanings, const Token *word) {
  (void)meanings;
  return (Value){!may_be_predefined(word), 0};
}

static size_t size_in_condition(const Meanings *meanings, const Token *bracket) {
  (void)meanings, (void)bracket;
  return 0;
}

/* word is the directive's own. */
static MirroredStatus test(Preview *preview, const Token *word, const Token *end, Value *value) {
  *value = (Value){true, 1};
  if (token_is_among(word, " ifdef ifndef ")) *value = is_defined(preview, word + 1);
  if (token_is(word, "ifndef")) value->number = !value->number;
  if (!token_is_among(word, " if elif ")) return MIRRORED_OK;
  Text text = {0};
  Tokens tokens;
  expand(preview, word + 1, end, NULL, &text);
  MirroredStatus status = text_status(&text);
  if (status == MIRRORED_OK) status = tokens_split(text.data, &tokens);
  if (status == MIRRORED_OK) {
    const Token *token = tokens.code;
    *value = evaluate(&(Meanings){value_in_condition, size_in_condition, NULL}, &token);
    value->is_known &= token->kind == TOKEN_END;
    tokens_free(&tokens);
  }
  text_free(&text);
  return status;
}

static void define(Preview *preview, const Token *name, const Token *end) {
  bool has_parameters =
      token_is_attached(name + 1) && token_is(name + 1, "(") && name[1].last < end;
  add_macro(preview, has_parameters ? (Macro){name, name + 1, name[1].last + 1, end}
                                    : (Macro){name, NULL, name + 1, end});
}

static MirroredStatus obey(Preview *preview, const Token *word, const Token *end) {
  Condition *condition = &preview->conditions[preview->depth];
  bool has_name = condition->is_live && word + 1 < end;
  if (has_name && token_is(word, "define")) define(preview, word + 1, end);
  if (has_name && token_is(word, "undef")) add_macro(preview, (Macro){.name = word + 1});
  if (preview->depth && token_is(word, "endif")) preview->depth--;
  if (token_is_among(word, " if ifdef ifndef ")) {
    preview->conditions[++preview->depth] = (Condition){.is_over = !condition->is_live};
    condition++;
  } else if (!preview->depth || !token_is_among(word, " elif else ")) {
    return MIRRORED_OK;
  }
  Value value;
  TRY(test(preview, word, end, &value));
  condition->is_live = !condition->is_over && (!value.is_known || value.number);
  condition->is_over |= value.is_known && value.number;
  return MIRRORED_OK;
}

static MirroredStatus write_all(Preview *preview, const Tokens *tokens, Text *text) {
  preview->conditions[0].is_live = true;
  const Token *code = tokens->code;
  for (const Token *hash = tokens->directives;;) {
    const Token *first = code;
    while (code->text < hash->text) code++;
    if (preview->conditions[preview->depth].is_live) expand(preview, first, code, NULL, text);
    if (!preview->steps_left)
      return FAIL_ARGUMENT("its macros expand to millions of tokens, or nest more than %d deep, "
                           "so the size of its local variables cannot be checked",
                           MAX_NESTING);
    if (hash->kind == TOKEN_END) return text_status(text);
    const Token *word = hash + 1;
    hash = directive_next(hash);
    TRY(obey(preview, word, hash));
  }
}

MirroredStatus preview_write(const char *source, Text *text) {
  Tokens tokens;
  TRY(tokens_split(source, &tokens));
  size_t room = 1;
  for (const Token *token = tokens.directives; token->kind != TOKEN_END; token++)
    room += token->kind == TOKEN_DIRECTIVE;
  Preview preview = {.macros = calloc(room, sizeof(Macro)),
                     .conditions = calloc(room, sizeof(Condition)),
                     .steps_left = MAX_STEPS + STEPS_FOR_A_BYTE * strlen(source)};
  MirroredStatus status = preview.macros && preview.conditions && names_reset(&preview.latest, room)
                              ? write_all(&preview, &tokens, text)
                              : FAIL_HOST_MEMORY("a kernel's macros");
  names_free(&preview.latest);
  free(preview.conditions);
  free(preview.macros);
  tokens_free(&tokens);
  return status;
}
