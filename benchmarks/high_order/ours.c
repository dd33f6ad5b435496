#include "ours.h"

#include <stdio.h>
#include <stdlib.h>

#include "harness/harness.h"

extern const char metric_kernel[];

/* For free(). Half of the table is zeros, so it writes out the terms that are not. */
static char *generate_kernel(void) {
  const double(*derivatives)[MODES][NODES] = reference_element()->derivatives;
  char *source;
  size_t length;
  FILE *text = open_memstream(&source, &length);
  if (!text) fail("no memory for the kernel");
  fprintf(text, "%s\nvoid laplacian(const double x[4][3], const double *u, double *y) {\n",
          metric_kernel);
  fprintf(text, "  double G[3][3], g[3], flux[3][%d];\n  find_metric(x, G);\n", MODES);
  for (int m = 0; m < MODES; m++) {
    for (int a = 0; a < 3; a++) {
      fprintf(text, "  g[%d] =", a);
      for (int i = 0; i < NODES; i++)
        if (derivatives[a][m][i] != 0) fprintf(text, " %+.17g * u[%d]", derivatives[a][m][i], i);
      fprintf(text, ";\n");
    }
    for (int a = 0; a < 3; a++)
      fprintf(text, "  flux[%d][%d] = G[%d][0] * g[0] + G[%d][1] * g[1] + G[%d][2] * g[2];\n", a, m,
              a, a, a);
  }
  for (int i = 0; i < NODES; i++) {
    fprintf(text, "  y[%d] +=", i);
    for (int a = 0; a < 3; a++)
      for (int m = 0; m < MODES; m++)
        if (derivatives[a][m][i] != 0)
          fprintf(text, " %+.17g * flux[%d][%d]", derivatives[a][m][i], a, m);
    fprintf(text, ";\n");
  }
  fprintf(text, "}\n");
  CHECK_PEER(fclose(text));
  return source;
}

/* Each term of the table is multiplied and added twice. The metric takes 78 flops, and each flux 5.
 */
Work high_order_work(const char *name, const Space *space) {
  const Grid *grid = &space->grid;
  size_t terms = 0;
  for (int a = 0; a < 3; a++)
    for (int m = 0; m < MODES; m++)
      for (int i = 0; i < NODES; i++) terms += reference_element()->derivatives[a][m][i] != 0;
  const size_t flops = 4 * terms + 78 + (size_t)(5 - 1) * 3 * MODES; /* a sum starts with no add */
  const size_t bytes = grid->cells * (4 + NODES) * sizeof(int32_t) +
                       (3 * grid->nodes + 2 * space->nodes) * sizeof(double);
  return (Work){.name = name, .bytes = (double)bytes, .flops = (double)(grid->cells * flops)};
}

static MirroredMap *create_map(MirroredSet *from, MirroredSet *to, size_t arity,
                               const int32_t *values) {
  MirroredArray *array;
  MirroredMap *map;
  const size_t shape[] = {mirrored_set_size(from), arity};
  check(mirrored_array_create_from(mirrored_set_context(from), MIRRORED_INT32, 2, shape, values,
                                   &array));
  check(mirrored_map_create(from, to, array, &map));
  mirrored_array_destroy(array);
  return map;
}

static void add_input(MirroredParloop *loop, MirroredSet *set, size_t components,
                      const double *values, MirroredMap *map) {
  MirroredDat *dat;
  check(mirrored_dat_create(set, MIRRORED_FLOAT64, components, &dat));
  const size_t bytes = mirrored_set_size(set) * components * sizeof *values;
  check(mirrored_array_write(mirrored_dat_owned(dat), bytes, values));
  check(mirrored_parloop_add_dat(loop, dat, map, MIRRORED_READ));
  mirrored_dat_destroy(dat);
}

Action high_order_action(MirroredContext *context, const Space *space) {
  const Grid *grid = &space->grid;
  MirroredSet *cells, *vertices, *nodes;
  check(mirrored_set_create(context, grid->cells, &cells));
  check(mirrored_set_create(context, grid->nodes, &vertices));
  check(mirrored_set_create(context, space->nodes, &nodes));
  MirroredMap *cell_vertices = create_map(cells, vertices, 4, grid->cell_nodes);
  MirroredMap *cell_nodes = create_map(cells, nodes, NODES, space->cell_nodes);

  Action action = {.context = context};
  char *source = generate_kernel();
  check(mirrored_dat_create(nodes, MIRRORED_FLOAT64, 1, &action.y));
  check(mirrored_parloop_create(cells, "laplacian", source, &action.loop));
  add_input(action.loop, vertices, 3, grid->coordinates, cell_vertices);
  add_input(action.loop, nodes, 1, space->u, cell_nodes);
  check(mirrored_parloop_add_dat(action.loop, action.y, cell_nodes, MIRRORED_INC));

  free(source);
  mirrored_map_destroy(cell_nodes);
  mirrored_map_destroy(cell_vertices);
  mirrored_set_destroy(nodes);
  mirrored_set_destroy(vertices);
  mirrored_set_destroy(cells);
  return action;
}
