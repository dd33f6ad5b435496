#include "launch/adapter.h"

#include "launch/constants.h"
#include "launch/pointers.h"
#include "launch/refusals.h"
#include "launch/spelling.h"
#include "launch/tables.h"
#include "launch/unrolling.h"
#include "launch/variables.h"
#include "launch/writer.h"

typedef struct {
  Writer writer;
  const Unit *unit;
  const Variants *variants;
  Text *text;
  Unrolling unrolling;
  const Declaration *declaration; /* being written */
  const Variant *variant;         /* of that, if it is a function or a prototype; else NULL */
} Adapter;

/* ---- Address spaces ---- */

static void write_space(Adapter *adapter, char space) {
  if (space == SPACE_GLOBAL) text_add(adapter->text, "MIRRORED_GLOBAL ");
  if (space == SPACE_CONSTANT) text_add(adapter->text, "MIRRORED_CONSTANT ");
}

static char pointer_space(const Adapter *adapter, const Variable *variable) {
  if (variable->is_parameter)
    return variant_parameter_space(adapter->variant,
                                   (size_t)(variable - adapter->declaration->variables));
  if (!variable->is_pointer) return SPACE_PRIVATE;
  return variant_space(adapter->unit, adapter->variant, variable->name);
}

/* Writes the comma before a variable. In another space, it needs a declaration of its own. */
static void write_comma(Adapter *adapter, const Variable *variable) {
  char space = pointer_space(adapter, variable);
  if (space == pointer_space(adapter, variable - 1)) {
    text_add(adapter->text, ",");
    return;
  }
  const Variable *first = variable;
  while (first > adapter->declaration->variables && first[-1].begin == variable->begin) first--;
  text_add(adapter->text, "; ");
  write_space(adapter, space);
  spell_all(first->begin, first->declarator, adapter->unit->dialect, adapter->text);
  text_add(adapter->text, " ");
}

/* After the bracket of a cast or a compound literal. */
static void qualify_type(Adapter *adapter, const Token *open) {
  const Unit *unit = adapter->unit;
  Variable type;
  if (starts_compound_literal(open)) {
    text_add(adapter->text, "MIRRORED_PRIVATE "); /* or Clang gives it no address space at all */
  } else if (variable_read_cast(unit->outline, open, &type) && type.is_pointer) {
    const Token *root = use_find_root(unit->outline, open);
    if (root && pointers_use(unit, root).first <= open)
      write_space(adapter, variant_space(unit, adapter->variant, root));
  }
}

static bool is_moved(const Adapter *adapter, Variable *variable) {
  return variable && adapter->unit->dialect->has_address_spaces &&
         tables_is_moved(adapter->unit, adapter->declaration, variable);
}

/* After a word: what makes a moved table's name unique, or picks a function's variant. */
static void write_suffix(Adapter *adapter, const Token *word) {
  const Unit *unit = adapter->unit;
  Variable *variable = outline_variable(unit->outline, word);
  if (is_moved(adapter, variable)) {
    text_printf(adapter->text, "__%td", variable->name - unit->outline->tokens.code);
  } else if (word == adapter->declaration->name) {
    variant_write_suffix(adapter->variant, adapter->text);
  } else if (adapter->declaration->body && word > adapter->declaration->body) {
    Variant callee = variant_called(unit, adapter->variant, word);
    variant_write_suffix(&callee, adapter->text);
  }
}

/* ---- Tokens ---- */

/* Every cycle of calls has a function that names itself or a later one. */
static bool may_recurse(const Outline *outline, const Declaration *function) {
  for (const Token *token = function->body; token < function->end; token++)
    for (const Declaration *named = outline_named(outline, token); named;
         named = outline_namesake(outline, named))
      if (named >= function && named->kind == DECLARES_FUNCTION) return true;
  return false;
}

