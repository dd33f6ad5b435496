#include "system.h"

#include "embedded.h"
#include "try.h"

MirroredStatus system_create_vector(const System *system, const char *name, MirroredDat **vector) {
  TRY(mirrored_dat_create(system->part->nodes, MIRRORED_FLOAT64, 1, vector));
  return mirrored_dat_set_name(*vector, name);
}

static MirroredStatus create_interior(System *system) {
  const Part *part = system->part;
  TRY(mirrored_dat_create(part->nodes, MIRRORED_UINT8, 1, &system->interior));
  TRY(mirrored_dat_set_name(system->interior, "interior"));
  return mirrored_array_write(mirrored_dat_owned(system->interior), part->mesh.node_count,
                              part->mesh.interior);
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
  return mirrored_parloop_add_dat(loop, dat, system->part->cell_nodes, access);
}

MirroredStatus system_create_loop(const System *system, const char *kernel,
                                  MirroredParloop **loop) {
  const Part *part = system->part;
  const char *source = part->mesh.dimension == 2 ? embedded_triangle : embedded_tetrahedron;
  TRY(mirrored_parloop_create(part->cells, kernel, source, loop));
  return add_nodal(system, *loop, part->coordinates, MIRRORED_READ);
}

static MirroredStatus assemble(System *system, MirroredParloop **loop) {
  TRY(system_create_vector(system, "diagonal", &system->diagonal));
  TRY(system_create_vector(system, "load", &system->load));
  TRY(system_create_loop(system, "assemble", loop));
  TRY(add_nodal(system, *loop, system->source, MIRRORED_READ));
  TRY(add_nodal(system, *loop, system->diagonal, MIRRORED_INC));
  TRY(add_nodal(system, *loop, system->load, MIRRORED_INC));
  return mirrored_parloop_run(*loop);
}

/* u and load only stand for the types of p and q: system_multiply binds the real ones. */
static MirroredStatus create_laplacian(System *system) {
  TRY(system_create_loop(system, "laplacian", &system->laplacian));
  TRY(add_nodal(system, system->laplacian, system->u, MIRRORED_READ));
  return add_nodal(system, system->laplacian, system->load, MIRRORED_INC);
}

MirroredStatus system_create(const Part *part, Solution solution, System *system) {
  *system = (System){.part = part};
  TRY(create_interior(system));
  TRY(sample_problem(&part->mesh, solution, system));

  MirroredParloop *assembly = NULL;
  MirroredStatus status = assemble(system, &assembly);
  mirrored_parloop_destroy(assembly);
  TRY(status);
  return create_laplacian(system);
}

void system_destroy(System *system) {
  mirrored_parloop_destroy(system->laplacian);
  mirrored_dat_destroy(system->u);
  mirrored_dat_destroy(system->load);
  mirrored_dat_destroy(system->diagonal);
  mirrored_dat_destroy(system->source);
  mirrored_dat_destroy(system->interior);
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
