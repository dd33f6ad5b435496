/* The grid of a launch and its groups. */
#include <string.h>

#include "kernel/kernel.h"
#include "launch/locals.h"

enum { GPU_GROUP_SIZE = 256, GPU_ROW = 32, CPU_GROUP_SIZE = 1024, GROUPS_PER_UNIT = 4 };

static size_t largest_divisor(size_t number, size_t limit) {
  size_t divisor = size_max(size_min(number, limit), 1);
  while (number % divisor) divisor--;
  return divisor;
}

/* SIZE_MAX if it is more. */
static size_t volume(const size_t extents[GRID_AXES]) {
  size_t size = 1;
  for (size_t axis = 0; axis < GRID_AXES; axis++)
    if (__builtin_mul_overflow(size, extents[axis], &size)) return SIZE_MAX;
  return size;
}

/* The groups fill the grid exactly, so that a kernel needs no guard. They are as long in the first
 * dimension as can be, but leave some for every compute unit. */
static void choose_group(const DeviceProperties *device, const Built *built, GridLaunch *launch) {
  size_t room = size_min(built->facts.max_group_size, built->roomy_group_size);
  room = size_min(room, device->max_group_size);
  room = size_min(room, device->is_cpu ? CPU_GROUP_SIZE : GPU_GROUP_SIZE);
  size_t fair = volume(launch->items) / (GROUPS_PER_UNIT * device->compute_units);
  room = size_min(room, size_max(fair, device->is_cpu ? 1 : GPU_ROW));
  for (size_t axis = 0; axis < GRID_AXES; axis++) {
    size_t limit = size_min(room, device->max_group_extents[axis]);
    launch->group[axis] = largest_divisor(launch->items[axis], limit);
    room /= launch->group[axis];
  }
}

static MirroredStatus check_size(const DeviceProperties *device, const Built *built,
                                 const size_t *group) {
  const size_t *required = built->facts.required_group;
  if (required[0] && memcmp(required, group, GRID_AXES * sizeof *group) != 0)
    return FAIL_ARGUMENT(
        "the group is %zu by %zu by %zu, but the source requires %zu by %zu by %zu", group[0],
        group[1], group[2], required[0], required[1], required[2]);
  size_t size = volume(group);
  if (size > built->facts.max_group_size)
    return FAIL_ARGUMENT("the group has %zu work-items, but \"%s\" allows this kernel %zu", size,
                         device->name, built->facts.max_group_size);
  return locals_check_group(device, size, built->roomy_group_size);
}

static MirroredStatus check_axis(const DeviceProperties *device, size_t axis, size_t items,
                                 size_t group) {
  if (group > device->max_group_extents[axis])
    return FAIL_ARGUMENT("the group's extent is %zu, but \"%s\" allows %zu", group, device->name,
                         device->max_group_extents[axis]);
  if (!group || items % group)
    return FAIL_ARGUMENT("the group's extent, %zu, does not divide the grid's, %zu; round the grid "
                         "up, and guard the kernel",
                         group, items);
  if (items / group > device->max_grid_groups[axis])
    return FAIL_ARGUMENT("the grid has %zu groups of %zu, but \"%s\" allows %zu", items / group,
                         group, device->name, device->max_grid_groups[axis]);
  return MIRRORED_OK;
}

MirroredStatus grid_choose(const DeviceProperties *device, const Built *built, int ndim,
                           const size_t *grid, const size_t *group, GridLaunch *launch) {
  if (ndim < 1 || ndim > GRID_AXES)
    return FAIL_ARGUMENT("a grid has 1 to %d dimensions, not %d", GRID_AXES, ndim);
  launch->ndim = (unsigned)ndim;
  const size_t *required = built->facts.required_group;
  for (unsigned axis = 0; axis < GRID_AXES; axis++) {
    launch->items[axis] = axis < launch->ndim ? grid[axis] : 1;
    launch->group[axis] = !group ? required[axis] : axis < launch->ndim ? group[axis] : 1;
  }
  if (grid_is_empty(launch)) return MIRRORED_OK;
  if (volume(launch->items) == SIZE_MAX)
    return FAIL_ARGUMENT("a size_t cannot count a grid of %zu by %zu by %zu", launch->items[0],
                         launch->items[1], launch->items[2]);
  if (!group && !required[0]) choose_group(device, built, launch);
  TRY(check_size(device, built, launch->group));
  for (size_t axis = 0; axis < GRID_AXES; axis++)
    TRY_IN(check_axis(device, axis, launch->items[axis], launch->group[axis]), "dimension %zu",
           axis);
  return MIRRORED_OK;
}
