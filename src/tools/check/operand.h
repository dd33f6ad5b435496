/* An array beside the values that it should have. */
#ifndef CHECK_OPERAND_H
#define CHECK_OPERAND_H

#include "number.h"

typedef struct {
  const char *name;
  MirroredType type;
  size_t count, bytes;
  Number *values;       /* the check keeps these up to date */
  MirroredArray *array; /* a view of base, with rows on both sides that must never change */
  MirroredArray *base;
  size_t before, after; /* elements of base */
} Operand;

/* Random values, on the host. The view starts `skip` rows into its base. */
Operand operand_matrix(Trial *trial, const char *name, MirroredType type, size_t rows,
                       size_t columns, size_t skip);

/* The same with one dimension. */
Operand operand_vector(Trial *trial, const char *name, MirroredType type, size_t count,
                       size_t skip);

/* Writes values that the check has changed to the host side. */
void operand_write(Trial *trial, const Operand *operand);

/* Reads the array on the host. An element's error may be the type's tolerance times its own size
 * plus `magnitude`, which is the size of the terms that could cancel in it. */
void expect_values(Trial *trial, const Operand *operand, double magnitude);

/* Puts the rows around the view on the device alone, where a stray store would change them. */
void operand_guard(Trial *trial, const Operand *operand);
void expect_guards_intact(Trial *trial, const Operand *operand);

#endif
