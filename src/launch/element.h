/* A user's C function as part of a generated program, which calls it as
 *
 *   mirrored_element(values0, values1, ...);
 *
 * with a flat array of private values for each argument, which is passed by value if its parameter
 * is not a pointer. The user's text goes last, so that its macros and names cannot disturb the
 * generated code. */
#ifndef LAUNCH_ELEMENT_H
#define LAUNCH_ELEMENT_H

#include "backend/backend.h"
#include "launch/outline.h"

typedef struct {
  MirroredType type;
  size_t rows; /* through a map, its arity; otherwise 0 */
  size_t components;
  bool is_in_buffer; /* passed as a MIRRORED_GLOBAL pointer: see element_reads_in_buffer */
  bool is_stored;    /* what the function leaves in it counts; if not, one in a buffer is const */
  bool is_unused;    /* passed as a null pointer to the type, for a parameter of any pointer type */

  /* Unless it is NULL, the argument has no parameter, but is a constant of this name and shape in
   * every function. Such arguments come last. */
  const char *name;
  int ndim;
  const size_t *shape;
} ElementArgument;

typedef struct {
  Outline outline;
  bool *is_reached;     /* for each declaration; the others are left out */
  const char *function; /* an identifier */
  const char *label;    /* any text: stands for the file's name in the compiler's log */
  const Dialect *dialect;
  bool unrolls; /* its loops, which would keep it out of vector lanes */
  size_t count;
  ElementArgument arguments[LAUNCH_MAX_BUFFERS];
} Element;

/* Starts with no arguments. The strings must outlive the element. */
MirroredStatus element_open(Element *element, const char *source, const char *function,
                            const char *label, const Dialect *dialect);
void element_close(Element *element);

/* Keeps the declarations that the compiler's flags name, as a -D may. flags may be NULL. */
MirroredStatus element_keep_named(Element *element, const char *flags);

/* Whether the function only reads that argument, in a way that needs no private copy. For a
 * constant, set the argument's name and ndim first. */
bool element_reads_in_buffer(const Element *element, size_t argument);

/* Whether the function can be given a pointer into a buffer there, to read and to write. */
bool element_writes_in_buffer(const Element *element, size_t argument);

/* Whether an argument or the text needs Frame.uses_complex. */
bool element_uses_complex(const Element *element);

/* Before the kernels, and after them. A function that does not fit its arguments will not compile.
 */
void element_declare(const Element *element, Text *text);
void element_define(const Element *element, Text *text);

/* Returns the status of compiling a source. To a COMPILE error it adds the headers that were
 * left out, which may be the cause. */
MirroredStatus element_explain(const char *source, MirroredStatus status);

#endif
