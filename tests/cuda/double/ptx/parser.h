/* What the files that turn text into a module share. */
#ifndef PTX_PARSER_H
#define PTX_PARSER_H

#include <setjmp.h>

#include "program.h"

/* ---- lexer.c ---- */

typedef enum { END, NAME, DIRECTIVE, NUMBER, STRING, PUNCTUATION } TokenKind;

/* A dot always starts a new token, so "ld.f64" is a NAME and a DIRECTIVE. */
typedef struct {
  const char *text;
  TokenKind kind;
  uint32_t line;
} Token;

typedef enum { REGISTER, LABEL, OBJECT, FRAME_VARIABLE, KERNEL_PARAMETER } SymbolKind;

typedef struct Symbol {
  const char *name;
  SymbolKind kind;
  uint64_t value; /* a slot (0 until it is used), an instruction's number, or an address */
  size_t bytes;
  Object *object;
  const Token *definition; /* of a label */
  struct Symbol *same_hash, *previous;
} Symbol;

enum { BUCKETS = 4096 };

typedef struct {
  PtxModule *module;
  PtxMessage *message;
  jmp_buf escape;
  Arena scratch;
  Token *tokens;
  const Token *token; /* the next one */
  Symbol *buckets[BUCKETS], *latest;
  Object *object; /* the one being defined */
  Instruction *code;
  size_t code_count, code_capacity;
  size_t parameter_top; /* of the .param variables in scope */
  struct Jump *jumps;
} Parser;

void ptx_lex(Parser *parser, const char *text);

/* Makes ptx_load fail. */
_Noreturn void ptx_reject(Parser *parser, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

bool ptx_at(const Parser *parser, const char *text);
bool ptx_accept(Parser *parser, const char *text);
void ptx_expect(Parser *parser, const char *text);
const char *ptx_expect_name(Parser *parser);
void ptx_skip_past(Parser *parser, const char *text);

/* The bits of a literal, which may be negative. A float is converted to `type` if that is one. */
uint64_t ptx_literal(Parser *parser, Type type);
uint64_t ptx_integer(Parser *parser);

/* Of class NO_TYPE if the directive names none. */
Type ptx_type(const char *directive);

/* ---- symbol.c ---- */

Symbol *ptx_declare(Parser *parser, const char *name, SymbolKind kind, uint64_t value);
Symbol *ptx_find(const Parser *parser, const char *name);

/* Reads a name that must be declared, and notes that the current object uses it. */
Symbol *ptx_use(Parser *parser);

/* Forgets what was declared after `latest`. */
void ptx_leave_scope(Parser *parser, const Symbol *latest);

/* Declares a function or a variable. Its value is its number, for the caller to make an address. */
Symbol *ptx_declare_object(Parser *parser, const char *name, Space space);

/* ---- variable.c ---- */

typedef struct {
  const char *name;
  Type type;
  size_t alignment, bytes; /* no bytes for "[]" */
} Declaration;

/* What follows the state space, up to any initialiser. */
Declaration ptx_parse_declaration(Parser *parser);

/* False unless a global, const or shared variable comes next. */
bool ptx_parse_variable(Parser *parser);

/* Places a .param or .local variable of the current function. */
PtxParameter ptx_parse_frame_variable(Parser *parser, SymbolKind kind, bool is_parameter);

/* ---- function.c ---- */

/* What follows .entry or .func. */
void ptx_parse_function(Parser *parser, bool is_entry);

/* Adds a zeroed instruction, which stays where it is until the next. */
Instruction *ptx_append(Parser *parser, Handler *run);

/* Has the latest instruction link to the label, once the function is complete. With a table, the
 * target is stored there instead. */
void ptx_jump(Parser *parser, const Symbol *label, const Instruction **table);

/* ---- decode.c ---- */

void ptx_parse_instruction(Parser *parser);

#endif
