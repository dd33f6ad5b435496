#include "parloop/plan.h"

#include <string.h>

#include "array/ban.h"
#include "launch/job.h"
#include "parloop/footprint.h"
#include "parloop/traversal.h"

/* With deterministic=on, plans are the same whatever the number of threads. */
enum { DETERMINISTIC_THREADS = 16 };

size_t plan_threads(const MirroredContext *context, const Executor *executor) {
  if (context->options.deterministic) return DETERMINISTIC_THREADS;
  return size_max(executor_properties(executor)->compute_units, 1);
}

/* Its maps are in the order of their ids, so that the order of a loop's arguments does not count.
 */
typedef struct {
  LoopMaps loop; /* but for the values */
  MirroredSide side;
  Strategy strategy;
  DerivedKey key; /* after the maps comes a set that has a base, as if it were one */
} Request;

static void describe(const Signature *signature, const uint64_t *versions, const Layout *layout,
                     Request *request) {
  LoopMaps *loop = &request->loop;
  loop->set = signature->set;
  loop->shares_own_row = layout->shares_own_row;
  request->key.map_count = loop->count = signature->map_count;
  if (loop->set->base) request->key.maps[request->key.map_count++] = (MapVersion){loop->set->id, 0};
  for (size_t i = 0; i < signature->map_count; i++) {
    const MirroredMap *map = signature->maps[i];
    size_t place = 0;
    for (size_t other = 0; other < signature->map_count; other++)
      place += signature->maps[other]->id < map->id;
    loop->maps[place] = map;
    request->key.maps[place] = (MapVersion){map->id, versions[i]};
    loop->stored_maps |= (layout->stored_maps >> i & 1) << place;
  }
  request->key.variant = loop->stored_maps << 8 | (uint64_t)request->strategy << 2 |
                         (uint64_t)loop->shares_own_row << 1 | side_index(request->side);
}

/* An array of `turns` rows of the map's values in that order. With no map, each holds the number
 * that the order has for it. The array is new, so writing it cannot wait for another thread. */
static MirroredStatus store_table(MirroredContext *context, const MirroredMap *map,
                                  const void *values, bool is_wide, size_t turns,
                                  const size_t *order, MirroredArray **array) {
  const size_t width = map ? map_width(map) : 1;
  const MirroredType type = map ? map->values->type : MIRRORED_INT64;
  TRY(mirrored_array_create(context, is_wide ? MIRRORED_UINT64 : MIRRORED_UINT32, 2,
                            (size_t[]){turns, width}, array));
  mirrored_private_mark_internal(*array);
  HostAccess access;
  TRY(host_access_begin(&access, (*array)->span, MIRRORED_WRITE));
  const Table table = map ? map_table(map, values) : (Table){0};
  for (size_t turn = 0, next = 0; turn < turns; turn++) {
    size_t row = table_row_of_turn(&table, order, turn, turns);
    for (size_t column = 0; column < width; column++) {
      int64_t value = map ? integer_load(values, type, row * width + column) : (int64_t)row;
      index_store(access.data, is_wide, next++, value < 0 ? UINT64_MAX : (uint64_t)value);
    }
  }
  host_access_end(&access);
  return MIRRORED_OK;
}

/* Lists the blocks of both parts in one array. */
static MirroredStatus store_parts(const MirroredSet *set, const Traversal *traversal, Plan *plan) {
  const size_t size = set->size;
  const Colouring *colourings[PARTS] = {&traversal->colouring, &traversal->boundary};
  const size_t ends[PARTS + 1] = {0, size - traversal->boundary_size, size};
  size_t listed = 0;
  for (Part part = 0; part < PARTS; part++) {
    const Colouring *colouring = colourings[part];
    plan->parts[part] = (PlanPart){{ends[part], ends[part + 1]},
                                   {plan->phase_count, plan->phase_count + colouring->phase_count},
                                   colouring->unit_size,
                                   colouring->unit_order ? listed + 1 : 0};
    memcpy(plan->phases + plan->phase_count, colouring->phases,
           colouring->phase_count * sizeof *plan->phases);
    plan->phase_count += colouring->phase_count;
    if (colouring->unit_order) listed += colouring->units;
  }
  if (!listed) return MIRRORED_OK;
  size_t *blocks = new_zeros(listed, sizeof *blocks);
  if (!blocks) return FAIL_HOST_MEMORY("a plan");
  for (Part part = 0; part < PARTS; part++)
    if (colourings[part]->unit_order)
      memcpy(blocks + plan->parts[part].block_order - 1, colourings[part]->unit_order,
             colourings[part]->units * sizeof *blocks);
  MirroredStatus status = store_table(set->context, NULL, NULL, has_wide_elements(set), listed,
                                      blocks, &plan->block_order);
  free(blocks);
  return status;
}

