/* The two kernels that copy own points into a panel. */

/* The body of the first. A group takes a point: it subtracts any centre, scales it, and sums its
 * squares if they are wanted. The panel is in strips if is_special, and else in row order. It has
 * `tasks` rows, and was cleared if the points are sparse. */
#define MIRRORED_PACK_POINTS(call)                                                 \
  MIRRORED_LOCAL Real shared[GROUP_SIZE];                                          \
  for (size_t row = MIRRORED_GROUP; row < (call)->tasks; row += MIRRORED_GROUPS) { \
    Real norm = mirrored_pack_point(call, row, MIRRORED_ITEM);                     \
    MIRRORED_GROUP_REDUCE(MIRRORED_INC, norm, shared, GROUP_SIZE);                 \
    if (MIRRORED_ITEM == 0 && (call)->has_panel) (call)->own_norms[row] = norm;    \
  }

MIRRORED_FUNCTION Real mirrored_pack_point(const MirroredCall *call, size_t row, size_t item) {
  const MirroredEntries x = mirrored_entries(call, &call->own, row);
  const size_t step = call->is_special ? STRIP : 1;
  MIRRORED_GLOBAL Real *place = call->panel + row / step * call->dimensions * step + row % step;
  Real norm = 0;
  for (size_t k = item; k < x.count; k += GROUP_SIZE) {
    const size_t axis = mirrored_axis(&x, k);
    const Real centre = call->has_centre ? call->centre[axis] : 0;
    const Real value = (mirrored_entry(&x, k) - centre) * mirrored_scale(call, axis);
    place[axis * step] = call->erases ? 0 : value;
    norm = value * value + norm;
  }
  return norm;
}

/* The second: the mean of a few dense points, spread over them all. Any finite centre gives right
 * results, and a good one gives them sooner. */
MIRRORED_FUNCTION void mirrored_find_centre(const MirroredCall *call, size_t item, size_t items) {
  const size_t samples = mirrored_least(call->own.count, 32), apart = call->own.count / samples;
  for (size_t axis = item; axis < call->dimensions; axis += items) {
    const size_t along = axis * call->own.column_step;
    const Real base = mirrored_point(&call->own, 0)[along];
    Real sum = 0;
    for (size_t i = 1; i < samples; i++) sum += mirrored_point(&call->own, i * apart)[along] - base;
    const Real mean = base + sum / (Real)(int)samples;
    call->centre[axis] = MIRRORED_IS_FINITE(mean) ? mean : 0;
  }
}