static void write_refusal(Adapter *adapter, const Token *token) {
  const Unit *unit = adapter->unit;
  const char *lack = refusal_at(unit, adapter->declaration, token);
  if (lack) writer_refuse(&adapter->writer, token, "%s has no %s", unit->dialect->name, lack);
  if (token == adapter->declaration->name && unit_constant(unit, token))
    writer_refuse(&adapter->writer, token, "%.*s is also the name of one of the loop's constants",
                  (int)token->length, token->text);
  if (names_shared_variable(unit, adapter->declaration, token))
    writer_refuse(&adapter->writer, token,
                  "all elements would share the variable %.*s; make it a local variable, a table "
                  "that is only read, or one of the loop's constants, declared at file scope",
                  (int)token->length, token->text);
}

/* The writer has reached the token. */
static void write_token(Adapter *adapter, const Token *token) {
  const Unit *unit = adapter->unit;
  const Declaration *declaration = adapter->declaration;
  Text *text = adapter->text;
  bool is_function = declaration->kind == DECLARES_FUNCTION;
  bool is_in_body = is_function && token > declaration->body;
  bool has_spaces = unit->dialect->has_address_spaces && adapter->variant;
  write_refusal(adapter, token);
  if (is_function && token == declaration->name && !may_recurse(unit->outline, declaration))
    text_add(text, "MIRRORED_INLINE ");
  if (is_in_body)
    unrolling_mark(adapter->unrolling, token, adapter->writer.directive, unit->dialect, text);

  if (has_spaces && is_function && tables_is_made_private(declaration, token)) {
    text_add(text, "const "); /* as wide as `static`, for the columns in a log */
  } else if (!is_in_body || !outline_is_free(unit->outline, token) ||
             !constants_spell_measured(unit, token, text)) {
    bool is_call = is_in_body && outline_is_free(unit->outline, token - 1);
    writer_spell(&adapter->writer, token, is_call, token - 1 == declaration->name);
  }

  if (has_spaces && token->kind == TOKEN_WORD) write_suffix(adapter, token);
  if (has_spaces && is_in_body && token_is(token, "(")) qualify_type(adapter, token);
}

static void write_tokens(Adapter *adapter, const Token *from, const Token *last) {
  for (const Token *token = from; token <= last; token++) {
    if (token->text < adapter->writer.written) continue;
    writer_reach(&adapter->writer, token);
    write_token(adapter, token);
  }
}

/* ---- Functions ---- */

/* Writes the start of a variable's declaration, or leaves out what the dialect must not see. */
static void start_variable(Adapter *adapter, Variable *variable) {
  const Unit *unit = adapter->unit;
  bool has_spaces = unit->dialect->has_address_spaces;
  if (variable > adapter->declaration->variables && variable[-1].begin == variable->begin) {
    writer_reach(&adapter->writer, variable->declarator - 1);
    if (has_spaces) write_comma(adapter, variable);
    if (!has_spaces) text_add(adapter->text, ",");
    return;
  }
  writer_reach(&adapter->writer, variable->begin);
  if (is_moved(adapter, variable)) {
    writer_drop(&adapter->writer, variable->end);
    return;
  }
  if (has_spaces) write_space(adapter, pointer_space(adapter, variable));
  write_token(adapter, variable->begin);
  const Token *bracket = variable->is_parameter && variable->rank ? variable->extents[0] : NULL;
  if (bracket && bracket > variable->begin &&
      is_variable_expression(unit, bracket, bracket->last)) {
    write_tokens(adapter, variable->begin, bracket);
    writer_drop(&adapter->writer, bracket->last - 1);
  }
}

/* Writes from `from` to `last`, which hold the variables from `first` up to `end`. */
static void write_part(Adapter *adapter, const Token *from, const Token *last, size_t first,
                       size_t end) {
  for (size_t i = first; i < end; i++) {
    Variable *variable = &adapter->declaration->variables[i];
    bool is_further = i > first && variable[-1].begin == variable->begin;
    const Token *start = is_further ? variable->declarator - 1 : variable->begin;
    write_tokens(adapter, from, start - 1);
    if (start->text >= adapter->writer.written) start_variable(adapter, variable);
    from = start;
  }
  write_tokens(adapter, from, last);
}

