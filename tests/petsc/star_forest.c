/* PetscSFCreateMirroredSet, on any number of ranks. The first failure on any of them ends the run.
 * It has its own main(), since MPI would not survive the harness's fork. */
#include <mirrored/petsc.h>

#include <petscdmplex.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

static int rank, ranks;
static MirroredContext *context;
static char message[1024]; /* of PETSc's latest error */

static void check(bool holds, int line, const char *condition) {
  if (holds) return;
  fprintf(stderr, "%s:%d: rank %d: not %s\nPETSc: %s\nMirrored: %s\n", __FILE__, line, rank,
          condition, message, mirrored_last_error());
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  abort();
}

#define CHECK(condition) check(condition, __LINE__, #condition)
#define OK(call) CHECK((call) == 0)

static PetscErrorCode keep_message(MPI_Comm comm, int line, const char *function, const char *file,
                                   PetscErrorCode code, PetscErrorType type, const char *text,
                                   void *user) {
  (void)comm, (void)line, (void)function, (void)file, (void)user;
  if (type == PETSC_ERROR_INITIAL) snprintf(message, sizeof message, "%s", text);
  return code;
}

static PetscSF forest(PetscInt roots, PetscInt leaves, PetscInt *locals, PetscSFNode *remotes) {
  PetscSF sf;
  OK(PetscSFCreate(PETSC_COMM_WORLD, &sf));
  OK(PetscSFSetGraph(sf, roots, leaves, locals, PETSC_COPY_VALUES, remotes, PETSC_COPY_VALUES));
  return sf;
}

/* Destroys sf, and stores the rows. */
static MirroredSet *convert(PetscSF sf, PetscInt n, PetscInt *rows) {
  MirroredSet *set;
  IS is;
  PetscInt size;
  const PetscInt *entries;
  OK(PetscSFCreateMirroredSet(sf, n, context, &set, &is));
  OK(PetscSFDestroy(&sf));
  OK(ISGetSize(is, &size));
  CHECK(size == n);
  OK(ISGetIndices(is, &entries));
  for (PetscInt i = 0; i < n; i++) rows[i] = entries[i];
  OK(ISRestoreIndices(is, &entries));
  OK(ISDestroy(&is));
  return set;
}

/* Given the owned rows of `expected`, one exchange fills in the rest. Destroys the set. */
static void check_ghosts(MirroredSet *set, size_t owned, size_t ghosts, const double *expected) {
  CHECK(mirrored_set_size(set) == owned && mirrored_set_ghost_count(set) == ghosts);
  MirroredDat *dat;
  double *found = calloc(owned + ghosts + 1, sizeof *found);
  CHECK(found != NULL);
  OK(mirrored_dat_create(set, MIRRORED_FLOAT64, 1, &dat));
  OK(mirrored_array_write(mirrored_dat_owned(dat), owned * sizeof *expected, expected));
  OK(mirrored_dat_update_ghosts(dat));
  OK(mirrored_array_read(mirrored_dat_local(dat), (owned + ghosts) * sizeof *found, found));
  for (size_t row = 0; row < owned + ghosts; row++) CHECK(found[row] == expected[row]);
  free(found);
  OK(mirrored_dat_destroy(dat));
  OK(mirrored_set_destroy(set));
}

/* On one rank, the next and the previous are the rank itself. */
static void leaves_anywhere_become_the_last_rows(void) {
  const int next = (rank + 1) % ranks, previous = (rank + ranks - 1) % ranks;
  PetscSFNode remotes[] = {{next, 5}, {previous, 2}, {next, 1}};
  PetscInt rows[7];
  MirroredSet *set = convert(forest(6, 3, (PetscInt[]){3, 0, 6}, remotes), 7, rows);
  CHECK(memcmp(rows, (PetscInt[]){4, 0, 1, 5, 2, 3, 6}, sizeof rows) == 0);
  const double here = 10. * rank; /* index i of rank r holds 10 r + i */
  check_ghosts(set, 4, 3,
               (double[]){here + 1, here + 2, here + 4, here + 5, 10. * previous + 2,
                          10. * next + 5, 10. * next + 1});
}

static void unlisted_leaves_are_the_first_indices_and_a_rank_may_be_empty(void) {
  const bool empty = rank == 1;
  PetscSFNode remotes[] = {{0, 2}, {ranks == 2 ? 0 : ranks - 1, 2}};
  PetscInt n = empty ? 0 : 3, rows[3] = {1, 2, 0};
  MirroredSet *set = convert(forest(n, empty ? 0 : 2, NULL, remotes), n, rows);
  CHECK(rows[0] == 1 && rows[1] == 2 && rows[2] == 0);
  check_ghosts(set, !empty, empty ? 0 : 2, (double[]){rank + 1., 1, (double)remotes[1].rank + 1});
}

static void no_graph_means_no_ghosts_and_rows_are_optional(void) {
  PetscSF sf;
  MirroredSet *set;
  OK(PetscSFCreate(PETSC_COMM_WORLD, &sf));
  OK(PetscSFCreateMirroredSet(sf, 2, context, &set, NULL));
  OK(PetscSFDestroy(&sf));
  check_ghosts(set, 2, 0, (double[]){4, 5});
}

static DM distributed_square(PetscInt side) {
  char faces[32];
  DM plex;
  snprintf(faces, sizeof faces, "%d,%d", (int)side, (int)side);
  OK(PetscOptionsSetValue(NULL, "-dm_plex_box_faces", faces));
  OK(PetscOptionsSetValue(NULL, "-dm_plex_simplex", "false"));
  /* Debian's PT-Scotch crashes under 64-bit indices. */
  OK(PetscOptionsSetValue(NULL, "-petscpartitioner_type", "simple"));
  OK(DMPlexCreate(PETSC_COMM_WORLD, &plex));
  OK(DMSetFromOptions(plex));
  return plex;
}

