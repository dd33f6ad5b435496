#include "part.h"

#include "partition.h"
#include "petsc_session.h"
#include "ranks.h"
#include "try.h"

#include <stdlib.h>

/* The partition as a serial mesh, which is what a numbering is found for. */
typedef struct {
  MirroredSet *cells, *vertices;
  MirroredArray *values, *numbering;
  MirroredMap *map;
} Serial;

static MirroredStatus number_serial(MirroredContext *context, const Partition *partition,
                                    size_t corners, Serial *serial, int64_t *numbering) {
  const size_t shape[] = {(size_t)partition->cell_count, corners};
  const size_t vertices = (size_t)partition->vertex_count;
  TRY(mirrored_set_create(context, shape[0], &serial->cells));
  TRY(mirrored_set_create(context, vertices, &serial->vertices));
  TRY(mirrored_array_create_from(context, MIRRORED_INT32, 2, shape, partition->cells,
                                 &serial->values));
  TRY(mirrored_map_create(serial->cells, serial->vertices, serial->values, &serial->map));
  TRY(mirrored_map_find_numbering(serial->map, &serial->numbering));
  return mirrored_array_read(serial->numbering, vertices * sizeof *numbering, numbering);
}

/* A mesher's numbering scatters neighbours across memory. The loops order the cells themselves. */
static bool find_numbering(MirroredContext *context, const Partition *partition, size_t corners,
                           int64_t *numbering) {
  if (partition->cell_count == 0) return true;
  Serial serial = {0};
  bool found = number_serial(context, partition, corners, &serial, numbering) == MIRRORED_OK ||
               FAIL("%s", mirrored_last_error());
  mirrored_array_destroy(serial.numbering);
  mirrored_map_destroy(serial.map);
  mirrored_array_destroy(serial.values);
  mirrored_set_destroy(serial.vertices);
  mirrored_set_destroy(serial.cells);
  return found;
}

/* An update goes to each rank that has ghosts of ours, and a sum to each that owns some of ours. */
static PetscErrorCode count_traffic(PetscSF vertices, Traffic *traffic) {
  PetscFunctionBeginUser;
  if (rank_count() == 1) PetscFunctionReturn(0);
#if PETSC_VERSION_LT(3, 22, 0)
  PetscInt readers, owners;
#else
  PetscMPIInt readers, owners;
#endif
  const PetscInt *read_before, *owned_before;
  PetscCall(PetscSFSetUp(vertices));
  PetscCall(PetscSFGetLeafRanks(vertices, &readers, NULL, &read_before, NULL));
  PetscCall(PetscSFGetRootRanks(vertices, &owners, NULL, &owned_before, NULL, NULL));
  traffic->messages = (uint64_t)readers + (uint64_t)owners;
  traffic->bytes = sizeof(double) * ((uint64_t)read_before[readers] + owned_before[owners]);
  PetscFunctionReturn(0);
}

/* Turns each vertex's number into its row. The set only moves the ghosts to the end, so the rows
 * are as good an order as the numbers were. */
static PetscErrorCode create_nodes(MirroredContext *context, const Partition *partition,
                                   int64_t *rows, Part *part) {
  PetscFunctionBeginUser;
  PetscSF vertices;
  IS rows_of_numbers;
  const PetscInt *row_of;
  PetscCall(partition_create_vertex_sf(partition, rows, &vertices));
  PetscCall(PetscSFCreateMirroredSet(vertices, partition->vertex_count, context, &part->nodes,
                                     &rows_of_numbers));
  PetscCall(ISGetIndices(rows_of_numbers, &row_of));
  for (PetscInt vertex = 0; vertex < partition->vertex_count; vertex++)
    rows[vertex] = row_of[rows[vertex]];
  PetscCall(ISRestoreIndices(rows_of_numbers, &row_of));
  PetscCall(ISDestroy(&rows_of_numbers));
  PetscCall(count_traffic(vertices, &part->traffic));
  PetscCall(PetscSFDestroy(&vertices));
  PetscFunctionReturn(0);
}

