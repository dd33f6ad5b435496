/* The Allen-Cahn equation, du/dt = D laplace(u) + u - u^3 + source, on the unit square with no flux
 * through its sides. PETSc's TS takes the steps, and loops compute the right-hand side, so the
 * solution stays on the device. */
#include <mirrored/petsc.h>

#include <petscts.h>

static const char help[] =
    "Solves the Allen-Cahn equation, and compares with cos(t) cos(pi x) cos(pi y). Try\n"
    "  -mirrored_device opencl  -dm_refine 1 -ts_dt 0.005  -ts_type cn -ts_dt 0.1\n"
    "  -solution_view vtk:u.vtu\n";

extern const char allen_cahn[]; /* the text of kernels/allen_cahn.c */

#define CALL(call) \
  PetscCheck((call) == MIRRORED_OK, PETSC_COMM_SELF, PETSC_ERR_LIB, "%s", mirrored_last_error())

enum { DIFFUSE_U = 1, DIFFUSE_F = 2, REACT_U = 3, REACT_F = 4 }; /* arguments of the kernels */

typedef struct {
  MirroredContext *context;
  DM dm;
  MirroredPlex *plex;
  MirroredSet *nodes;
  MirroredDat *shape, *mass, *u;
  MirroredArray *time;
  MirroredParloop *diffuse, *react;
  PetscInt64 first_step_bytes[2]; /* copied until the first step had ended */
} Problem;

static PetscErrorCode create_mesh(DM *dm) {
  PetscFunctionBeginUser;
  PetscBool has_size;
  PetscFE element;
  PetscCall(PetscOptionsHasName(NULL, NULL, "-dm_plex_box_faces", &has_size));
  if (!has_size) PetscCall(PetscOptionsSetValue(NULL, "-dm_plex_box_faces", "16,16"));
  PetscCall(PetscOptionsSetValue(NULL, "-dm_plex_simplex", "0"));
  PetscCall(PetscOptionsSetValue(NULL, "-dm_plex_dim", "2"));
  PetscCall(DMPlexCreate(PETSC_COMM_WORLD, dm));
  PetscCall(DMSetFromOptions(*dm));
  PetscCall(PetscFECreateLagrange(PETSC_COMM_SELF, 2, 1, PETSC_FALSE, 1, PETSC_DECIDE, &element));
  PetscCall(PetscObjectSetName((PetscObject)element, "u"));
  PetscCall(DMAddField(*dm, NULL, (PetscObject)element));
  PetscCall(PetscFEDestroy(&element));
  PetscCall(DMCreateDS(*dm));
  PetscFunctionReturn(0);
}

static PetscErrorCode shape_at(PetscInt dimension, PetscReal t, const PetscReal x[],
                               PetscInt components, PetscScalar u[], void *user) {
  (void)dimension, (void)t, (void)components, (void)user;
  u[0] = PetscCosReal(PETSC_PI * x[0]) * PetscCosReal(PETSC_PI * x[1]);
  return 0;
}

static PetscErrorCode create_dats(Problem *p) {
  PetscFunctionBeginUser;
  PetscCall(MirroredPlexGetNodes(p->plex, NULL, 0, &p->nodes, NULL, NULL));
  CALL(mirrored_dat_create(p->nodes, MIRRORED_FLOAT64, 1, &p->shape));
  CALL(mirrored_dat_create(p->nodes, MIRRORED_FLOAT64, 1, &p->mass));
  CALL(mirrored_dat_create(p->nodes, MIRRORED_FLOAT64, 1, &p->u));
  CALL(mirrored_array_create(p->context, MIRRORED_FLOAT64, 0, NULL, &p->time));

  Vec local;
  PetscErrorCode (*functions[])(PetscInt, PetscReal, const PetscReal[], PetscInt, PetscScalar[],
                                void *) = {shape_at};
  PetscCall(DMGetLocalVector(p->dm, &local));
  PetscCall(DMProjectFunctionLocal(p->dm, 0, functions, NULL, INSERT_ALL_VALUES, local));
  PetscCall(MirroredPlexLocalToDat(p->plex, NULL, 0, local, p->shape));
  PetscCall(DMRestoreLocalVector(p->dm, &local));
  CALL(mirrored_array_copy(mirrored_dat_owned(p->shape), mirrored_dat_owned(p->u)));
  PetscFunctionReturn(0);
}

