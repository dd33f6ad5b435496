/* Adding a loop's arguments. */
#include <string.h>

#include "launch/tokens.h"
#include "parloop/parloop.h"

static MirroredStatus check_room(const Signature *signature, size_t more) {
  if (signature->count + signature->map_count + more <= LOOP_MAX_OPERANDS) return MIRRORED_OK;
  return FAIL_ARGUMENT("a loop has at most %d arguments and distinct maps together",
                       LOOP_MAX_OPERANDS);
}

static MirroredStatus add(MirroredParloop *loop, Argument argument, MirroredMap *map,
                          Binding binding) {
  Signature *signature = &loop->signature;
  if ((unsigned)argument.access > MIRRORED_READ_WRITE)
    TRY(access_check_reduction(argument.access, argument.type));
  while (map && argument.map < signature->map_count && signature->maps[argument.map] != map)
    argument.map++;
  bool is_new_map = map && argument.map == signature->map_count;
  TRY(check_room(signature, 1 + is_new_map));
  if (is_new_map) signature->maps[signature->map_count++] = map_take(map);
  signature->arguments[signature->count] = argument;
  loop_bind(loop, signature->count++, binding);
  loop_forget_prepared(loop);
  return MIRRORED_OK;
}

MirroredStatus loop_add_dat(MirroredParloop *loop, MirroredDat *dat, Range components,
                            MirroredMap *map, MirroredAccess access) {
  TRY(loop_check_sets(loop->signature.set, dat, map));
  if (components.begin >= dat->components)
    return FAIL_ARGUMENT("Dat \"%s\" has %zu components, so it has no component %zu",
                         dat_label(dat), dat->components, components.begin);
  Argument argument = {.kind = map ? ARGUMENT_INDIRECT : ARGUMENT_DIRECT,
                       .access = access,
                       .type = dat->local->type,
                       .rows = map ? map_rows_in(map, loop->signature.region) : 1,
                       .components = range_size(components),
                       .stride = dat->components,
                       .first = components.begin};
  return add(loop, argument, map, (Binding){dat, dat->local->span});
}

MirroredStatus mirrored_parloop_add_dat(MirroredParloop *loop, MirroredDat *dat, MirroredMap *map,
                                        MirroredAccess access) {
  REQUIRE(loop);
  REQUIRE(dat);
  size_t index = loop->signature.count;
  return argument_status(loop, index,
                         loop_add_dat(loop, dat, (Range){0, dat->components}, map, access));
}

MirroredStatus mirrored_parloop_add_component(MirroredParloop *loop, MirroredDat *dat,
                                              size_t component, MirroredMap *map,
                                              MirroredAccess access) {
  REQUIRE(loop);
  REQUIRE(dat);
  size_t index = loop->signature.count;
  return argument_status(loop, index,
                         loop_add_dat(loop, dat, (Range){component, component + 1}, map, access));
}

/* model has the access, and whatever else makes it more than a plain Global. */
static MirroredStatus add_global(MirroredParloop *loop, const MirroredArray *global,
                                 Argument model) {
  TRY(loop_check_context(loop->signature.set, "Global", global));
  if (model.access == MIRRORED_WRITE || model.access == MIRRORED_READ_WRITE)
    return FAIL_ARGUMENT("every element shares Global \"%s\", so it takes READ, INC, MIN or MAX, "
                         "not %s",
                         array_label(global), access_name(model.access));
  model.kind = ARGUMENT_GLOBAL;
  model.type = global->type;
  model.rows = 1;
  model.components = model.stride = global->count;
  return add(loop, model, NULL, (Binding){NULL, global->span});
}

MirroredStatus mirrored_parloop_add_global(MirroredParloop *loop, MirroredArray *global,
                                           MirroredAccess access) {
  REQUIRE(loop);
  REQUIRE(global);
  size_t index = loop->signature.count;
  return argument_status(loop, index, add_global(loop, global, (Argument){.access = access}));
}

static MirroredStatus add_located(MirroredParloop *loop, const MirroredArray *values,
                                  const MirroredArray *places, MirroredAccess access) {
  if (access != MIRRORED_MIN && access != MIRRORED_MAX)
    return FAIL_ARGUMENT("only a MIN or a MAX has a place");
  TRY(set_check_indices(loop->signature.set, places));
  if (places->count != values->count)
    return FAIL_ARGUMENT("Global \"%s\" has %zu values, but \"%s\" has %zu places",
                         array_label(values), values->count, array_label(places), places->count);
  TRY(check_room(&loop->signature, 2));
  TRY(add_global(loop, values, (Argument){.access = access, .is_located = true}));
  return add_global(loop, places, (Argument){.access = MIRRORED_MIN, .is_place = true});
}

MirroredStatus mirrored_parloop_add_located(MirroredParloop *loop, MirroredArray *values,
                                            MirroredArray *places, MirroredAccess access) {
  REQUIRE(loop);
  REQUIRE(values);
  REQUIRE(places);
  size_t index = loop->signature.count;
  return argument_status(loop, index, add_located(loop, values, places, access));
}

