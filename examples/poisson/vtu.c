#include "vtu.h"

#include "console.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { VTK_TRIANGLE = 5, VTK_TETRA = 10 };

static bool cannot_write(const char *path, int error) {
  return FAIL("%s: cannot write the output: %s", path, strerror(error));
}

bool vtu_check_path(const char *path, const char *mesh_path) {
  int probe = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
  if (probe >= 0) {
    close(probe);
    unlink(path);
    return true;
  }
  if (errno != EEXIST) return cannot_write(path, errno);

  struct stat output, mesh;
  if (stat(path, &output) != 0) return true; /* a link to a file that writing will make */
  if (S_ISDIR(output.st_mode)) return cannot_write(path, EISDIR);
  if (access(path, W_OK) != 0) return cannot_write(path, errno);
  if (mesh_path && stat(mesh_path, &mesh) == 0 && mesh.st_dev == output.st_dev &&
      mesh.st_ino == output.st_ino)
    return FAIL("%s: the output would overwrite the mesh", path);
  return true;
}

static void begin_array(FILE *file, const char *type, const char *name, int components) {
  fprintf(file, "<DataArray type=\"%s\" Name=\"%s\" NumberOfComponents=\"%d\" format=\"ascii\">\n",
          type, name, components);
}

static void end_array(FILE *file) {
  fputs("</DataArray>\n", file);
}

static void write_points(FILE *file, const Mesh *mesh) {
  fputs("<Points>\n", file);
  begin_array(file, "Float64", "points", 3);
  for (size_t node = 0; node < mesh->node_count; node++) {
    const double *x = &mesh->points[3 * node];
    fprintf(file, "%.17g %.17g %.17g\n", x[0], x[1], x[2]);
  }
  end_array(file);
  fputs("</Points>\n", file);
}

static void write_cells(FILE *file, const Mesh *mesh) {
  size_t corners = (size_t)mesh->dimension + 1;
  fputs("<Cells>\n", file);
  begin_array(file, "Int32", "connectivity", 1);
  for (size_t i = 0; i < mesh->cell_count * corners; i++)
    fprintf(file, "%" PRId32 "%c", mesh->cells[i], (i + 1) % corners ? ' ' : '\n');
  end_array(file);
  begin_array(file, "Int64", "offsets", 1);
  for (size_t cell = 1; cell <= mesh->cell_count; cell++) fprintf(file, "%zu\n", cell * corners);
  end_array(file);
  begin_array(file, "UInt8", "types", 1);
  for (size_t cell = 0; cell < mesh->cell_count; cell++)
    fprintf(file, "%d\n", mesh->dimension == 2 ? VTK_TRIANGLE : VTK_TETRA);
  end_array(file);
  fputs("</Cells>\n", file);
}

static void write_fields(FILE *file, const Mesh *mesh, Solution solution, const double *u) {
  enum { COMPUTED, EXACT, ERROR, COUNT };
  static const char *const names[COUNT] = {"solution", "exact", "error"};
  fputs("<PointData Scalars=\"solution\">\n", file);
  for (int field = 0; field < COUNT; field++) {
    begin_array(file, "Float64", names[field], 1);
    for (size_t node = 0; node < mesh->node_count; node++) {
      double exact = solution_value(solution, mesh, node);
      const double values[COUNT] = {u[node], exact, u[node] - exact};
      fprintf(file, "%.17g\n", values[field]);
    }
    end_array(file);
  }
  fputs("</PointData>\n", file);
}

bool vtu_write(const char *path, const Mesh *mesh, Solution solution, const double *u) {
  show_progress("writing the output");
  FILE *file = fopen(path, "w");
  if (!file) return cannot_write(path, errno);
  fprintf(file,
          "<?xml version=\"1.0\"?>\n"
          "<VTKFile type=\"UnstructuredGrid\" version=\"0.1\" byte_order=\"LittleEndian\">\n"
          "<UnstructuredGrid>\n"
          "<Piece NumberOfPoints=\"%zu\" NumberOfCells=\"%zu\">\n",
          mesh->node_count, mesh->cell_count);
  write_points(file, mesh);
  write_cells(file, mesh);
  write_fields(file, mesh, solution, u);
  fputs("</Piece>\n</UnstructuredGrid>\n</VTKFile>\n", file);

  bool failed = ferror(file);
  if (fclose(file) != 0 || failed) return cannot_write(path, errno);
  return true;
}
