#include "gmsh.h"

#include "gmsh_file.h"
#include "petsc_session.h"
#include "topology.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* PETSc's reader indexes memory with the counts and node numbers in the file, unchecked, so a
 * damaged file can crash it. While it runs, a crash is reported as what it is. */
enum { CRASH_COUNT = 3 };
static const int crashes[CRASH_COUNT] = {SIGSEGV, SIGBUS, SIGABRT};
static char crash_line[8192];

static void report_crash(int signal_number) {
  (void)signal_number;
  ssize_t written = write(STDERR_FILENO, crash_line, strlen(crash_line));
  (void)written;
  _exit(EXIT_FAILURE);
}

static void catch_crashes(const char *name, struct sigaction previous[CRASH_COUNT]) {
  snprintf(crash_line, sizeof crash_line,
           "%s" PROGRAM ": %s: the file is damaged: a count or a node number is out of range\n",
           isatty(STDERR_FILENO) ? "\r" : "", name);
  struct sigaction action = {.sa_handler = report_crash};
  sigemptyset(&action.sa_mask);
  for (int i = 0; i < CRASH_COUNT; i++) sigaction(crashes[i], &action, &previous[i]);
}

static void release_crashes(const struct sigaction previous[CRASH_COUNT]) {
  for (int i = 0; i < CRASH_COUNT; i++) sigaction(crashes[i], &previous[i], NULL);
}

static PetscErrorCode read_text(const GmshFile *file, DM *plex) {
  FILE *stream = fmemopen((void *)file->text, file->size, "r");
  if (!stream)
    return PetscError(PETSC_COMM_SELF, __LINE__, __func__, __FILE__, PETSC_ERR_MEM,
                      PETSC_ERROR_INITIAL, "out of memory");
  PetscViewer viewer = NULL;
  PetscErrorCode code = PetscViewerASCIIOpenWithFILE(PETSC_COMM_SELF, stream, &viewer);
  if (!code) code = DMPlexCreateGmsh(PETSC_COMM_SELF, viewer, PETSC_FALSE, plex);
  PetscViewerDestroy(&viewer);
  fclose(stream);
  return code;
}

/* Gives cells and vertices only. With faces, PETSc would refuse a file that also holds a line or a
 * surface which is not part of the mesh. */
static bool read_plex(const GmshFile *file, const char *name, DM *plex) {
  TRY_PETSC(PetscOptionsSetValue(NULL, "-dm_plex_gmsh_spacedim", "3"));
  TRY_PETSC(PetscOptionsSetValue(NULL, "-dm_plex_gmsh_highorder", "false"));
  TRY_PETSC(PetscOptionsSetValue(NULL, "-dm_plex_gmsh_periodic", "false"));

  struct sigaction previous[CRASH_COUNT];
  catch_crashes(name, previous);
  PetscErrorCode code =
      file->binary ? DMPlexCreateGmshFromFile(PETSC_COMM_SELF, file->path, PETSC_FALSE, plex)
                   : read_text(file, plex);
  release_crashes(previous);
  if (code) return FAIL("%s: the file is damaged or unsupported: %s", name, petsc_message());
  return true;
}

static const char *shape_name(PetscInt dimension, PetscInt corners) {
  if (dimension == 2) return "quadrilaterals";
  return corners == 5 ? "pyramids" : corners == 6 ? "prisms" : "hexahedra";
}

static bool check_shapes(DM plex, const char *name) {
  PetscInt dimension, first, end;
  TRY_PETSC(DMGetDimension(plex, &dimension));
  if (dimension < 2)
    return FAIL("%s: unsupported mesh: it has %s, not triangles or tetrahedra (once there is a "
                "physical group, Gmsh saves only the elements that are in one)",
                name, dimension == 1 ? "only lines" : "no elements or only points");
  TRY_PETSC(DMPlexGetHeightStratum(plex, 0, &first, &end));
  for (PetscInt cell = first; cell < end; cell++) {
    PetscInt corners;
    TRY_PETSC(DMPlexGetConeSize(plex, cell, &corners));
    if (corners != dimension + 1)
      return FAIL("%s: unsupported mesh: it has %s; use only triangles or only tetrahedra", name,
                  shape_name(dimension, corners));
  }
  return true;
}

bool gmsh_read(const char *path, Mesh *mesh) {
  GmshFile file;
  DM plex = NULL;
  bool read = gmsh_file_open(path, &file) && read_plex(&file, mesh->name, &plex) &&
              check_shapes(plex, mesh->name) && topology_extract(plex, mesh);
  DMDestroy(&plex);
  gmsh_file_close(&file);
  return read;
}