static PetscErrorCode link_origins(const Mesh *whole, const Partition *partition,
                                   const int64_t *rows, Part *part) {
  PetscFunctionBeginUser;
  const PetscInt owned = (PetscInt)mirrored_set_size(part->nodes);
  PetscSFNode *roots;
  PetscCall(PetscMalloc1(owned, &roots));
  for (PetscInt vertex = 0; vertex < partition->vertex_count; vertex++)
    if (rows[vertex] < owned)
      roots[rows[vertex]] = (PetscSFNode){.rank = 0, .index = partition->origins[vertex]};
  PetscCall(PetscSFCreate(PETSC_COMM_WORLD, &part->origins));
  PetscCall(PetscSFSetGraph(part->origins, (PetscInt)whole->node_count, owned, NULL,
                            PETSC_OWN_POINTER, roots, PETSC_OWN_POINTER));
  PetscFunctionReturn(0);
}

/* Each node has `width` values of one type. */
static PetscErrorCode scatter(const Part *part, MPI_Datatype type, int width, const void *whole,
                              void *owned) {
  PetscFunctionBeginUser;
  MPI_Datatype row;
  PetscCallMPI(MPI_Type_contiguous(width, type, &row));
  PetscCallMPI(MPI_Type_commit(&row));
  PetscCall(PetscSFBcastBegin(part->origins, row, whole, owned, MPI_REPLACE));
  PetscCall(PetscSFBcastEnd(part->origins, row, whole, owned, MPI_REPLACE));
  PetscCallMPI(MPI_Type_free(&row));
  PetscFunctionReturn(0);
}

static bool fill(MirroredContext *context, const Mesh *whole, const Partition *partition,
                 int64_t *rows, Part *part) {
  Mesh *mesh = &part->mesh;
  const size_t corners = (size_t)mesh->dimension + 1;
  if (!find_numbering(context, partition, corners, rows)) return false;
  TRY_PETSC(create_nodes(context, partition, rows, part));
  TRY_PETSC(link_origins(whole, partition, rows, part));

  /* One spare of each, so that a rank with nothing still gets memory. */
  mesh->cell_count = (size_t)partition->cell_count;
  mesh->node_count = mirrored_set_size(part->nodes);
  mesh->cells = calloc(mesh->cell_count + 1, corners * sizeof *mesh->cells);
  mesh->unit = calloc(mesh->node_count + 1, mesh->dimension * sizeof *mesh->unit);
  mesh->interior = calloc(mesh->node_count + 1, sizeof *mesh->interior);
  if (!mesh->cells || !mesh->unit || !mesh->interior) return FAIL("out of memory");
  for (size_t i = 0; i < mesh->cell_count * corners; i++)
    mesh->cells[i] = (int32_t)rows[partition->cells[i]];
  TRY_PETSC(scatter(part, MPI_DOUBLE, mesh->dimension, whole->unit, mesh->unit));
  TRY_PETSC(scatter(part, MPI_UNSIGNED_CHAR, 1, whole->interior, mesh->interior));
  return true;
}

static bool divide(MirroredContext *context, const Mesh *whole, Partition *partition, Part *part) {
  TRY_PETSC(partition_create(whole, partition));
  int64_t *rows = calloc((size_t)partition->vertex_count + 1, sizeof *rows);
  if (!rows) return FAIL("out of memory");
  bool filled = fill(context, whole, partition, rows, part);
  free(rows);
  return filled;
}

bool part_create(MirroredContext *context, const Mesh *whole, Part *part) {
  show_progress("partitioning the mesh and numbering its nodes");
  uint64_t sizes[] = {(uint64_t)whole->dimension, whole->node_count};
  *part = (Part){0};
  if (MPI_Bcast(sizes, 2, MPI_UINT64_T, 0, PETSC_COMM_WORLD)) return FAIL("MPI failed");
  Mesh mesh = *whole;
  mesh.dimension = (int)sizes[0];
  part->mesh.dimension = mesh.dimension;
  part->whole_node_count = sizes[1];

  Partition partition;
  bool created = divide(context, &mesh, &partition, part);
  partition_destroy(&partition);
  return created;
}

void part_destroy(Part *part) {
  PetscSFDestroy(&part->origins);
  mirrored_set_destroy(part->nodes);
  mesh_free(&part->mesh);
}

bool part_gather(const Part *part, const double *owned, double *whole) {
  TRY_PETSC(PetscSFReduceBegin(part->origins, MPI_DOUBLE, owned, whole, MPI_REPLACE));
  TRY_PETSC(PetscSFReduceEnd(part->origins, MPI_DOUBLE, owned, whole, MPI_REPLACE));
  return true;
}
