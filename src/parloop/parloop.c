/* Making and destroying a loop. */
#include "parloop/parloop.h"

#include "device/census.h"
#include "launch/source_text.h"
#include "launch/tokens.h"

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
  if (status == MIRRORED_OK) status = loop_status(made, source_text_assign(&made->source, source));
  if (status == MIRRORED_OK) {
    *loop = made;
    census_add(set->context, "loop", made, &made->name);
  } else {
    mirrored_parloop_destroy(made);
  }
  return status;
}

void loop_forget_prepared(MirroredParloop *loop) {
  for (size_t i = 0; i < COUNT_OF(loop->prepared); i++) prepared_clear(&loop->prepared[i]);
}

void constant_destroy(Constant *constant) {
  if (constant) free(constant->name);
  free(constant);
}

MirroredStatus mirrored_parloop_retain(MirroredParloop *loop) {
  REQUIRE(loop);
  references_add(&loop->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_parloop_destroy(MirroredParloop *loop) {
  if (!loop || !references_drop(&loop->references)) return MIRRORED_OK;
  census_remove(loop->signature.set->context, loop);
  const Signature *signature = &loop->signature;
  loop_forget_prepared(loop);
  for (size_t i = 0; i < signature->count; i++) {
    loop_bind(loop, i, (Binding){0});
    constant_destroy(signature->arguments[i].constant);
  }
  for (size_t i = 0; i < signature->map_count; i++) mirrored_map_destroy(signature->maps[i]);
  mirrored_set_destroy(signature->set);
  settings_free(&loop->settings);
  free(loop->source);
  free(loop->name);
  free(loop);
  return MIRRORED_OK;
}

MirroredStatus mirrored_parloop_set_region(MirroredParloop *loop, MirroredRegion region) {
  REQUIRE(loop);
  Signature *signature = &loop->signature;
  if ((unsigned)region > MIRRORED_REGION_INTERIOR_FACETS)
    return loop_status(loop, FAIL_ARGUMENT("%d is not a MirroredRegion", (int)region));
  if (region == signature->region) return MIRRORED_OK;
  if (!signature->set->extrusion)
    return loop_status(loop, FAIL_ARGUMENT("set \"%s\" is not extruded, so it has no regions",
                                           set_label(signature->set)));
  if (signature->count)
    return loop_status(loop, FAIL_ARGUMENT("set its region before adding arguments"));
  signature->region = region;
  loop_forget_prepared(loop);
  return MIRRORED_OK;
}