static MirroredStatus check_constant(const MirroredParloop *loop, const char *name,
                                     const MirroredArray *array) {
  if (!is_identifier(name) || is_library_name(name))
    return FAIL_ARGUMENT(
        "the name \"%s\" is no C identifier, or starts with the library's \"mirrored_\"", name);
  if (!array->count) return FAIL_ARGUMENT("constant \"%s\" has no values", name);
  for (size_t i = 0; i < loop->signature.count; i++) {
    const Constant *other = loop->signature.arguments[i].constant;
    if (other && strcmp(other->name, name) == 0)
      return FAIL_ARGUMENT("argument %zu already has the name \"%s\"", i, name);
  }
  return MIRRORED_OK;
}

static MirroredStatus add_constant(MirroredParloop *loop, const char *name,
                                   const MirroredArray *array) {
  TRY(check_constant(loop, name, array));
  const size_t shape_bytes = (size_t)array->ndim * sizeof *array->shape;
  Constant *constant = calloc(1, sizeof *constant + shape_bytes);
  if (!constant) return FAIL_HOST_MEMORY("a constant");
  constant->ndim = array->ndim;
  memcpy(constant->shape, array->shape, shape_bytes);
  MirroredStatus status = name_assign(&constant->name, name);
  if (status == MIRRORED_OK) status = add_global(loop, array, (Argument){.constant = constant});
  if (status != MIRRORED_OK) constant_destroy(constant);
  return status;
}

MirroredStatus mirrored_parloop_add_constant(MirroredParloop *loop, const char *name,
                                             MirroredArray *array) {
  REQUIRE(loop);
  REQUIRE(name);
  REQUIRE(array);
  size_t index = loop->signature.count;
  return argument_status(loop, index, add_constant(loop, name, array));
}

static MirroredStatus add_without_data(MirroredParloop *loop, ArgumentKind kind,
                                       MirroredType type) {
  Argument argument = {kind, MIRRORED_READ, type, .rows = 1, .components = 1, .stride = 1};
  return add(loop, argument, NULL, (Binding){0});
}

static MirroredStatus add_index(MirroredParloop *loop, MirroredIndex index, MirroredType type) {
  const MirroredSet *set = loop->signature.set;
  if ((unsigned)index > MIRRORED_INDEX_LAYER)
    return FAIL_ARGUMENT("%d is not a MirroredIndex", (int)index);
  TRY(type_check(type));
  if (!type_is_integer(type) || type_info(type)->size < sizeof(int32_t))
    return FAIL_ARGUMENT("an index is a 32- or 64-bit integer, not %s", type_info(type)->name);
  if (index == MIRRORED_INDEX_LAYER && !set->extrusion)
    return FAIL_ARGUMENT("set \"%s\" is not extruded, so it has no layers", set_label(set));
  if (index == MIRRORED_INDEX_ELEMENT && type_info(type)->size == sizeof(int32_t) &&
      set_base(set)->size > (type == MIRRORED_INT32 ? INT32_MAX : UINT32_MAX))
    return FAIL_ARGUMENT("set \"%s\" has %zu elements, too many for %s", set_label(set),
                         set_base(set)->size, type_info(type)->name);
  return add_without_data(loop, index == MIRRORED_INDEX_LAYER ? ARGUMENT_LAYER : ARGUMENT_ELEMENT,
                          type);
}

MirroredStatus mirrored_parloop_add_index(MirroredParloop *loop, MirroredIndex index,
                                          MirroredType type) {
  REQUIRE(loop);
  size_t place = loop->signature.count;
  return argument_status(loop, place, add_index(loop, index, type));
}

MirroredStatus mirrored_parloop_add_unused(MirroredParloop *loop) {
  REQUIRE(loop);
  size_t index = loop->signature.count;
  return argument_status(loop, index, add_without_data(loop, ARGUMENT_UNUSED, MIRRORED_INT8));
}

/* ---- Joining ---- */

static MirroredStatus check_joins(const Argument *argument, const Argument *first) {
  if (argument->constant || argument->kind == ARGUMENT_UNUSED)
    return FAIL_ARGUMENT("it has no values in a parameter, so it cannot be joined");
  if (argument->type != first->type)
    return FAIL_ARGUMENT("it is %s, so it cannot join one of %s", type_info(argument->type)->name,
                         type_info(first->type)->name);
  return MIRRORED_OK;
}

MirroredStatus mirrored_parloop_join(MirroredParloop *loop, size_t count) {
  REQUIRE(loop);
  Signature *signature = &loop->signature;
  if (!count || count > signature->count)
    return loop_status(loop, FAIL_ARGUMENT("it has %zu arguments, so it cannot join the last %zu",
                                           signature->count, count));
  const size_t first = signature->count - count;
  for (size_t i = first; i < signature->count; i++)
    TRY(argument_status(loop, i,
                        check_joins(&signature->arguments[i], &signature->arguments[first])));
  for (size_t i = first + 1; i < signature->count; i++)
    signature->arguments[i].joins_previous = true;
  loop_forget_prepared(loop);
  return MIRRORED_OK;
}
