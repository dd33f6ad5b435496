/* Making a loop, and binding its arguments. */
#include "parloop/parloop.h"

#include "launch/tokens.h"

static MirroredStatus argument_status(const MirroredParloop *loop, size_t index,
                                      MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("parloop \"%s\", argument %zu", loop->name, index);
  return status;
}

MirroredStatus mirrored_parloop_create(MirroredSet *set, const char *name, const char *source,
                                       MirroredParloop **loop) {
  REQUIRE(loop);
  *loop = NULL;
  REQUIRE(set);
  REQUIRE(name);
  REQUIRE(source);
  if (!is_identifier(name))
    return FAIL_ARGUMENT("parloop \"%s\": the name must be that of the kernel, a C identifier",
                         name);
  MirroredParloop *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a parloop");
  made->references = 1;
  made->signature.set = set;
  references_add(&set->references);
  MirroredStatus status = name_assign(&made->name, name);
  if (status == MIRRORED_OK) status = name_assign(&made->source, source);
  if (status == MIRRORED_OK) {
    *loop = made;
  } else {
    mirrored_parloop_destroy(made);
  }
  return status;
}

/* Takes references to the new data, and drops those to the old. */
static void bind(MirroredParloop *loop, size_t index, Binding binding) {
  Binding old = loop->bindings[index];
  if (binding.dat) references_add(&binding.dat->references);
  if (!binding.dat && binding.span.storage) storage_retain(binding.span.storage);
  loop->bindings[index] = binding;
  loop->overlaps.is_known = false;
  if (old.dat) mirrored_dat_destroy(old.dat);
  if (!old.dat) storage_release(old.span.storage);
}

static void clear_both_sides(MirroredParloop *loop) {
  for (size_t i = 0; i < COUNT_OF(loop->prepared); i++) prepared_clear(&loop->prepared[i]);
}

