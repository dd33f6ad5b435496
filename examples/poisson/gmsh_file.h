/* The bytes of a Gmsh file, checked for the faults that PETSc explains badly or hangs on. */
#ifndef POISSON_GMSH_FILE_H
#define POISSON_GMSH_FILE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char *text; /* after any byte-order mark; a zero byte follows the last */
  size_t size;
  bool binary;
  char *path;   /* absolute, since PETSc takes some relative names for streams or addresses */
  char *memory; /* what text points into, unless it is built in */
} GmshFile;

/* NULL opens the built-in mesh. Close the file even if this fails. */
bool gmsh_file_open(const char *path, GmshFile *file);
void gmsh_file_close(GmshFile *file);

#endif
