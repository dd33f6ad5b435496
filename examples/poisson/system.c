#include "system.h"

#include "embedded.h"
#include "try.h"

#include <mirrored/mpi.h>

enum { ARGUMENT_COORDINATES, ARGUMENT_P, ARGUMENT_Q }; /* of the laplacian kernel */

static MirroredStatus create_connectivity(MirroredContext *context, const Mesh *mesh,
                                          System *system) {
  /* A cell belongs to one rank, so this set has no ghosts. */
  TRY(mirrored_set_create_distributed(context, MPI_COMM_WORLD, mesh->cell_count, 0, NULL, NULL,
                                      &system->cells));
  TRY(mirrored_set_set_name(system->cells, "cells"));
  TRY(mirrored_set_set_name(system->nodes, "nodes"));

  const size_t shape[] = {mesh->cell_count, (size_t)mesh->dimension + 1};
  MirroredArray *values;
  TRY(mirrored_array_create_from(context, MIRRORED_INT32, 2, shape, mesh->cells, &values));
  MirroredStatus status =
      mirrored_map_create(system->cells, system->nodes, values, &system->cell_nodes);
  mirrored_array_destroy(values); /* the map keeps what it needs alive */
  TRY(status);
  return mirrored_map_set_name(system->cell_nodes, "cell_nodes");
}

MirroredStatus system_create_vector(const System *system, const char *name, MirroredDat **vector) {
  TRY(mirrored_dat_create(system->nodes, MIRRORED_FLOAT64, 1, vector));
  return mirrored_dat_set_name(*vector, name);
}

static MirroredStatus create_input(const System *system, const char *name, MirroredType type,
                                   size_t components, const void *data, MirroredDat **dat) {
  TRY(mirrored_dat_create(system->nodes, type, components, dat));
  TRY(mirrored_dat_set_name(*dat, name));
  MirroredArray *array = mirrored_dat_owned(*dat);
  return mirrored_array_write(array, mirrored_array_count(array) * mirrored_type_size(type), data);
}

/* Host pointers: the library copies these values to the device when a kernel first needs them. */
static MirroredStatus sample_problem(const Mesh *mesh, Solution solution, System *system) {
  TRY(system_create_vector(system, "source", &system->source));
  TRY(system_create_vector(system, "u", &system->u));

  MirroredPointer source, u;
  TRY(mirrored_array_acquire(mirrored_dat_owned(system->source), MIRRORED_HOST, MIRRORED_WRITE,
                             &source));
  MirroredStatus status =
      mirrored_array_acquire(mirrored_dat_owned(system->u), MIRRORED_HOST, MIRRORED_WRITE, &u);
  if (status == MIRRORED_OK) {
    double *source_values = source.write, *u_values = u.write;
    for (size_t node = 0; node < mesh->node_count; node++) {
      source_values[node] = solution_source(solution, mesh, node);
      u_values[node] = mesh->interior[node] ? 0 : solution_value(solution, mesh, node);
    }
    mirrored_pointer_release(&u);
  }
  mirrored_pointer_release(&source);
  return status;
}

static MirroredStatus add_nodal(const System *system, MirroredParloop *loop, MirroredDat *dat,
                                MirroredAccess access) {
  return mirrored_parloop_add_dat(loop, dat, system->cell_nodes, access);
}

static MirroredStatus assemble(System *system, const char *kernels, MirroredParloop **loop) {
  TRY(system_create_vector(system, "diagonal", &system->diagonal));
  TRY(system_create_vector(system, "load", &system->load));
  TRY(mirrored_parloop_create(system->cells, "assemble", kernels, loop));
  TRY(add_nodal(system, *loop, system->coordinates, MIRRORED_READ));
  TRY(add_nodal(system, *loop, system->source, MIRRORED_READ));
  TRY(add_nodal(system, *loop, system->diagonal, MIRRORED_INC));
  TRY(add_nodal(system, *loop, system->load, MIRRORED_INC));
  return mirrored_parloop_run(*loop);
}

/* u and load only stand for the types of p and q: system_multiply binds the real ones. */
static MirroredStatus create_laplacian(System *system, const char *kernels) {
  TRY(mirrored_parloop_create(system->cells, "laplacian", kernels, &system->laplacian));
  TRY(add_nodal(system, system->laplacian, system->coordinates, MIRRORED_READ));
  TRY(add_nodal(system, system->laplacian, system->u, MIRRORED_READ));
  return add_nodal(system, system->laplacian, system->load, MIRRORED_INC);
}

MirroredStatus system_create(MirroredContext *context, const Mesh *mesh, MirroredSet *nodes,
                             Solution solution, System *system) {
  *system = (System){.nodes = nodes};
  TRY(create_connectivity(context, mesh, system));
  TRY(create_input(system, "coordinates", MIRRORED_FLOAT64, (size_t)mesh->dimension, mesh->unit,
                   &system->coordinates));
  TRY(create_input(system, "interior", MIRRORED_UINT8, 1, mesh->interior, &system->interior));
  TRY(sample_problem(mesh, solution, system));

  const char *kernels = mesh->dimension == 2 ? embedded_triangle : embedded_tetrahedron;
  MirroredParloop *assembly = NULL;
  MirroredStatus status = assemble(system, kernels, &assembly);
  mirrored_parloop_destroy(assembly);
  TRY(status);
  return create_laplacian(system, kernels);
}

void system_destroy(System *system) {
  mirrored_parloop_destroy(system->laplacian);
  mirrored_dat_destroy(system->u);
  mirrored_dat_destroy(system->load);
  mirrored_dat_destroy(system->diagonal);
  mirrored_dat_destroy(system->source);
  mirrored_dat_destroy(system->interior);
  mirrored_dat_destroy(system->coordinates);
  mirrored_map_destroy(system->cell_nodes);
  mirrored_set_destroy(system->cells);
}

MirroredStatus system_multiply(System *system, MirroredDat *p, MirroredDat *q) {
  TRY(mirrored_array_fill(mirrored_scalar_real(0), mirrored_dat_owned(q)));
  TRY(mirrored_parloop_set_dat(system->laplacian, ARGUMENT_P, p));
  TRY(mirrored_parloop_set_dat(system->laplacian, ARGUMENT_Q, q));
  return mirrored_parloop_run(system->laplacian);
}

MirroredStatus system_read_solution(const System *system, double *values) {
  MirroredArray *u = mirrored_dat_owned(system->u);
  return mirrored_array_read(u, mirrored_array_count(u) * sizeof *values, values);
}
