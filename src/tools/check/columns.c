/* A loop over a subset of uneven columns under each strategy, with most kinds of argument. */
#include "groups.h"

extern const char ascend_text[];

static void ascend(const int32_t indices[2], const int32_t *heights, int32_t *sums, int32_t *most,
                   int32_t *place);
#include "kernels/ascend.c" // NOLINT(bugprone-suspicious-include)

/* Column i lies between the stacks of nodes i and i + 1. Each node has a height and a sum. */
enum { LAYERS = 5, STACK = LAYERS + 1, ENTRIES = 2, COMPONENTS = 2 };

typedef struct {
  size_t columns, nodes, taken;
  int32_t *layers, *lowest, *elements, *heights, *sums;
  int32_t most, place;
} Mesh;

static Mesh mesh_draw(Trial *trial) {
  Mesh mesh = {.columns = trial_length(trial) / 16, .most = -1};
  mesh.nodes = (mesh.columns + 1) * STACK;
  mesh.layers = trial_allocate(trial, mesh.columns, 2 * sizeof(int32_t));
  mesh.lowest = trial_allocate(trial, mesh.columns, ENTRIES * sizeof(int32_t));
  mesh.elements = trial_allocate(trial, mesh.columns, sizeof(int32_t));
  mesh.heights = trial_allocate(trial, mesh.nodes, sizeof(int32_t));
  mesh.sums = trial_allocate(trial, mesh.nodes, COMPONENTS * sizeof(int32_t));
  for (size_t i = 0; i < mesh.nodes; i++) mesh.heights[i] = (int32_t)(trial_random(trial) % 99);
  for (size_t i = 0; i < mesh.columns; i++) {
    const int32_t bottom = (int32_t)(trial_random(trial) % 3);
    mesh.layers[2 * i] = bottom;
    mesh.layers[2 * i + 1] = LAYERS - (int32_t)(trial_random(trial) % 4);
    mesh.lowest[ENTRIES * i] = (int32_t)(i * STACK) + bottom;
    mesh.lowest[ENTRIES * i + 1] = i % 7 ? (int32_t)((i + 1) * STACK) + bottom : -1;
    if (i % 5) mesh.elements[mesh.taken++] = (int32_t)i;
  }
  return mesh;
}

/* The loop's map swaps the entries. Places ascend, so the first of equal values is kept. */
static void visit_cell(Mesh *mesh, size_t column, int32_t layer) {
  int32_t rows[ENTRIES], heights[ENTRIES], sums[ENTRIES] = {0}, most = 0, place = 0;
  for (size_t k = 0; k < ENTRIES; k++) {
    const int32_t lowest = mesh->lowest[ENTRIES * column + 1 - k];
    rows[k] = lowest < 0 ? -1 : lowest + layer - mesh->layers[2 * column];
    heights[k] = rows[k] < 0 ? 0 : mesh->heights[rows[k]];
  }
  ascend((int32_t[]){(int32_t)column, layer}, heights, sums, &most, &place);
  for (size_t k = 0; k < ENTRIES; k++)
    if (rows[k] >= 0) mesh->sums[COMPONENTS * rows[k] + 1] += sums[k];
  if (most > mesh->most) mesh->most = most, mesh->place = place;
}

static MirroredArray *new_table(Trial *trial, size_t rows, size_t columns, const int32_t *values) {
  MirroredArray *array;
  must(trial, mirrored_array_create_from(trial_context(trial), MIRRORED_INT32, 2,
                                         (size_t[]){rows, columns}, values, &array));
  return trial_own(trial, OWNED_ARRAY, array);
}

