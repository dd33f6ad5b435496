#include "array/ban.h"

#include "array/array.h"

Shortfall storage_shortfall(const Storage *storage, Range range, MirroredSide to, State enough) {
  Shortfall shortfall = {.to = to};
  for (Run run; !range_is_empty(range); range.begin = run.range.end) {
    run = availability_run(&storage->availability, range);
    if (run.state & enough) continue;
    shortfall.hull = ranges_hull(shortfall.hull, run.range);
    shortfall.bytes += range_size(run.range);
  }
  return shortfall;
}

static Shortfall find_stale(const Storage *storage, Range range, MirroredSide side) {
  return storage_shortfall(storage, range, side, side | STATE_ZERO);
}

MirroredStatus mirrored_array_bytes_to_copy(const MirroredArray *array, MirroredSide side,
                                            MirroredAccess access, size_t *bytes) {
  REQUIRE(bytes);
  *bytes = 0;
  REQUIRE(array);
  if (!access_is_valid(access))
    return array_status(array, FAIL_ARGUMENT("%d is not a MirroredAccess", (int)access));
  TRY(array_status(array, context_resolve_side(array_context(array), &side)));
  if (access == MIRRORED_WRITE) return MIRRORED_OK;
  Storage *storage = array->span.storage;
  lock_take(&storage->lock);
  *bytes = find_stale(storage, array->span.range, side).bytes;
  lock_give(&storage->lock);
  return MIRRORED_OK;
}

/* ---- Regions ---- */

MirroredStatus mirrored_context_forbid_copies_begin(MirroredContext *context) {
  REQUIRE(context);
  context->bans++;
  return MIRRORED_OK;
}

MirroredStatus mirrored_context_forbid_copies_end(MirroredContext *context) {
  REQUIRE(context);
  for (size_t bans = context->bans; bans;)
    if (atomic_compare_exchange_weak(&context->bans, &bans, bans - 1)) return MIRRORED_OK;
  return FAIL_ARGUMENT("%s: context \"%s\" does not forbid copies, so there is no region to end",
                       __func__, context->resource);
}

/* ---- The library's own ---- */

void mirrored_private_mark_internal(MirroredArray *array) {
  array->span.storage->is_internal = true;
}

MirroredStatus array_create_table(MirroredContext *context, MirroredType type, int ndim,
                                  const size_t *shape, const void *data, MirroredArray **table) {
  TRY(mirrored_array_create_from(context, type, ndim, shape, data, table));
  mirrored_private_mark_internal(*table);
  return MIRRORED_OK;
}

/* ---- Refusing ---- */

MirroredStatus ban_refuse(Shortfall shortfall, const char *remedy) {
  if (!shortfall.bytes) return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_FORBIDDEN,
              "copies are forbidden here, but %zu bytes, within bytes %zu to %zu, would go to the "
              "%s; %s",
              shortfall.bytes, shortfall.hull.begin, shortfall.hull.end, side_name(shortfall.to),
              remedy);
}

MirroredStatus ban_check(const Storage *storage, Range range, MirroredSide side) {
  if (!ban_covers(storage)) return MIRRORED_OK;
  return ban_refuse(find_stale(storage, range, side),
                    "use it only on the side that has it, or call mirrored_array_prefetch first");
}

MirroredStatus span_check_ban(Span span, MirroredSide side, const char *name) {
  Storage *storage = span.storage;
  if (!storage || !ban_covers(storage)) return MIRRORED_OK;
  lock_take(&storage->lock);
  MirroredStatus status = ban_check(storage, span.range, side);
  lock_give(&storage->lock);
  TRY_IN(status, "array \"%s\"", name_label(name ? name : storage->name));
  return MIRRORED_OK;
}

MirroredStatus mirrored_private_check_return(const MirroredArray *array, const char *remedy) {
  const Span span = array->span;
  if (!ban_covers(span.storage) || span.storage->one_buffer ||
      context_active_side(span.storage->context) == MIRRORED_HOST)
    return MIRRORED_OK;
  return array_status(
      array, ban_refuse((Shortfall){MIRRORED_HOST, span.range, range_size(span.range)}, remedy));
}
