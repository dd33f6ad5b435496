/* Interior and exterior facets of a triangle mesh, through composed maps. By the divergence theorem
 * the flux of the position out of a cell is twice its area. */
#include "making.h"

enum { SIDE = 4, NODES = SIDE * SIDE, CELLS = 2 * (SIDE - 1) * (SIDE - 1), MAX_FACETS = 3 * CELLS };

/* Local facet i is opposite node i. A missing cell is all zeros, and so has no flux. */
static const char source[] = "#include <complex.h>\n" KERNEL(
    void flux(const double _Complex x[6], const int32_t local[2], double out[2], double *sum) {
      for (int side = 0; side < 2; side++) {
        double _Complex a = x[3 * side + (local[side] + 1) % 3];
        double _Complex b = x[3 * side + (local[side] + 2) % 3];
        out[side] += creal(a) * cimag(b) - cimag(a) * creal(b);
      }
      *sum += out[0] + out[1];
    });

typedef struct {
  size_t count;
  double cells[MAX_FACETS][2], local[MAX_FACETS][2];
} Facets;

static Facets find_facets(const double *corners) {
  Facets facets = {0};
  size_t after_facet[NODES][NODES] = {0};
  for (size_t cell = 0; cell < CELLS; cell++) {
    for (size_t i = 0; i < 3; i++) {
      const size_t a = (size_t)corners[3 * cell + (i + 1) % 3];
      const size_t b = (size_t)corners[3 * cell + (i + 2) % 3];
      const bool is_second = after_facet[b][a];
      const size_t facet = is_second ? after_facet[b][a] - 1 : facets.count++;
      after_facet[a][b] = facet + 1;
      facets.cells[facet][1] = -1;
      facets.cells[facet][is_second] = (double)cell;
      facets.local[facet][is_second] = (double)i;
    }
  }
  return facets;
}

static MirroredSet *pick(MirroredSet *all, const Facets *facets, bool is_interior) {
  double picked[MAX_FACETS];
  size_t count = 0;
  for (size_t i = 0; i < facets->count; i++)
    if ((facets->cells[i][1] >= 0) == is_interior) picked[count++] = (double)i;
  return test_subset(all, count, picked);
}

TEST(fluxes_through_interior_and_exterior_facets_give_the_areas, ANY_DEVICE & ~DRIVER_ONLY) {
  size_t count = 0;
  const double *corners = test_triangles(SIDE, &count);
  const Facets facets = find_facets(corners);
  double places[NODES][2], areas[CELLS];
  for (size_t y = 0; y < SIDE; y++)
    for (size_t x = 0; x < SIDE; x++)
      places[y * SIDE + x][0] = (double)(3 * x + 1), places[y * SIDE + x][1] = (double)(y * y + 2);
  for (size_t cell = 0; cell < CELLS; cell++) {
    const size_t y = cell / 2 / (SIDE - 1);
    areas[cell] = (double)(3 * (2 * y + 1));
  }

  MirroredSet *nodes = test_set("nodes", NODES), *cells = test_set("cells", CELLS);
  MirroredSet *all = test_set("facets", facets.count);
  MirroredMap *to_cells = test_map("to_cells", all, cells, MIRRORED_INT32, 2, facets.cells[0]);
  ASSERT_OK(mirrored_map_allow_negative(to_cells));
  MirroredMap *to_nodes =
      test_compose(to_cells, test_map("corners", cells, nodes, MIRRORED_UINT64, 3, corners));
  MirroredDat *x = test_dat("x", nodes, MIRRORED_COMPLEX128, 1, places[0]);
  MirroredDat *local = test_dat("local", all, MIRRORED_INT32, 2, facets.local[0]);
  MirroredDat *out = test_dat("out", cells, MIRRORED_FLOAT64, 1, NULL);
  for (int is_interior = 0; is_interior <= 1; is_interior++) {
    MirroredArray *sum = TEST_DOUBLES(0);
    MirroredSet *some = pick(all, &facets, is_interior);
    ck_assert_uint_eq(mirrored_set_size(some), is_interior ? 21 : 12);
    ASSERT_OK(RUN(some, "flux", source, INDIRECT(READ, x, to_nodes), DIRECT(READ, local),
                  INDIRECT(INC, out, to_cells), GLOBAL(INC, sum)));
    ASSERT_VALUES(sum, is_interior ? 0 : 2 * 9 * 9);
  }
  ASSERT_CLOSE(mirrored_dat_owned(out), CELLS, areas, 0);
}
