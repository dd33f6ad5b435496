#include "parloop/plan.h"

#include <string.h>

#include "launch/job.h"
#include "parloop/traversal.h"

/* With deterministic=on, plans are the same whatever the number of threads. */
enum { DETERMINISTIC_THREADS = 16 };

/* Its maps are in the order of their ids, so that the order of a loop's arguments does not count.
 */
typedef struct {
  MirroredSet *set;
  MirroredSide side;
  Strategy strategy;
  bool shares_own_row;
  uint64_t stored_maps;
  const MirroredMap *maps[LOOP_MAX_OPERANDS];
  DerivedKey key;
} Request;

static void describe(const Signature *signature, const uint64_t *versions, const Layout *layout,
                     Request *request) {
  request->key.map_count = signature->map_count;
  for (size_t i = 0; i < signature->map_count; i++) {
    const MirroredMap *map = signature->maps[i];
    size_t place = 0;
    for (size_t other = 0; other < signature->map_count; other++)
      place += signature->maps[other]->id < map->id;
    request->maps[place] = map;
    request->key.maps[place] = (MapVersion){map->id, versions[i]};
    request->stored_maps |= (layout->stored_maps >> i & 1) << place;
  }
  request->key.variant = request->stored_maps << 8 | (uint64_t)request->strategy << 2 |
                         (uint64_t)request->shares_own_row << 1 | side_index(request->side);
}

static void find_footprint(const Request *request, const Job *job, Footprint *footprint) {
  *footprint = (Footprint){
      .size = request->set->size, .count = request->key.map_count, .own_space = NO_SPACE};
  for (size_t i = 0; i < footprint->count; i++) {
    const MirroredMap *map = request->maps[i];
    footprint->tables[i] = map_table(map, job_address(job, i));
    footprint->ghosts[i] = map->to->rows - map->to->size;
    footprint->spaces[i] = NO_SPACE;
    if (!(request->stored_maps >> i & 1)) continue;
    size_t space = 0;
    while (!(request->stored_maps >> space & 1) || request->maps[space]->to != map->to) space++;
    footprint->spaces[i] = space;
    if (request->shares_own_row && map->to == request->set) footprint->own_space = space;
  }
}

/* An array of the table's rows in that order. A table with no values holds each row's own index.
 * The array is new, so writing it cannot wait for another thread. */
static MirroredStatus store_table(MirroredContext *context, const Table *table, const size_t *order,
                                  MirroredArray **array) {
  bool is_wide = needs_wide_index(table->targets);
  TRY(mirrored_array_create(context, is_wide ? MIRRORED_UINT64 : MIRRORED_UINT32, 2,
                            (size_t[]){table->rows, table->arity}, array));
  HostAccess access;
  TRY(host_access_begin(&access, (*array)->span, MIRRORED_WRITE));
  for (size_t turn = 0, next = 0; turn < table->rows; turn++) {
    size_t row = order_at(order, turn);
    for (size_t column = 0; column < table->arity; column++)
      index_store(access.data, is_wide, next++, table->values ? table_at(table, row, column) : row);
  }
  host_access_end(&access);
  return MIRRORED_OK;
}

/* Lists the blocks of both parts in one array. */
static MirroredStatus store_parts(MirroredContext *context, size_t size, const Traversal *traversal,
                                  Plan *plan) {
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
  MirroredStatus status = store_table(
      context, &(Table){.rows = listed, .arity = 1, .targets = size}, blocks, &plan->block_order);
  free(blocks);
  return status;
}

static MirroredStatus store_traversal(MirroredContext *context, const Footprint *footprint,
                                      const Traversal *traversal, Plan *plan) {
  TRY(store_parts(context, footprint->size, traversal, plan));
  Table elements = {.rows = footprint->size, .arity = 1, .targets = footprint->size};
  if (traversal->order) TRY(store_table(context, &elements, traversal->order, &plan->order));
  for (size_t i = 0; i < footprint->count; i++) {
    const Table *table = &footprint->tables[i];
    if (traversal->order || table->is_wide != needs_wide_index(table->targets))
      TRY(store_table(context, table, traversal->order, &plan->maps[i]));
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
  for (size_t i = 0; i < request->key.map_count; i++)
    if (map_version(request->maps[i]) != request->key.maps[i].version) return MIRRORED_OK;

  MirroredContext *context = request->set->context;
  size_t threads = executor_properties(context_executor(context, request->side))->compute_units;
  if (context->options.deterministic) threads = DETERMINISTIC_THREADS;
  Footprint footprint;
  Traversal traversal;
  find_footprint(request, job, &footprint);
  TRY(traversal_choose(&footprint, request->strategy, size_max(threads, 1), &traversal));

  size_t phases = traversal.colouring.phase_count + traversal.boundary.phase_count;
  Plan *plan = calloc(1, sizeof *plan + phases * sizeof(Phase));
  MirroredStatus status =
      plan ? store_traversal(context, &footprint, &traversal, plan) : FAIL_HOST_MEMORY("a plan");
  traversal_free(&traversal);
  if (status != MIRRORED_OK) {
    if (plan) destroy(&plan->derived);
    return status;
  }
  plan->derived.destroy = destroy;
  if (footprint.count) counter_add(&context->counters, MIRRORED_PLAN_BUILDS, 1);
  *derived = &plan->derived;
  return MIRRORED_OK;
}

static MirroredStatus derive(const void *data, Derived **derived) {
  const Request *request = data;
  Job job;
  job_init(&job, request->set->context, MIRRORED_HOST);
  for (size_t i = 0; i < request->key.map_count; i++)
    job_add(&job, map_span(request->maps[i]), MIRRORED_READ, array_name(request->maps[i]->values));
  TRY(job_begin(&job));
  return job_end(&job, build(request, &job, derived));
}

MirroredStatus plan_get(const Signature *signature, const uint64_t *versions, const Layout *layout,
                        MirroredSide side, Plan **plan) {
  Request request = {.set = signature->set,
                     .side = side,
                     .strategy = layout->strategy,
                     .shares_own_row = layout->shares_own_row};
  describe(signature, versions, layout, &request);
  Derived *derived = NULL;
  MirroredStatus status =
      derived_get(&signature->set->derived, &request.key, derive, &request, &derived);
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
