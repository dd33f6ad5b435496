/* A tracer that is constant in each prism, moved by upwind fluxes. */
#ifndef EXTRUDED_TRANSPORT_H
#define EXTRUDED_TRANSPORT_H

#include "prisms.h"

enum { FLUX_LOOPS = 5 };

typedef struct {
  MirroredDat *tracer, *rate;
  MirroredArray *now;
  MirroredArray *outflow; /* the sum, over all steps, of the rate at which tracer leaves */
  MirroredParloop *fluxes[FLUX_LOOPS], *update;
} Transport;

/* `first` is the tracer in the owned prisms. */
Transport transport_create(const Prisms *mesh, const double *first, double amplitude, double step);
void transport_destroy(Transport *transport);

/* Collective. Takes the step that starts at that time. */
void transport_step(Transport *transport, double now);

#endif
