#include "array/availability.h"

#include <stdlib.h>

#include "base/hash.h"

enum { BOUNDARIES_PER_SET = 2, KEPT_NODES = 64, LARGEST_SLAB = 4096 };

/* Nodes that were allocated one by one would lie among the driver's own small allocations, and slow
 * down all of those. */
struct Slab {
  Slab *older;
  size_t count, total; /* of its own nodes, and with those of the older slabs */
  Boundary nodes[];
};

/* Into the boundaries before `at`, and the rest. */
static void split(Boundary *tree, size_t at, Boundary **before, Boundary **rest) {
  while (tree) {
    if (tree->at < at) {
      *before = tree;
      before = &tree->right;
      tree = tree->right;
    } else {
      *rest = tree;
      rest = &tree->left;
      tree = tree->left;
    }
  }
  *before = *rest = NULL;
}

static Boundary *join(Boundary *before, Boundary *after) {
  if (!before || !after) return before ? before : after;
  if (hash_mix(before->at) > hash_mix(after->at)) {
    before->right = join(before->right, after);
    return before;
  }
  after->left = join(before, after->left);
  return after;
}

static void add_spare(Availability *availability, Boundary *boundary) {
  boundary->right = availability->spares;
  availability->spares = boundary;
  availability->spare_count++;
}

static Boundary *take_spare(Availability *availability, size_t at, State state) {
  Boundary *boundary = availability->spares;
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the caller has reserved
  availability->spares = boundary->right;
  availability->spare_count--;
  *boundary = (Boundary){.at = at, .state = state};
  return boundary;
}

static void discard(Availability *availability, Boundary *tree) {
  if (!tree) return;
  discard(availability, tree->left);
  discard(availability, tree->right);
  add_spare(availability, tree);
}

static void add_spares(Availability *availability, Slab *slab) {
  for (size_t i = slab->count; i-- > 0;) add_spare(availability, &slab->nodes[i]);
}

static void free_newest_slab(Availability *availability) {
  Slab *slab = availability->slabs;
  availability->slabs = slab->older;
  free(slab);
}

static bool can_spare_a_slab(const Availability *availability) {
  const Slab *slab = availability->slabs;
  return slab && slab->total - slab->count >= size_max(availability->spares_wanted, KEPT_NODES);
}

/* For an empty tree, whose nodes are all spare. */
static void shrink(Availability *availability) {
  if (!can_spare_a_slab(availability)) return;
  while (can_spare_a_slab(availability)) free_newest_slab(availability);
  availability->spares = NULL;
  availability->spare_count = 0;
  for (Slab *slab = availability->slabs; slab; slab = slab->older) add_spares(availability, slab);
}

void availability_init(Availability *availability, size_t bytes, State state) {
  *availability = (Availability){.bytes = bytes, .first = state};
}

void availability_free(Availability *availability) {
  while (availability->slabs) free_newest_slab(availability);
  availability_init(availability, availability->bytes, availability->first);
}

Run availability_search(const Availability *availability, Range range) {
  Run run = {range, availability->first};
  for (const Boundary *tree = availability->root; tree;) {
    if (tree->at <= range.begin) {
      run.state = tree->state;
      tree = tree->right;
    } else {
      run.range.end = size_min(run.range.end, tree->at);
      tree = tree->left;
    }
  }
  return run;
}

State availability_sides(const Availability *availability, Range range) {
  State sides = STATE_BOTH;
  while (sides && !range_is_empty(range)) {
    Run run = availability_run(availability, range);
    if (!(run.state & STATE_ZERO)) sides &= run.state;
    range.begin = run.range.end;
  }
  return sides;
}

bool availability_reserve(Availability *availability, size_t calls) {
  availability->spares_wanted = size_max(availability->spares_wanted, calls * BOUNDARIES_PER_SET);
  if (availability->spare_count >= availability->spares_wanted) return true;
  const size_t total = availability->slabs ? availability->slabs->total : 0;
  const size_t count = size_max(availability->spares_wanted, size_min(total, LARGEST_SLAB));
  Slab *slab = malloc(sizeof *slab + count * sizeof *slab->nodes);
  if (!slab) return false;
  *slab = (Slab){availability->slabs, count, total + count};
  availability->slabs = slab;
  add_spares(availability, slab);
  return true;
}

static State state_at(const Availability *availability, size_t at) {
  return availability_run(availability, (Range){at, at + 1}).state;
}

void availability_set(Availability *availability, Range range, State state) {
  if (range_is_empty(range)) return;
  Run run = availability_run(availability, range);
  if (run.state == state && run.range.end == range.end) return;
  State previous = range.begin > 0 ? state_at(availability, range.begin - 1) : state;
  State next = range.end < availability->bytes ? state_at(availability, range.end) : state;

  Boundary *before = NULL;
  Boundary *inside = NULL;
  Boundary *after = NULL;
  split(availability->root, range.begin, &before, &after);
  split(after, range.end + 1, &inside, &after);
  discard(availability, inside);

  if (range.begin == 0) availability->first = state;
  if (previous != state) before = join(before, take_spare(availability, range.begin, state));
  if (next != state) after = join(take_spare(availability, range.end, next), after);
  availability->root = join(before, after);
  if (!availability->root) shrink(availability);
}
