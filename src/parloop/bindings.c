/* The data that a loop's arguments are bound to. */
#include "parloop/parloop.h"

MirroredStatus loop_check_context(const MirroredSet *set, const char *kind,
                                  const MirroredArray *array) {
  if (array_context(array) == set->context) return MIRRORED_OK;
  return FAIL_ARGUMENT("%s \"%s\" and set \"%s\" belong to different contexts", kind,
                       array_label(array), set_label(set));
}

MirroredStatus loop_check_sets(const MirroredSet *set, const MirroredDat *dat,
                               const MirroredMap *map) {
  TRY(loop_check_context(set, "Dat", dat->local));
  if (map && map->extrusion && map->extrusion != set->extrusion)
    return FAIL_ARGUMENT(
        "map \"%s\" is from an extruded set, but the loop is over set \"%s\", which "
        "has %s",
        map_label(map), set_label(set), set->extrusion ? "other layers" : "none");
  if (!map && dat->set != set_base(set))
    return FAIL_ARGUMENT("Dat \"%s\" is on set \"%s\" and has no map, but the loop is over another "
                         "set, \"%s\"",
                         dat_label(dat), set_label(dat->set), set_label(set));
  if (map && map->from != set_base(set))
    return FAIL_ARGUMENT("map \"%s\" is from set \"%s\", but the loop is over another set, \"%s\"",
                         map_label(map), set_label(map->from), set_label(set));
  if (map && map->to != dat->set)
    return FAIL_ARGUMENT("map \"%s\" is to set \"%s\", but Dat \"%s\" is on another set, \"%s\"",
                         map_label(map), set_label(map->to), dat_label(dat), set_label(dat->set));
  return MIRRORED_OK;
}

void loop_bind(MirroredParloop *loop, size_t index, Binding binding) {
  Binding old = loop->bindings[index];
  if (binding.dat) references_add(&binding.dat->references);
  if (!binding.dat && binding.span.storage) storage_retain(binding.span.storage);
  loop->bindings[index] = binding;
  loop->overlaps.is_known = false;
  if (old.dat) mirrored_dat_destroy(old.dat);
  if (!old.dat) storage_release(old.span.storage);
}

/* dat is NULL for a Global. */
static MirroredStatus rebind(MirroredParloop *loop, size_t index, MirroredDat *dat,
                             const MirroredArray *array) {
  const Signature *signature = &loop->signature;
  if (index >= signature->count)
    return FAIL_ARGUMENT("the loop has only %zu arguments, counted from 0", signature->count);
  const Argument *argument = &signature->arguments[index];
  const char *kind = dat ? "Dat" : "Global";
  if (!argument_has_data(argument)) return FAIL_ARGUMENT("it has no data to bind");
  if (argument->columns) return FAIL_ARGUMENT("it was added as a matrix, not a %s", kind);
  if ((argument->kind == ARGUMENT_GLOBAL) != !dat)
    return FAIL_ARGUMENT("it was added as a %s, not a %s", dat ? "Global" : "Dat", kind);
  const MirroredMap *map =
      argument->kind == ARGUMENT_INDIRECT ? signature->maps[argument->map] : NULL;
  TRY(dat ? loop_check_sets(signature->set, dat, map)
          : loop_check_context(signature->set, kind, array));
  size_t components = dat ? dat->components : array->count;
  if (array->type != argument->type || components != argument->stride)
    return FAIL_ARGUMENT("it was added with %zu components of %s, but %s \"%s\" has %zu of %s",
                         argument->stride, type_info(argument->type)->name, kind,
                         array_label(array), components, type_info(array->type)->name);
  loop_bind(loop, index, (Binding){dat, array->span});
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
