/* Which arguments of a loop may share storage. This is checked at a run, and not as arguments are
 * bound, so that two of them can swap their data. */
#include "parloop/parloop.h"

static MirroredStatus check_pair(const Signature *signature, const Binding *bindings, size_t first,
                                 size_t second, Overlaps *overlaps) {
  const Argument *a = &signature->arguments[first];
  const Argument *b = &signature->arguments[second];
  const Binding *x = &bindings[first];
  const Binding *y = &bindings[second];
  /* A rank with no rows must refuse what the others do. */
  bool is_same_distributed = x->dat && x->dat == y->dat && x->dat->halo;
  if (!spans_overlap(x->span, y->span) && !is_same_distributed) return MIRRORED_OK;
  if (!argument_stores(a) && !argument_stores(b)) return MIRRORED_OK;

  if (a->is_located || a->is_place || b->is_located || b->is_place)
    return FAIL_ARGUMENT("argument %zu: \"%s\" overlaps argument %zu, \"%s\"; a value with a place "
                         "may overlap nothing",
                         second, name_label(binding_name(y)), first, name_label(binding_name(x)));

  bool are_dats = x->dat && y->dat;
  bool have_same_rows = are_dats && x->dat->set == y->dat->set && spans_equal(x->span, y->span);
  if (have_same_rows && a->kind == ARGUMENT_DIRECT && b->kind == ARGUMENT_DIRECT)
    return MIRRORED_OK;
  if (a->access != b->access || !access_is_reduction(a->access))
    return FAIL_ARGUMENT(
        "argument %zu: \"%s\" (%s) overlaps argument %zu, \"%s\" (%s); arguments may overlap only "
        "if both are READ, both INC, both MIN, both MAX, or both direct over the same rows",
        second, name_label(binding_name(y)), access_name(b->access), first,
        name_label(binding_name(x)), access_name(a->access));

  /* A Global is combined after all the elements, so it cannot race with a Dat. */
  if (are_dats && !have_same_rows) overlaps->needs_one_worker = true;
  if (!x->dat && !y->dat) overlaps->globals_overlap = true;
  return MIRRORED_OK;
}

static MirroredStatus check_maps_are_kept(const Signature *signature, const Binding *binding,
                                          size_t index) {
  for (size_t i = 0; i < signature->map_count; i++)
    if (spans_overlap(binding->span, signature->maps[i]->values->span))
      return FAIL_ARGUMENT("argument %zu: \"%s\" (%s) overlaps the values of map \"%s\", which the "
                           "loop uses",
                           index, name_label(binding_name(binding)),
                           access_name(signature->arguments[index].access),
                           map_label(signature->maps[i]));
  return MIRRORED_OK;
}

static MirroredStatus overlaps_find(const Signature *signature, const Binding *bindings,
                                    Overlaps *overlaps) {
  *overlaps = (Overlaps){0};
  for (size_t i = 0; i < signature->count; i++) {
    for (size_t earlier = 0; earlier < i; earlier++)
      TRY(check_pair(signature, bindings, earlier, i, overlaps));
    if (argument_stores(&signature->arguments[i]))
      TRY(check_maps_are_kept(signature, &bindings[i], i));
  }
  overlaps->is_known = true;
  return MIRRORED_OK;
}

MirroredStatus loop_check_overlaps(MirroredParloop *loop) {
  if (loop->overlaps.is_known) return MIRRORED_OK;
  return loop_status(loop, overlaps_find(&loop->signature, loop->bindings, &loop->overlaps));
}