/* results has the sums, the greatest value and its place. */
static MirroredParloop *new_loop(Trial *trial, const Mesh *mesh, MirroredArray *const results[3]) {
  MirroredSet *base, *nodes, *columns, *subset;
  MirroredMap *map, *swapped;
  MirroredDat *heights, *sums;
  MirroredParloop *loop;
  must(trial, mirrored_set_create(trial_context(trial), mesh->columns, &base));
  trial_own(trial, OWNED_SET, base);
  must(trial, mirrored_set_create(trial_context(trial), mesh->nodes, &nodes));
  trial_own(trial, OWNED_SET, nodes);
  must(trial, mirrored_set_create_extruded_unevenly(
                  base, new_table(trial, mesh->columns, 2, mesh->layers), &columns));
  trial_own(trial, OWNED_SET, columns);
  must(trial, mirrored_set_create_subset(columns, new_table(trial, mesh->taken, 1, mesh->elements),
                                         &subset));
  trial_own(trial, OWNED_SET, subset);
  must(trial, mirrored_map_create_extruded(columns, nodes,
                                           new_table(trial, mesh->columns, ENTRIES, mesh->lowest),
                                           (int64_t[]){1, 1}, NULL, &map));
  must(trial, mirrored_map_allow_negative(trial_own(trial, OWNED_MAP, map)));
  must(trial, mirrored_map_create_selection(map, ENTRIES, (size_t[]){1, 0}, &swapped));
  trial_own(trial, OWNED_MAP, swapped);
  must(trial, mirrored_dat_wrap(nodes, new_table(trial, mesh->nodes, 1, mesh->heights), &heights));
  trial_own(trial, OWNED_DAT, heights);
  must(trial, mirrored_dat_wrap(nodes, results[0], &sums));
  trial_own(trial, OWNED_DAT, sums);

  must(trial, mirrored_parloop_create(subset, "ascend", ascend_text, &loop));
  trial_own(trial, OWNED_LOOP, loop);
  must(trial, mirrored_parloop_add_index(loop, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  must(trial, mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  must(trial, mirrored_parloop_join(loop, 2));
  must(trial, mirrored_parloop_add_dat(loop, heights, swapped, MIRRORED_READ));
  must(trial, mirrored_parloop_add_component(loop, sums, 1, swapped, MIRRORED_INC));
  must(trial, mirrored_parloop_add_located(loop, results[1], results[2], MIRRORED_MAX));
  return loop;
}

static void expect_integers(Trial *trial, const char *name, MirroredArray *array,
                            const int32_t *expected) {
  const size_t count = mirrored_array_count(array);
  int32_t *found = trial_allocate(trial, count, sizeof *found);
  must(trial, mirrored_array_read(array, count * sizeof *found, found));
  for (size_t i = 0; i < count; i++)
    if (found[i] != expected[i])
      trial_fail(trial, "%s[%zu] is %d, expected %d", name, i, found[i], expected[i]);
}

static void climb_columns(Trial *trial, const void *options) {
  trial_reopen(trial, options);
  Mesh mesh = mesh_draw(trial);
  MirroredArray *const results[] = {new_table(trial, mesh.nodes, COMPONENTS, mesh.sums),
                                    new_table(trial, 1, 1, &mesh.most),
                                    new_table(trial, 1, 1, &mesh.place)};
  trial_step(trial, "a run over %zu columns", mesh.taken);
  must(trial, mirrored_parloop_run(new_loop(trial, &mesh, results)));
  for (size_t i = 0; i < mesh.taken; i++) {
    const size_t column = (size_t)mesh.elements[i];
    for (int32_t layer = mesh.layers[2 * column]; layer < mesh.layers[2 * column + 1]; layer++)
      visit_cell(&mesh, column, layer);
  }
  expect_integers(trial, "sums", results[0], mesh.sums);
  expect_integers(trial, "most", results[1], &mesh.most);
  expect_integers(trial, "place", results[2], &mesh.place);
}

/* With colours, a worker takes whole columns as it does with blocks. */
void check_columns(Session *session) {
  trial_run(session, climb_columns, "strategy=blocks,deterministic=off",
            "loops: blocks, a subset of uneven columns: a component, indices and a located MAX");
  trial_run(session, climb_columns, "strategy=atomics,deterministic=off",
            "loops: atomics, a subset of uneven columns: a component, indices and a located MAX");
}