/* u only stands for the Dats that compute_rate binds. */
static PetscErrorCode create_loops(Problem *p) {
  PetscFunctionBeginUser;
  MirroredSet *cells;
  MirroredMap *closure, *corners;
  MirroredDat *x;
  MirroredParloop *lump;
  PetscCall(MirroredPlexGetCells(p->plex, &cells, NULL));
  PetscCall(MirroredPlexGetNodes(p->plex, NULL, 0, NULL, &closure, NULL));
  PetscCall(MirroredPlexGetCoordinates(p->plex, &x, &corners));

  CALL(mirrored_parloop_create(cells, "lump", allen_cahn, &lump));
  CALL(mirrored_parloop_add_dat(lump, x, corners, MIRRORED_READ));
  CALL(mirrored_parloop_add_dat(lump, p->mass, closure, MIRRORED_INC));
  CALL(mirrored_parloop_run(lump));
  CALL(mirrored_parloop_destroy(lump));

  CALL(mirrored_parloop_create(cells, "diffuse", allen_cahn, &p->diffuse));
  CALL(mirrored_parloop_add_dat(p->diffuse, x, corners, MIRRORED_READ));
  CALL(mirrored_parloop_add_dat(p->diffuse, p->u, closure, MIRRORED_READ));
  CALL(mirrored_parloop_add_dat(p->diffuse, p->u, closure, MIRRORED_INC));

  CALL(mirrored_parloop_create(p->nodes, "react", allen_cahn, &p->react));
  CALL(mirrored_parloop_add_global(p->react, p->time, MIRRORED_READ));
  CALL(mirrored_parloop_add_dat(p->react, p->shape, NULL, MIRRORED_READ));
  CALL(mirrored_parloop_add_dat(p->react, p->mass, NULL, MIRRORED_READ));
  CALL(mirrored_parloop_add_dat(p->react, p->u, NULL, MIRRORED_READ));
  CALL(mirrored_parloop_add_dat(p->react, p->u, NULL, MIRRORED_READ_WRITE));
  PetscFunctionReturn(0);
}

/* TS's Vecs are duplicates of the solution, so each has a Dat, and nothing is copied here. */
static PetscErrorCode compute_rate(TS ts, PetscReal t, Vec state, Vec rate, void *user) {
  PetscFunctionBeginUser;
  (void)ts;
  const Problem *p = user;
  MirroredDat *u, *f;
  PetscCall(VecGetMirroredDat(state, p->nodes, 1, MIRRORED_READ, &u));
  PetscCall(VecGetMirroredDat(rate, p->nodes, 1, MIRRORED_WRITE, &f));
  CALL(mirrored_array_fill(mirrored_scalar_real(t), p->time));
  CALL(mirrored_array_fill(mirrored_scalar_real(0), mirrored_dat_owned(f)));
  CALL(mirrored_parloop_set_dat(p->diffuse, DIFFUSE_U, u));
  CALL(mirrored_parloop_set_dat(p->diffuse, DIFFUSE_F, f));
  CALL(mirrored_parloop_run(p->diffuse));
  CALL(mirrored_parloop_set_dat(p->react, REACT_U, u));
  CALL(mirrored_parloop_set_dat(p->react, REACT_F, f));
  CALL(mirrored_parloop_run(p->react));
  PetscCall(VecRestoreMirroredDat(rate, &f));
  PetscCall(VecRestoreMirroredDat(state, &u));
  PetscFunctionReturn(0);
}

/* To the device and to the host, over all ranks. */
static PetscErrorCode count_bytes(const Problem *p, PetscInt64 bytes[2]) {
  PetscFunctionBeginUser;
  bytes[0] = (PetscInt64)mirrored_context_counter(p->context, MIRRORED_BYTES_TO_DEVICE);
  bytes[1] = (PetscInt64)mirrored_context_counter(p->context, MIRRORED_BYTES_TO_HOST);
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, bytes, 2, MPIU_INT64, MPI_SUM, PETSC_COMM_WORLD));
  PetscFunctionReturn(0);
}

static PetscErrorCode note_first_step(TS ts, PetscInt step, PetscReal t, Vec state, void *user) {
  (void)ts, (void)t, (void)state;
  Problem *p = user;
  return step <= 1 ? count_bytes(p, p->first_step_bytes) : 0;
}

