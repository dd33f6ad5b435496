#include "gmsh_file.h"

#include "console.h"
#include "embedded.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool read_bytes(const char *path, GmshFile *file) {
  struct stat status;
  file->path = realpath(path, NULL);
  if (!file->path || stat(file->path, &status) != 0)
    return FAIL("%s: cannot open the mesh: %s", path, strerror(errno));
  if (!S_ISREG(status.st_mode))
    return FAIL("%s: the mesh must be a file, not a %s", path,
                S_ISDIR(status.st_mode) ? "directory" : "pipe or device");

  file->size = (size_t)status.st_size;
  file->text = file->memory = calloc(file->size + 1, 1);
  if (!file->memory) return FAIL("%s: out of memory for its %zu bytes", path, file->size);
  FILE *stream = fopen(file->path, "rb");
  if (!stream) return FAIL("%s: cannot open the mesh: %s", path, strerror(errno));
  size_t read = fread(file->memory, 1, file->size, stream);
  fclose(stream);
  if (read < file->size)
    return FAIL("%s: could read only %zu of %zu bytes", path, read, file->size);
  return true;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

/* The first place from `from` on where a section mark stands, or NULL. */
static const char *find_mark(const GmshFile *file, const char *from, const char *mark) {
  const char *end = file->text + file->size;
  for (const char *at = from; (at = memchr(at, '$', (size_t)(end - at))); at++)
    if (starts_with(at, mark)) return at;
  return NULL;
}

/* The first section mark that the reader needs and will not meet, or NULL. */
static const char *missing_mark(const GmshFile *file) {
  for (const char *at = file->text; (at = find_mark(file, at, "$Comments"));) {
    at = find_mark(file, at, "$EndComments");
    if (!at) return "$EndComments";
  }
  static const char *const needed[] = {"$EndMeshFormat", "$EndNodes", "$EndElements"};
  for (size_t i = 0; i < sizeof needed / sizeof *needed; i++)
    if (!find_mark(file, file->text, needed[i])) return needed[i];
  return NULL;
}

/* What Gmsh can write and PETSc cannot read, or NULL. */
static const char *unsupported_form(const GmshFile *file, const char *start) {
  if (starts_with(start, "$NOD")) return "is in format 1";
  if (find_mark(file, start, "$PartitionedEntities")) return "is partitioned";
  if (find_mark(file, start, "$ParametricNodes")) return "has parametric coordinates";
  return NULL;
}

/* PETSc reads a binary file itself, and its header must end in a bare LF. */
static bool check_binary(const char *path, const GmshFile *file, const char *format) {
  if (file->text == file->memory && !starts_with(format, "$MeshFormat\r")) return true;
  return FAIL("%s: the file is damaged: it is binary, but has been given Windows line ends or a "
              "byte-order mark; copy it again, not as text",
              path);
}

/* Turns each lone CR, which ends no line for PETSc, into LF. */
static bool prepare_text(const char *path, GmshFile *file) {
  for (char *at = file->memory; (at = strchr(at, '\r')); at++)
    if (at[1] != '\n') *at = '\n';
  const char *nodes = strstr(file->text, "\n$Nodes");
  const char *stop = nodes ? strpbrk(nodes + strlen("\n$"), ",$") : NULL;
  if (!stop || *stop != ',') return true;
  size_t line = 1;
  for (const char *at = file->text; at < stop; at++) line += *at == '\n';
  return FAIL(
      "%s: line %zu has a comma; write coordinates with a decimal point, and spaces between", path,
      line);
}

static bool check_bytes(const char *path, GmshFile *file) {
  if (starts_with(file->text, "\xff\xfe") || starts_with(file->text, "\xfe\xff"))
    return FAIL("%s: not a Gmsh mesh: the file is UTF-16 text; save it as UTF-8", path);
  if (starts_with(file->text, "\x1f\x8b"))
    return FAIL("%s: not a Gmsh mesh: the file is compressed; run gunzip on it", path);
  if (starts_with(file->text, "\xef\xbb\xbf")) {
    file->text += 3;
    file->size -= 3;
  }

  const char *start = file->text + strspn(file->text, " \t\r\n");
  if (start == file->text + file->size) return FAIL("%s: the file is empty", path);
  const char *form = unsupported_form(file, start);
  if (form)
    return FAIL("%s: unsupported mesh: it %s; convert it with gmsh -save -format msh22 -o NEW.msh",
                path, form);
  const char *format = find_mark(file, start, "$MeshFormat");
  if (!format || (format != start && !starts_with(start, "$Comments")))
    return FAIL("%s: not a Gmsh mesh: the file does not begin with $MeshFormat (gmsh -2 or gmsh -3 "
                "makes a mesh from a .geo file)",
                path);
  const char *missing = missing_mark(file);
  if (missing) return FAIL("%s: the file is truncated or incomplete: it has no %s", path, missing);

  char binary = '0';
  file->binary = sscanf(format, "$MeshFormat %*s %c", &binary) == 1 && binary != '0';
  return file->binary ? check_binary(path, file, format) : prepare_text(path, file);
}

bool gmsh_file_open(const char *path, GmshFile *file) {
  *file = (GmshFile){0};
  if (path) return read_bytes(path, file) && check_bytes(path, file);
  file->text = embedded_gear;
  file->size = strlen(embedded_gear);
  return true;
}

void gmsh_file_close(GmshFile *file) {
  free(file->path);
  free(file->memory);
}
