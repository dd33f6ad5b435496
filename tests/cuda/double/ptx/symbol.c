/* Names in nested scopes. */
#include <string.h>

#include "parser.h"

static size_t hash(const char *name) {
  size_t sum = 0;
  while (*name) sum = sum * 31 + (unsigned char)*name++;
  return sum % BUCKETS;
}

Symbol *ptx_declare(Parser *parser, const char *name, SymbolKind kind, uint64_t value) {
  Symbol *symbol = ptx_allocate(&parser->scratch, sizeof *symbol);
  Symbol **bucket = &parser->buckets[hash(name)];
  *symbol = (Symbol){
      .name = name, .kind = kind, .value = value, .same_hash = *bucket, .previous = parser->latest};
  return parser->latest = *bucket = symbol;
}

Symbol *ptx_find(const Parser *parser, const char *name) {
  Symbol *symbol = parser->buckets[hash(name)];
  while (symbol && strcmp(symbol->name, name) != 0) symbol = symbol->same_hash;
  return symbol;
}

Symbol *ptx_use(Parser *parser) {
  const char *name = ptx_expect_name(parser);
  Symbol *symbol = ptx_find(parser, name);
  if (!symbol) ptx_reject(parser, "\"%s\" is not declared", name);
  if (symbol->object) {
    Use *use = ptx_allocate(&parser->module->arena, sizeof *use);
    *use = (Use){symbol->object, parser->object->uses};
    parser->object->uses = use;
  }
  return symbol;
}

void ptx_leave_scope(Parser *parser, const Symbol *latest) {
  for (; parser->latest != latest; parser->latest = parser->latest->previous)
    parser->buckets[hash(parser->latest->name)] = parser->latest->same_hash;
}

Symbol *ptx_declare_object(Parser *parser, const char *name, Space space) {
  PtxModule *module = parser->module;
  if (module->object_count == MAX_OBJECTS)
    ptx_stop("a module has more than %d functions and variables", MAX_OBJECTS);
  Object *object = ptx_allocate(&module->arena, sizeof *object);
  size_t bytes = strlen(name) + 1;
  object->region.name = memcpy(ptx_allocate(&module->arena, bytes), name, bytes);
  object->region.space = space;
  Symbol *symbol = ptx_declare(parser, name, OBJECT, module->object_count);
  module->objects = ptx_resize(module->objects, (module->object_count + 1) * sizeof object);
  symbol->object = module->objects[module->object_count++] = object;
  return symbol;
}