/* The traversal counts a subset's elements from 0, and the plan as those of the base. */
static MirroredStatus store_traversal(const LoopMaps *loop, Traversal *traversal, Plan *plan) {
  const MirroredSet *set = loop->set;
  TRY(store_parts(set, traversal, plan));
  for (size_t turn = 0; traversal->order && set->elements && turn < set->size; turn++)
    traversal->order[turn] = set->elements[traversal->order[turn]];
  const size_t *order = traversal->order ? traversal->order : set->elements;
  if (order)
    TRY(store_table(set->context, NULL, NULL, has_wide_elements(set), set->size, order,
                    &plan->order));
  for (size_t i = 0; i < loop->count; i++) {
    const MirroredMap *map = loop->maps[i];
    if (order || map_table(map, NULL).is_wide != has_wide_targets(map))
      TRY(store_table(set->context, map, loop->values[i], has_wide_targets(map), set->size, order,
                      &plan->maps[i]));
  }
  return MIRRORED_OK;
}

static void destroy(Derived *derived) {
  Plan *plan = (Plan *)derived;
  mirrored_array_destroy(plan->order);
  mirrored_array_destroy(plan->block_order);
  for (size_t i = 0; i < COUNT_OF(plan->maps); i++) mirrored_array_destroy(plan->maps[i]);
  free(plan);
}

/* The job holds the maps. */
static MirroredStatus build(const Request *request, const Job *job, Derived **derived) {
  LoopMaps loop = request->loop;
  for (size_t i = 0; i < loop.count; i++) {
    if (map_version(loop.maps[i]) != request->key.maps[i].version) return MIRRORED_OK;
    loop.values[i] = job_address(job, i);
  }

  MirroredContext *context = loop.set->context;
  const size_t threads = plan_threads(context, context_executor(context, request->side));
  Footprint footprint;
  Traversal traversal;
  MirroredStatus status = footprint_find(&loop, &footprint);
  if (status == MIRRORED_OK)
    status = traversal_choose(&footprint, request->strategy, threads, &traversal);
  footprint_free(&loop, &footprint);
  TRY(status);

  size_t phases = traversal.colouring.phase_count + traversal.boundary.phase_count;
  Plan *plan = calloc(1, sizeof *plan + phases * sizeof(Phase));
  status = plan ? store_traversal(&loop, &traversal, plan) : FAIL_HOST_MEMORY("a plan");
  traversal_free(&traversal);
  if (status != MIRRORED_OK) {
    if (plan) destroy(&plan->derived);
    return status;
  }
  plan->derived.destroy = destroy;
  if (loop.count) counter_add(&context->counters, MIRRORED_PLAN_BUILDS, 1);
  *derived = &plan->derived;
  return MIRRORED_OK;
}

static MirroredStatus derive(const void *data, Derived **derived) {
  const Request *request = data;
  Job job;
  const LoopMaps *loop = &request->loop;
  job_init(&job, loop->set->context, MIRRORED_HOST);
  for (size_t i = 0; i < loop->count; i++)
    job_add(&job, map_span(loop->maps[i]), MIRRORED_READ, array_name(loop->maps[i]->values));
  TRY(job_begin(&job));
  return job_end(&job, build(request, &job, derived));
}

MirroredStatus plan_get(const Signature *signature, const uint64_t *versions, const Layout *layout,
                        MirroredSide side, Plan **plan) {
  Request request = {.side = side, .strategy = layout->strategy};
  describe(signature, versions, layout, &request);
  Derived *derived = NULL;
  MirroredStatus status =
      derived_get(&set_base(signature->set)->derived, &request.key, derive, &request, &derived);
  *plan = (Plan *)derived;
  return status;
}

void plan_release(Plan *plan) {
  derived_release((Derived *)plan);
}

MirroredArray *plan_map(const Plan *plan, const MirroredMap *map) {
  size_t place = 0;
  while (plan->derived.key.maps[place].id != map->id) place++;
  return plan->maps[place];
}
