#include "aij.h"

#include "petsc_session.h"
#include "ranks.h"
#include "try.h"

typedef struct {
  size_t cells, corners, nodes; /* the last includes the ghosts */
  MirroredDat *matrices, *numbers;
  MirroredParloop *loop;
  int32_t *cell_nodes;
  int64_t *global_rows; /* of each node */
  double *entries;      /* these four are for each entry of each cell's matrix */
  PetscScalar *values;
  PetscInt *rows, *columns;
} Assembly;

static MirroredStatus compute_entries(const System *system, Assembly *assembly) {
  const Part *part = system->part;
  const size_t width = assembly->corners * assembly->corners;
  TRY(mirrored_dat_create(part->cells, MIRRORED_FLOAT64, width, &assembly->matrices));
  TRY(mirrored_dat_set_name(assembly->matrices, "element matrices"));
  TRY(system_create_loop(system, "stiffness", &assembly->loop));
  TRY(mirrored_parloop_add_dat(assembly->loop, assembly->matrices, NULL, MIRRORED_WRITE));
  TRY(mirrored_parloop_run(assembly->loop));
  return mirrored_array_read(mirrored_dat_owned(assembly->matrices),
                             assembly->cells * width * sizeof(double), assembly->entries);
}

/* The owners tell the ghosts their global rows. */
static MirroredStatus find_rows(const Part *part, Assembly *assembly) {
  const size_t owned = mirrored_set_size(part->nodes);
  int64_t *rows = assembly->global_rows;
  for (size_t node = 0; node < owned; node++) rows[node] = part->first_row + (int64_t)node;
  TRY(mirrored_dat_create(part->nodes, MIRRORED_INT64, 1, &assembly->numbers));
  TRY(mirrored_array_write(mirrored_dat_owned(assembly->numbers), owned * sizeof *rows, rows));
  TRY(mirrored_dat_update_ghosts(assembly->numbers));
  TRY(mirrored_array_read(mirrored_dat_local(assembly->numbers), assembly->nodes * sizeof *rows,
                          rows));
  return mirrored_array_read(mirrored_map_values(part->cell_nodes),
                             assembly->cells * assembly->corners * sizeof(int32_t),
                             assembly->cell_nodes);
}

static PetscErrorCode assemble(const System *system, Assembly *assembly, Mat *aij) {
  PetscFunctionBeginUser;
  const size_t corners = assembly->corners, count = assembly->cells * corners * corners;
  PetscCall(PetscMalloc6(assembly->cells * corners, &assembly->cell_nodes, assembly->nodes,
                         &assembly->global_rows, count, &assembly->entries, count,
                         &assembly->values, count, &assembly->rows, count, &assembly->columns));
  CALL_MIRRORED(compute_entries(system, assembly));
  CALL_MIRRORED(find_rows(system->part, assembly));
  for (size_t i = 0; i < count; i++) {
    const int32_t *nodes = &assembly->cell_nodes[i / (corners * corners) * corners];
    assembly->rows[i] = (PetscInt)assembly->global_rows[nodes[i / corners % corners]];
    assembly->columns[i] = (PetscInt)assembly->global_rows[nodes[i % corners]];
    assembly->values[i] = assembly->entries[i];
  }

  const PetscInt owned = (PetscInt)mirrored_set_size(system->part->nodes);
  PetscCall(MatCreate(PETSC_COMM_WORLD, aij));
  PetscCall(MatSetSizes(*aij, owned, owned, PETSC_DETERMINE, PETSC_DETERMINE));
  PetscCall(MatSetType(*aij, MATAIJ));
  PetscCall(MatSetPreallocationCOO(*aij, (PetscCount)count, assembly->rows, assembly->columns));
  PetscCall(MatSetValuesCOO(*aij, assembly->values, ADD_VALUES));
  PetscFunctionReturn(0);
}

PetscErrorCode aij_create(const System *system, Mat *aij) {
  PetscFunctionBeginUser;
  const Part *part = system->part;
  Assembly assembly = {.cells = mirrored_set_size(part->cells),
                       .corners = (size_t)part->mesh.dimension + 1,
                       .nodes =
                           mirrored_set_size(part->nodes) + mirrored_set_ghost_count(part->nodes)};
  PetscErrorCode code = assemble(system, &assembly, aij);
  mirrored_parloop_destroy(assembly.loop);
  mirrored_dat_destroy(assembly.numbers);
  mirrored_dat_destroy(assembly.matrices);
  PetscCall(PetscFree6(assembly.cell_nodes, assembly.global_rows, assembly.entries, assembly.values,
                       assembly.rows, assembly.columns));
  PetscFunctionReturn(code);
}

/* Its ghosts are the other ranks' columns in which this rank's rows have entries. */
PetscErrorCode aij_count_traffic(Mat aij, Traffic *traffic) {
  PetscFunctionBeginUser;
  PetscInt count = 0;
  const PetscInt *columns = NULL;
  if (rank_count() > 1) {
    Mat others;
    PetscCall(MatMPIAIJGetSeqAIJ(aij, NULL, &others, &columns));
    PetscCall(MatGetSize(others, NULL, &count));
  }
  PetscLayout layout;
  PetscSF ghosts;
  PetscCall(MatGetLayouts(aij, NULL, &layout));
  PetscCall(PetscSFCreate(PETSC_COMM_WORLD, &ghosts));
  PetscCall(PetscSFSetGraphLayout(ghosts, layout, count, NULL, PETSC_COPY_VALUES, columns));
  PetscCall(traffic_count(ghosts, false, traffic));
  PetscCall(PetscSFDestroy(&ghosts));
  PetscFunctionReturn(0);
}