static PetscErrorCode create_ts(Problem *p, TS *ts) {
  PetscFunctionBeginUser;
  TSAdapt adapt;
  SNES snes;
  PetscCall(TSCreate(PETSC_COMM_WORLD, ts));
  PetscCall(TSSetType(*ts, TSRK));
  PetscCall(TSSetRHSFunction(*ts, NULL, compute_rate, p));
  PetscCall(TSSetTimeStep(*ts, 0.02));
  PetscCall(TSSetMaxTime(*ts, 1));
  PetscCall(TSSetExactFinalTime(*ts, TS_EXACTFINALTIME_MATCHSTEP));
  PetscCall(TSGetAdapt(*ts, &adapt));
  PetscCall(TSAdaptSetType(adapt, TSADAPTNONE));
  PetscCall(TSGetSNES(*ts, &snes)); /* for an implicit -ts_type; there is no Jacobian */
  PetscCall(SNESSetUseMatrixFree(snes, PETSC_FALSE, PETSC_TRUE));
  PetscCall(TSMonitorSet(*ts, note_first_step, p, NULL));
  PetscCall(TSSetFromOptions(*ts));
  PetscFunctionReturn(0);
}

static PetscErrorCode view_solution(const Problem *p) {
  PetscFunctionBeginUser;
  Vec local, global;
  PetscCall(DMCreateLocalVector(p->dm, &local));
  PetscCall(MirroredPlexDatToLocal(p->plex, NULL, 0, p->u, local));
  PetscCall(DMCreateGlobalVector(p->dm, &global));
  PetscCall(PetscObjectSetName((PetscObject)global, "solution"));
  PetscCall(DMLocalToGlobal(p->dm, local, INSERT_VALUES, global));
  PetscCall(VecViewFromOptions(global, NULL, "-solution_view"));
  PetscCall(VecDestroy(&global));
  PetscCall(VecDestroy(&local));
  PetscFunctionReturn(0);
}

/* Overwrites the shape. */
static PetscErrorCode report(const Problem *p, TS ts) {
  PetscFunctionBeginUser;
  PetscInt steps;
  PetscReal t;
  PetscInt64 bytes[2];
  MirroredScalar error;
  PetscCall(count_bytes(p, bytes));
  PetscCall(TSGetStepNumber(ts, &steps));
  PetscCall(TSGetSolveTime(ts, &t));
  CALL(mirrored_array_axpby(mirrored_scalar_real(1), mirrored_dat_owned(p->u),
                            mirrored_scalar_real(-PetscCosReal(t)), mirrored_dat_owned(p->shape)));
  CALL(mirrored_dat_reduce(MIRRORED_REDUCE_NORM_INFINITY, p->shape, &error));
  PetscCheck(error.real < 10, PETSC_COMM_WORLD, PETSC_ERR_NOT_CONVERGED,
             "the solution blew up; try a smaller -ts_dt, or -ts_type cn");
  const PetscInt later_steps = PetscMax(steps - 1, 1);
  PetscCall(PetscPrintf(PETSC_COMM_WORLD,
                        "device     %s\nsteps      %" PetscInt_FMT ", to time %g\nmax error  %.6e\n"
                        "each step  %" PetscInt64_FMT " bytes to the device, %" PetscInt64_FMT
                        " to the host\n",
                        mirrored_context_resource(p->context), steps, t, error.real,
                        (bytes[0] - p->first_step_bytes[0]) / later_steps,
                        (bytes[1] - p->first_step_bytes[1]) / later_steps));
  PetscFunctionReturn(0);
}

int main(int argc, char **argv) {
  Problem p = {0};
  TS ts;
  Vec u;
  PetscCall(PetscInitialize(&argc, &argv, NULL, help));
  PetscCall(PetscMirroredGetContext(&p.context));
  PetscCall(create_mesh(&p.dm));
  PetscCall(MirroredPlexCreate(p.dm, p.context, &p.plex));
  PetscCall(create_dats(&p));
  PetscCall(create_loops(&p));
  PetscCall(create_ts(&p, &ts));

  PetscCall(VecCreateMirroredWithDat(p.u, &u));
  PetscCall(TSSolve(ts, u));
  PetscCall(report(&p, ts));
  PetscCall(view_solution(&p));

  PetscCall(VecDestroy(&u));
  PetscCall(TSDestroy(&ts));
  CALL(mirrored_parloop_destroy(p.react));
  CALL(mirrored_parloop_destroy(p.diffuse));
  CALL(mirrored_array_destroy(p.time));
  CALL(mirrored_dat_destroy(p.u));
  CALL(mirrored_dat_destroy(p.mass));
  CALL(mirrored_dat_destroy(p.shape));
  PetscCall(MirroredPlexDestroy(&p.plex));
  PetscCall(DMDestroy(&p.dm));
  return PetscFinalize();
}
