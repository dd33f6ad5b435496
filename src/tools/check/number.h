/* One arithmetic for the references of all twelve types. */
#ifndef CHECK_NUMBER_H
#define CHECK_NUMBER_H

#include <complex.h>

#include "trial.h"

/* Holds a value of any type exactly. */
typedef long double complex Number;

bool type_is_integer(MirroredType type);
bool type_is_complex(MirroredType type);

/* The type of a real part. */
MirroredType type_part(MirroredType type);

/* The error allowed for each unit of magnitude: a few roundings, or none for an integer. */
double type_tolerance(MirroredType type);

Number number_load(MirroredType type, const void *data, size_t index);

/* Rounds, or drops the fraction and wraps around. */
void number_store(MirroredType type, void *data, size_t index, Number value);
Number number_as(MirroredType type, Number value);

/* Parts of either sign between 0.5 and 2, or an integer whose square overflows 32 bits or its own
 * type. */
Number number_random(Trial *trial, MirroredType type);

MirroredScalar number_to_scalar(MirroredType type, Number value);
Number number_from_scalar(MirroredType type, MirroredScalar scalar);

/* A NaN matches only a NaN. */
bool number_matches(Number value, Number expected, double allowed_error);

typedef struct {
  char text[80];
} Spelling;

Spelling number_spell(MirroredType type, Number value);

#endif
