/* Declarations of variables, and their initialisers. */
#include <string.h>

#include "parser.h"

enum { MAX_VARIABLE_BYTES = 1 << 30 };

static size_t parse_size(Parser *parser) {
  uint64_t size = ptx_integer(parser);
  if (size > MAX_VARIABLE_BYTES) ptx_reject(parser, "a size is too large");
  return size;
}

Declaration ptx_parse_declaration(Parser *parser) {
  Declaration declaration = {0};
  bool pointee = false; /* what follows .ptr is about the memory pointed to */
  while (parser->token->kind == DIRECTIVE) {
    const Token *token = parser->token++;
    Type type = ptx_type(token->text);
    if (type.class != NO_TYPE) {
      declaration.type = type;
    } else if (strcmp(token->text, ".align") == 0) {
      size_t alignment = parse_size(parser);
      if (!pointee) declaration.alignment = alignment;
    } else if (strcmp(token->text, ".ptr") == 0) {
      pointee = true;
    } else if (!pointee) {
      ptx_stop("unknown attribute \"%s\" at line %u", token->text, (unsigned)token->line);
    }
  }
  declaration.name = ptx_expect_name(parser);
  declaration.bytes = declaration.type.bits / 8U;
  if (!declaration.bytes) ptx_reject(parser, "\"%s\" has no type", declaration.name);
  if (!declaration.alignment) declaration.alignment = declaration.bytes;
  if (declaration.alignment & (declaration.alignment - 1))
    ptx_reject(parser, "the alignment of \"%s\" is not a power of two", declaration.name);
  while (ptx_accept(parser, "[")) {
    declaration.bytes *= ptx_at(parser, "]") ? 0 : parse_size(parser);
    if (declaration.bytes > MAX_VARIABLE_BYTES)
      ptx_reject(parser, "\"%s\" is too large", declaration.name);
    ptx_expect(parser, "]");
  }
  return declaration;
}

/* A literal, or an address with an optional offset, or MASK(address) for one byte of it. */
static uint64_t parse_value(Parser *parser, Type type) {
  if (parser->token->kind != NAME) {
    bool masks = parser->token->kind == NUMBER && parser->token[1].text[0] == '(';
    if (!masks) return ptx_literal(parser, type);
    uint64_t mask = ptx_integer(parser);
    ptx_expect(parser, "(");
    uint64_t value = parse_value(parser, type);
    ptx_expect(parser, ")");
    return mask ? (value & mask) >> __builtin_ctzll(mask) : 0;
  }
  bool generic = ptx_accept(parser, "generic");
  if (generic) ptx_expect(parser, "(");
  const Symbol *symbol = ptx_use(parser);
  if (!symbol->object) ptx_reject(parser, "\"%s\" has no fixed address", symbol->name);
  uint64_t address = symbol->value;
  if (generic && address < PTX_RESERVED) address += window(symbol->object->region.space);
  if (generic) ptx_expect(parser, ")");
  if (ptx_accept(parser, "+") || ptx_at(parser, "-")) address += ptx_integer(parser);
  return address;
}

/* What it leaves out is zero. */
static void parse_initialiser(Parser *parser, const Region *region, Type type) {
  size_t width = type.bits / 8U, offset = 0;
  bool list = ptx_accept(parser, "{");
  do {
    uint64_t value = parse_value(parser, type);
    if (offset + width > region->bytes)
      ptx_reject(parser, "\"%s\" has too many initialisers", region->name);
    memcpy(region->data + offset, &value, width);
    offset += width;
  } while (list && ptx_accept(parser, ","));
  if (list) ptx_expect(parser, "}");
}

static void define_variable(Parser *parser, Space space, Declaration declaration) {
  if (space != GLOBAL && declaration.bytes + declaration.alignment > 1U << OBJECT_SHIFT)
    ptx_reject(parser, "\"%s\" is too large", declaration.name);
  Symbol *symbol = ptx_declare_object(parser, declaration.name, space);
  Region *region = &symbol->object->region;
  uint64_t base =
      space == GLOBAL ? window(GLOBAL) + (symbol->value << 32) : symbol->value << OBJECT_SHIFT;
  /* It is no better aligned than it says. */
  symbol->value = region->address = base + declaration.alignment;
  region->bytes = declaration.bytes;
  region->data = ptx_allocate(&parser->module->arena, region->bytes);
  if (space != SHARED && ptx_accept(parser, "=")) {
    Object *outer = parser->object;
    parser->object = symbol->object;
    parse_initialiser(parser, region, declaration.type);
    parser->object = outer;
  }
}

bool ptx_parse_variable(Parser *parser) {
  Space space = ptx_accept(parser, ".global")   ? GLOBAL
                : ptx_accept(parser, ".const")  ? CONSTANT
                : ptx_accept(parser, ".shared") ? SHARED
                                                : GENERIC;
  if (space == GENERIC) return false;
  Declaration declaration = ptx_parse_declaration(parser);
  if (space == SHARED && !declaration.bytes) {
    Object *dynamic = parser->module->objects[DYNAMIC_SHARED];
    ptx_declare(parser, declaration.name, OBJECT, dynamic->region.address)->object = dynamic;
  } else {
    define_variable(parser, space, declaration);
  }
  ptx_expect(parser, ";");
  return true;
}

PtxParameter ptx_parse_frame_variable(Parser *parser, SymbolKind kind, bool is_parameter) {
  Function *function = &parser->object->function;
  Declaration declaration = ptx_parse_declaration(parser);
  size_t *top = is_parameter ? &parser->parameter_top : &function->local_bytes;
  size_t offset = round_up(*top, declaration.alignment);
  *top = offset + declaration.bytes;
  /* A .local area that is too large for its addresses loads, and the driver refuses the launch. */
  if (is_parameter && *top > FRAME_PARAMETERS)
    ptx_reject(parser, "\"%s\" is too large", declaration.name);
  uint64_t address = offset;
  if (is_parameter && kind == FRAME_VARIABLE) {
    address += FRAME_PARAMETERS;
    if (*top > function->parameter_bytes) function->parameter_bytes = *top;
  }
  ptx_declare(parser, declaration.name, kind, address)->bytes = declaration.bytes;
  return (PtxParameter){offset, declaration.bytes};
}
