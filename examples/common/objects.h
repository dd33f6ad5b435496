/* Short ways to make Mirrored's objects, for programs that end at their first error. */
#ifndef COMMON_OBJECTS_H
#define COMMON_OBJECTS_H

#include <mirrored/mirrored.h>

/* Starts each message. */
extern const char *program_name;

/* Prints one line and exits, upon which mpiexec ends the other ranks. */
_Noreturn void stop(const char *format, ...) __attribute__((format(printf, 1, 2)));

static inline void must(MirroredStatus status) {
  if (status != MIRRORED_OK) stop("%s", mirrored_last_error());
}

/* Never NULL, and for free(). */
void *zeros(size_t count, size_t size);

/* These copy their values. */
MirroredArray *new_scalar(MirroredContext *context, MirroredType type, const void *value);
MirroredArray *new_table(MirroredContext *context, size_t rows, size_t columns,
                         const int32_t *values);
MirroredMap *new_map(MirroredSet *from, MirroredSet *to, size_t arity, const int32_t *values);

/* values has the owned rows, or is NULL for zeros. */
MirroredDat *new_field(MirroredSet *set, size_t components, const double *values);

/* The owned rows, for free(). */
double *read_field(MirroredDat *dat);

void write_real(MirroredArray *scalar, double value);
double read_real(MirroredArray *scalar);

/* Gives the kernel a file-scope name for a double. */
void add_real_constant(MirroredParloop *loop, MirroredContext *context, const char *name,
                       double value);

#endif