/* What the body starts with is in a block around it, so that its own names may hide those. */
static void write_variant(Adapter *adapter) {
  const Unit *unit = adapter->unit;
  const Declaration *function = adapter->declaration;
  const Token *head_end = function->body ? function->body : function->end;
  write_part(adapter, function->begin, head_end, 0, function->parameter_count);
  if (!function->body) return;
  bool has_block = constants_are_taken_by(unit, adapter->writer.takers, function->name);
  if (has_block) constants_declare(unit, function, adapter->text);
  if (unit->dialect->has_address_spaces)
    has_block |= tables_write_copies(unit, function, adapter->text);
  if (has_block) text_add(adapter->text, " {");
  write_part(adapter, function->body, function->end, function->parameter_count,
             function->variable_count);
  if (has_block) text_add(adapter->text, "}");
}

static bool move_tables(Adapter *adapter) {
  bool has_moved = false;
  for (size_t i = 0; i < adapter->declaration->variable_count; i++) {
    Variable *table = &adapter->declaration->variables[i];
    if (!is_moved(adapter, table)) continue;
    writer_jump(&adapter->writer, table->begin);
    write_space(adapter, SPACE_CONSTANT);
    write_tokens(adapter, table->begin, table->end);
    has_moved = true;
  }
  return has_moved;
}

/* False if there is no variant, as for a prototype with no definition. */
static bool write_variants(Adapter *adapter) {
  const Declaration *declaration = adapter->declaration;
  const Declaration *function =
      declaration->body
          ? declaration
          : outline_find(adapter->unit->outline, DECLARES_FUNCTION, declaration->name);
  bool has_written = false;
  for (size_t i = 0; i < adapter->variants->count; i++) {
    if (adapter->variants->list[i].function != function) continue;
    adapter->variant = &adapter->variants->list[i];
    if (has_written || move_tables(adapter)) writer_jump(&adapter->writer, declaration->begin);
    write_variant(adapter);
    has_written = true;
  }
  adapter->variant = NULL;
  return has_written;
}

/* ---- The text ---- */

static void write_declaration(Adapter *adapter, const Declaration *declaration) {
  const Unit *unit = adapter->unit;
  adapter->declaration = declaration;
  writer_reach(&adapter->writer, declaration->begin);
  adapter->writer.written = declaration->begin->text;
  DeclarationKind kind = declaration->kind;
  if (!unit->is_reached[unit_number(unit, declaration)] ||
      constants_are_announced_by(unit, declaration)) {
    writer_drop(&adapter->writer, declaration->end);
    return;
  }
  if ((kind == DECLARES_FUNCTION || kind == DECLARES_PROTOTYPE) && write_variants(adapter)) return;
  if (kind == DECLARES_TABLE) write_space(adapter, SPACE_CONSTANT);
  write_tokens(adapter, declaration->begin, declaration->end);
  if (unit->dialect->has_address_spaces) tables_enable_copy(unit, declaration, adapter->text);
}

void adapter_write(const Unit *unit, const Variants *variants, const bool *takers, bool unrolls,
                   Text *text) {
  const Outline *outline = unit->outline;
  const Tokens *tokens = &outline->tokens;
  Adapter adapter = {.writer = {.unit = unit,
                                .takers = takers,
                                .text = text,
                                .written = tokens->text,
                                .directive = tokens->directives},
                     .unit = unit,
                     .variants = variants,
                     .text = text,
                     .unrolling = unrolls ? unrolling_choose(unit) : UNROLL_NOTHING};
  constants_define_lists(unit, text);
  if (unit->dialect->has_address_spaces) tables_define_copies(unit, text);
  text_add(text, "#line 1\n");
  for (size_t i = 0; i < outline->code_count; i++)
    if (i == 0 || outline->declarations[i].begin != outline->declarations[i - 1].begin)
      write_declaration(&adapter, &outline->declarations[i]);
  writer_reach(&adapter.writer, tokens->directives - 1);
  text_add(text, "\n\n"); /* two, in case the text ends in a backslash */
}