static void check_total_rows(const MirroredSet *set, int expected) {
  int owned = (int)mirrored_set_size(set), total;
  OK(MPI_Allreduce(&owned, &total, 1, MPI_INT, MPI_SUM, PETSC_COMM_WORLD));
  CHECK(total == expected);
  CHECK(ranks == 1 || owned < total);
}

/* Each rank knows the coordinates of all its vertices, so they show where a ghost came from. */
static void the_point_and_section_forests_of_a_plex_are_accepted(void) {
  enum { SIDE = 4, POINTS = (2 * SIDE + 1) * (2 * SIDE + 1), VALUES = 2 * (SIDE + 1) * (SIDE + 1) };
  DM plex = distributed_square(SIDE);
  PetscSF points, values;
  PetscInt n, rows[POINTS], *offsets;
  MirroredSet *set;
  OK(DMGetPointSF(plex, &points));
  OK(DMPlexGetChart(plex, NULL, &n));
  OK(PetscSFCreateMirroredSet(points, n, context, &set, NULL));
  check_total_rows(set, POINTS);
  OK(mirrored_set_destroy(set));

  PetscSection section;
  OK(DMGetCoordinateSection(plex, &section));
  OK(PetscSectionGetStorageSize(section, &n));
  OK(PetscSFCreateRemoteOffsets(points, section, section, &offsets));
  OK(PetscSFCreateSectionSF(points, section, offsets, section, &values));
  OK(PetscFree(offsets));
  set = convert(values, n, rows);
  check_total_rows(set, VALUES);

  Vec coordinates;
  const PetscScalar *x;
  double expected[VALUES] = {0};
  OK(DMGetCoordinatesLocal(plex, &coordinates));
  OK(VecGetArrayRead(coordinates, &x));
  for (PetscInt i = 0; i < n; i++) expected[rows[i]] = PetscRealPart(x[i]);
  OK(VecRestoreArrayRead(coordinates, &x));
  const size_t owned = mirrored_set_size(set);
  check_ghosts(set, owned, (size_t)n - owned, expected);
  OK(DMDestroy(&plex));
}

/* Destroys sf. */
static void check_refused(PetscSF sf, PetscInt n, MirroredContext *on, const char *cause) {
  MirroredSet *set;
  IS rows;
  message[0] = '\0';
  CHECK(PetscSFCreateMirroredSet(sf, n, on, &set, &rows) == PETSC_ERR_ARG_WRONG);
  CHECK(strstr(message, cause) != NULL);
  CHECK(!set && !rows);
  OK(PetscSFDestroy(&sf));
}

static void bad_input_on_the_last_rank_is_an_error_on_all(void) {
  const bool last = rank == ranks - 1;
  char named[32];
  snprintf(named, sizeof named, "rank %d: ", ranks - 1);
  check_refused(forest(4, 0, NULL, NULL), last ? 3 : 4, context, "4 roots, but n is only 3");
  CHECK(strstr(message, named) != NULL);
  check_refused(forest(0, 0, NULL, NULL), last ? -1 : 0, context, "n is -1");
  check_refused(forest(4, 0, NULL, NULL), 4, last ? NULL : context, "context is NULL");
  check_refused(forest(4, last, (PetscInt[]){4}, &(PetscSFNode){0, 0}), 4, context,
                "index 4 is a leaf, but n is only 4");
  check_refused(forest(4, last, NULL, &(PetscSFNode){9, 1}), 4, context, "root on rank 9");
  check_refused(forest(4, 1, (PetscInt[]){2}, &(PetscSFNode){0, last ? 2 : 1}), 4, context,
                "index 2 of rank 0, is a leaf too");
}

/* Through MPI's profiling interface: the library then refuses a communicator that PETSc takes. */
static bool feign_intercommunicator;

int MPI_Comm_test_inter(MPI_Comm comm, int *flag) {
  int code = PMPI_Comm_test_inter(comm, flag);
  if (feign_intercommunicator) *flag = 1;
  return code;
}

static void a_refusal_by_mirrored_keeps_its_message(void) {
  feign_intercommunicator = true;
  check_refused(forest(4, 0, NULL, NULL), 4, context, "intercommunicator");
  feign_intercommunicator = false;
  CHECK(strcmp(message, mirrored_last_error()) == 0);
}

int main(int argc, char **argv) {
#ifdef __SANITIZE_ADDRESS__
  __lsan_disable(); /* Open MPI leaks while it starts, from plugins that it then unloads */
#endif
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable();
#endif
  OK(PetscPushErrorHandler(keep_message, NULL));
  OK(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
  OK(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
  OK(mirrored_context_create("host", &context));

  bad_input_on_the_last_rank_is_an_error_on_all();
  a_refusal_by_mirrored_keeps_its_message();
  leaves_anywhere_become_the_last_rows();
  unlisted_leaves_are_the_first_indices_and_a_rank_may_be_empty();
  no_graph_means_no_ghosts_and_rows_are_optional();
  the_point_and_section_forests_of_a_plex_are_accepted();

  OK(mirrored_context_destroy(context));
  OK(PetscPopErrorHandler());
#ifdef __SANITIZE_ADDRESS__
  __lsan_do_leak_check(); /* now instead of at exit, since it also leaks as it ends */
#endif
  return PetscFinalize();
}
