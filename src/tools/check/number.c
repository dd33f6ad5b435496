#include "number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define INTEGER_TYPES(X)       \
  X(MIRRORED_INT8, int8_t)     \
  X(MIRRORED_UINT8, uint8_t)   \
  X(MIRRORED_INT16, int16_t)   \
  X(MIRRORED_UINT16, uint16_t) \
  X(MIRRORED_INT32, int32_t)   \
  X(MIRRORED_UINT32, uint32_t) \
  X(MIRRORED_INT64, int64_t)   \
  X(MIRRORED_UINT64, uint64_t)

#define FLOATING_TYPES(X)              \
  X(MIRRORED_FLOAT32, float)           \
  X(MIRRORED_FLOAT64, double)          \
  X(MIRRORED_COMPLEX64, float complex) \
  X(MIRRORED_COMPLEX128, double complex)

bool type_is_integer(MirroredType type) {
  return type <= MIRRORED_UINT64;
}

static bool type_is_unsigned(MirroredType type) {
  return mirrored_type_name(type)[0] == 'u';
}

bool type_is_complex(MirroredType type) {
  return type == MIRRORED_COMPLEX64 || type == MIRRORED_COMPLEX128;
}

MirroredType type_part(MirroredType type) {
  if (type == MIRRORED_COMPLEX64) return MIRRORED_FLOAT32;
  return type == MIRRORED_COMPLEX128 ? MIRRORED_FLOAT64 : type;
}

double type_tolerance(MirroredType type) {
  if (type_is_integer(type)) return 0;
  return 16 * (type_part(type) == MIRRORED_FLOAT32 ? FLT_EPSILON : DBL_EPSILON);
}

static uint64_t bits_of(Number value) {
  long double real = creall(value);
  return real < 0 ? -(uint64_t)-real : (uint64_t)real;
}

/* clang-format off */
#define LOAD(name, Type)           case name: return ((const Type *)data)[index];
#define STORE_INTEGER(name, Type)  case name: ((Type *)data)[index] = (Type)bits_of(value); break;
#define STORE_FLOATING(name, Type) case name: ((Type *)data)[index] = (Type)value; break;
#define AS_INTEGER(name, Type)     case name: return (Type)bits_of(value);
#define AS_FLOATING(name, Type)    case name: return (Type)value;
/* clang-format on */

Number number_load(MirroredType type, const void *data, size_t index) {
  switch (type) {
    INTEGER_TYPES(LOAD)
    FLOATING_TYPES(LOAD)
  }
  return NAN;
}

void number_store(MirroredType type, void *data, size_t index, Number value) {
  switch (type) {
    INTEGER_TYPES(STORE_INTEGER)
    FLOATING_TYPES(STORE_FLOATING)
  }
}

Number number_as(MirroredType type, Number value) {
  switch (type) {
    INTEGER_TYPES(AS_INTEGER)
    FLOATING_TYPES(AS_FLOATING)
  }
  return NAN;
}

static double random_part(Trial *trial) {
  uint64_t bits = trial_random(trial);
  return (bits & 1 ? -1 : 1) * (0.5 + 1.5 * 0x1p-53 * (double)(bits >> 11));
}

Number number_random(Trial *trial, MirroredType type) {
  if (type_is_integer(type)) {
    int64_t limit = INT64_C(1) << (mirrored_type_size(type) == 8 ? 36 : 20);
    int64_t value = (int64_t)(trial_random(trial) % (uint64_t)limit);
    return number_as(type, type_is_unsigned(type) ? value : value - limit / 2);
  }
  double real = random_part(trial);
  return number_as(type, real + I * random_part(trial));
}

MirroredScalar number_to_scalar(MirroredType type, Number value) {
  if (type_is_integer(type)) return mirrored_scalar_integer((int64_t)bits_of(value));
  if (!type_is_complex(type)) return mirrored_scalar_real((double)creall(value));
  return mirrored_scalar_complex((double)creall(value), (double)cimagl(value));
}

Number number_from_scalar(MirroredType type, MirroredScalar scalar) {
  if (type_is_integer(type)) return number_as(type, scalar.integer);
  return scalar.real + I * scalar.imaginary;
}

bool number_matches(Number value, Number expected, double allowed_error) {
  if (isnan(creall(expected))) return isnan(creall(value));
  return value == expected || (fabsl(creall(value - expected)) <= allowed_error &&
                               fabsl(cimagl(value - expected)) <= allowed_error);
}

Spelling number_spell(MirroredType type, Number value) {
  Spelling spelling;
  int digits = type_is_integer(type) ? 20 : type_part(type) == MIRRORED_FLOAT32 ? 9 : 17;
  if (type_is_complex(type))
    snprintf(spelling.text, sizeof spelling.text, "%.*Lg%+.*Lgi", digits, creall(value), digits,
             cimagl(value));
  else
    snprintf(spelling.text, sizeof spelling.text, "%.*Lg", digits, creall(value));
  return spelling;
}