MirroredStatus mirrored_parloop_retain(MirroredParloop *loop) {
  REQUIRE(loop);
  references_add(&loop->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_parloop_destroy(MirroredParloop *loop) {
  if (!loop || !references_drop(&loop->references)) return MIRRORED_OK;
  const Signature *signature = &loop->signature;
  clear_both_sides(loop);
  for (size_t i = 0; i < signature->count; i++) bind(loop, i, (Binding){0});
  for (size_t i = 0; i < signature->map_count; i++) mirrored_map_destroy(signature->maps[i]);
  mirrored_set_destroy(signature->set);
  free(loop->source);
  free(loop->name);
  free(loop);
  return MIRRORED_OK;
}

/* ---- Checks ---- */

static MirroredStatus check_context(const MirroredSet *set, const char *kind,
                                    const MirroredArray *array) {
  if (array_context(array) == set->context) return MIRRORED_OK;
  return FAIL_ARGUMENT("%s \"%s\" and set \"%s\" belong to different contexts", kind,
                       array_label(array), set_label(set));
}

static MirroredStatus check_sets(const MirroredSet *set, const MirroredDat *dat,
                                 const MirroredMap *map) {
  TRY(check_context(set, "Dat", dat->local));
  if (!map && dat->set != set)
    return FAIL_ARGUMENT("Dat \"%s\" is on set \"%s\" and has no map, but the loop is over another "
                         "set, \"%s\"",
                         dat_label(dat), set_label(dat->set), set_label(set));
  if (map && map->from != set)
    return FAIL_ARGUMENT("map \"%s\" is from set \"%s\", but the loop is over another set, \"%s\"",
                         map_label(map), set_label(map->from), set_label(set));
  if (map && map->to != dat->set)
    return FAIL_ARGUMENT("map \"%s\" is to set \"%s\", but Dat \"%s\" is on another set, \"%s\"",
                         map_label(map), set_label(map->to), dat_label(dat), set_label(dat->set));
  return MIRRORED_OK;
}

/* ---- Adding ---- */

static MirroredStatus add(MirroredParloop *loop, Argument argument, MirroredMap *map,
                          Binding binding) {
  Signature *signature = &loop->signature;
  if ((unsigned)argument.access > MIRRORED_READ_WRITE)
    TRY(access_check_reduction(argument.access, argument.type));
  while (map && argument.map < signature->map_count && signature->maps[argument.map] != map)
    argument.map++;
  bool is_new_map = map && argument.map == signature->map_count;
  if (signature->count + signature->map_count + is_new_map >= LOOP_MAX_OPERANDS)
    return FAIL_ARGUMENT("a loop has at most %d arguments and distinct maps together",
                         LOOP_MAX_OPERANDS);
  if (is_new_map) {
    references_add(&map->references);
    signature->maps[signature->map_count++] = map;
  }
  signature->arguments[signature->count] = argument;
  bind(loop, signature->count++, binding);
  clear_both_sides(loop);
  return MIRRORED_OK;
}

static MirroredStatus add_dat(MirroredParloop *loop, MirroredDat *dat, MirroredMap *map,
                              MirroredAccess access) {
  TRY(check_sets(loop->signature.set, dat, map));
  Argument argument = {.kind = map ? ARGUMENT_INDIRECT : ARGUMENT_DIRECT,
                       .access = access,
                       .type = dat->local->type,
                       .rows = map ? map->arity : 1,
                       .components = dat->components};
  return add(loop, argument, map, (Binding){dat, dat->local->span});
}

static MirroredStatus add_global(MirroredParloop *loop, const MirroredArray *global,
                                 MirroredAccess access) {
  TRY(check_context(loop->signature.set, "Global", global));
  if (access == MIRRORED_WRITE || access == MIRRORED_READ_WRITE)
    return FAIL_ARGUMENT("every element shares Global \"%s\", so it takes READ, INC, MIN or MAX, "
                         "not %s",
                         array_label(global), access_name(access));
  Argument argument = {.kind = ARGUMENT_GLOBAL,
                       .access = access,
                       .type = global->type,
                       .rows = 1,
                       .components = global->count};
  return add(loop, argument, NULL, (Binding){NULL, global->span});
}

MirroredStatus mirrored_parloop_add_dat(MirroredParloop *loop, MirroredDat *dat, MirroredMap *map,
                                        MirroredAccess access) {
  REQUIRE(loop);
  REQUIRE(dat);
  size_t index = loop->signature.count;
  return argument_status(loop, index, add_dat(loop, dat, map, access));
}

MirroredStatus mirrored_parloop_add_global(MirroredParloop *loop, MirroredArray *global,
                                           MirroredAccess access) {
  REQUIRE(loop);
  REQUIRE(global);
  size_t index = loop->signature.count;
  return argument_status(loop, index, add_global(loop, global, access));
}

/* ---- Rebinding ---- */

/* dat is NULL for a Global. */
static MirroredStatus rebind(MirroredParloop *loop, size_t index, MirroredDat *dat,
                             const MirroredArray *array) {
  const Signature *signature = &loop->signature;
  if (index >= signature->count)
    return FAIL_ARGUMENT("the loop has only %zu arguments, counted from 0", signature->count);
  const Argument *argument = &signature->arguments[index];
  const char *kind = dat ? "Dat" : "Global";
  if ((argument->kind == ARGUMENT_GLOBAL) != !dat)
    return FAIL_ARGUMENT("it was added as a %s, not a %s", dat ? "Global" : "Dat", kind);
  const MirroredMap *map =
      argument->kind == ARGUMENT_INDIRECT ? signature->maps[argument->map] : NULL;
  TRY(dat ? check_sets(signature->set, dat, map) : check_context(signature->set, kind, array));
  size_t components = dat ? dat->components : array->count;
  if (array->type != argument->type || components != argument->components)
    return FAIL_ARGUMENT("it was added with %zu components of %s, but %s \"%s\" has %zu of %s",
                         argument->components, type_info(argument->type)->name, kind,
                         array_label(array), components, type_info(array->type)->name);
  bind(loop, index, (Binding){dat, array->span});
  return MIRRORED_OK;
}

MirroredStatus mirrored_parloop_set_dat(MirroredParloop *loop, size_t argument, MirroredDat *dat) {
  REQUIRE(loop);
  REQUIRE(dat);
  return argument_status(loop, argument, rebind(loop, argument, dat, dat->local));
}

MirroredStatus mirrored_parloop_set_global(MirroredParloop *loop, size_t argument,
                                           MirroredArray *global) {
  REQUIRE(loop);
  REQUIRE(global);
  return argument_status(loop, argument, rebind(loop, argument, NULL, global));
}
