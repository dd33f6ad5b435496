#include "transport.h"

#include "common/objects.h"

/* The files in kernels/; meson.build makes these strings. */
extern const char facets_source[], update_source[];

/* A loop over one kind of facet. */
typedef struct {
  const char *kernel;
  const Columns *columns;
  const size_t *triangle; /* which of a prism's vertices a level facet has; NULL if it is upright */
  MirroredRegion region;
  bool is_exterior;
} Facets;

static MirroredParloop *create_flux_loop(const Transport *transport, const Prisms *mesh,
                                         const Facets *facets, double amplitude) {
  const Columns *columns = facets->columns;
  MirroredParloop *loop;
  must(mirrored_parloop_create(columns->set, facets->kernel, facets_source, &loop));
  must(mirrored_parloop_set_region(loop, facets->region));
  if (facets->triangle) {
    MirroredMap *corners;
    must(mirrored_map_create_selection(columns->vertices, 3, facets->triangle, &corners));
    must(mirrored_parloop_add_dat(loop, mesh->coordinates, corners, MIRRORED_READ));
    mirrored_map_destroy(corners);
  } else {
    must(mirrored_parloop_add_dat(loop, mesh->coordinates, columns->vertices, MIRRORED_READ));
    must(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  }
  must(mirrored_parloop_add_dat(loop, transport->tracer, columns->prisms, MIRRORED_READ));
  must(mirrored_parloop_add_dat(loop, transport->rate, columns->prisms, MIRRORED_INC));
  if (facets->is_exterior)
    must(mirrored_parloop_add_global(loop, transport->outflow, MIRRORED_INC));

  MirroredContext *context = mirrored_set_context(mesh->prisms);
  must(mirrored_parloop_add_constant(loop, "now", transport->now));
  add_real_constant(loop, context, "layers", (double)mesh->layers);
  add_real_constant(loop, context, "amplitude", amplitude);
  return loop;
}

static MirroredParloop *create_update(const Transport *transport, const Prisms *mesh, double step) {
  const Columns *cells = &mesh->cells;
  MirroredParloop *loop;
  must(mirrored_parloop_create(cells->set, "update", update_source, &loop));
  must(mirrored_parloop_add_dat(loop, mesh->coordinates, cells->vertices, MIRRORED_READ));
  must(mirrored_parloop_add_dat(loop, transport->rate, cells->prisms, MIRRORED_READ_WRITE));
  must(mirrored_parloop_add_dat(loop, transport->tracer, cells->prisms, MIRRORED_READ_WRITE));
  add_real_constant(loop, mirrored_set_context(mesh->prisms), "step", step);
  return loop;
}

Transport transport_create(const Prisms *mesh, const double *first, double amplitude, double step) {
  MirroredContext *context = mirrored_set_context(mesh->prisms);
  Transport transport = {.tracer = new_field(mesh->prisms, 1, first),
                         .rate = new_field(mesh->prisms, 1, NULL),
                         .now = new_scalar(context, MIRRORED_FLOAT64, &(double){0}),
                         .outflow = new_scalar(context, MIRRORED_FLOAT64, &(double){0})};
  static const size_t top[] = {1, 3, 5}, bottom[] = {4, 2, 0};
  const Facets kinds[FLUX_LOOPS] = {
      {"side", &mesh->sides, NULL, MIRRORED_REGION_ALL, false},
      {"deck", &mesh->cells, top, MIRRORED_REGION_INTERIOR_FACETS, false},
      {"cliff", &mesh->cliffs, NULL, MIRRORED_REGION_ALL, true},
      {"cap", &mesh->cells, top, MIRRORED_REGION_TOP, true},
      {"cap", &mesh->cells, bottom, MIRRORED_REGION_BOTTOM, true},
  };
  for (int i = 0; i < FLUX_LOOPS; i++)
    transport.fluxes[i] = create_flux_loop(&transport, mesh, &kinds[i], amplitude);
  transport.update = create_update(&transport, mesh, step);
  return transport;
}

void transport_destroy(Transport *transport) {
  for (int i = 0; i < FLUX_LOOPS; i++) mirrored_parloop_destroy(transport->fluxes[i]);
  mirrored_parloop_destroy(transport->update);
  mirrored_array_destroy(transport->outflow);
  mirrored_array_destroy(transport->now);
  mirrored_dat_destroy(transport->rate);
  mirrored_dat_destroy(transport->tracer);
}

void transport_step(Transport *transport, double now) {
  write_real(transport->now, now);
  /* The five loops send what they add to other ranks' prisms once, together. */
  must(mirrored_dat_assembly_begin(transport->rate, MIRRORED_INC));
  for (int i = 0; i < FLUX_LOOPS; i++) must(mirrored_parloop_run(transport->fluxes[i]));
  must(mirrored_dat_assembly_end(transport->rate));
  must(mirrored_parloop_run(transport->update));
}
