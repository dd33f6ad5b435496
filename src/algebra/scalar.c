#include "algebra/scalar.h"

#include <inttypes.h>
#include <math.h>

#include "array/array.h"

MirroredScalar mirrored_scalar_real(double value) {
  return (MirroredScalar){.kind = MIRRORED_SCALAR_REAL, .real = value};
}

MirroredScalar mirrored_scalar_complex(double real, double imaginary) {
  return (MirroredScalar){.kind = MIRRORED_SCALAR_COMPLEX, .real = real, .imaginary = imaginary};
}

MirroredScalar mirrored_scalar_integer(int64_t value) {
  return (MirroredScalar){.kind = MIRRORED_SCALAR_INTEGER, .real = (double)value, .integer = value};
}

MirroredScalar mirrored_scalar_array(MirroredArray *array) {
  return (MirroredScalar){.kind = MIRRORED_SCALAR_ARRAY, .array = array};
}

static double imaginary_part(const MirroredScalar *scalar) {
  return scalar->kind == MIRRORED_SCALAR_COMPLEX ? scalar->imaginary : 0;
}

bool scalar_is_zero(const MirroredScalar *scalar) {
  if (scalar->kind == MIRRORED_SCALAR_INTEGER) return scalar->integer == 0;
  return (scalar->kind == MIRRORED_SCALAR_REAL || scalar->kind == MIRRORED_SCALAR_COMPLEX) &&
         scalar->real == 0 && imaginary_part(scalar) == 0;
}

/* ---- To an element ---- */

static MirroredStatus check_array(const MirroredArray *array, const MirroredContext *context,
                                  const TypeInfo *type) {
  if (!array) return FAIL_ARGUMENT("its array is NULL");
  if (array_context(array) != context)
    return FAIL_ARGUMENT("array \"%s\" belongs to another context", array_label(array));
  if (array->count != 1)
    return FAIL_ARGUMENT("array \"%s\" has %zu elements, not 1", array_label(array), array->count);
  if (type_info(array->type) != type && array->type != type->part)
    return FAIL_ARGUMENT("array \"%s\" is %s, not %s", array_label(array),
                         type_info(array->type)->name, type->name);
  return MIRRORED_OK;
}

/* The two's complement of a whole number in the type's range. */
static MirroredStatus integer_bits(const MirroredScalar *scalar, const TypeInfo *type,
                                   uint64_t *bits) {
  bool is_signed = type->kind == KIND_SIGNED;
  double limit = ldexp(1, 8 * (int)type->size - is_signed);
  double least = is_signed ? -limit : 0;
  if (scalar->kind == MIRRORED_SCALAR_INTEGER) {
    double value = (double)scalar->integer;
    if (type->size < sizeof *bits && (value < least || value >= limit))
      return FAIL_ARGUMENT("%" PRId64 " is out of the range of %s", scalar->integer, type->name);
    *bits = (uint64_t)scalar->integer;
    return MIRRORED_OK;
  }
  double value = scalar->real;
  if (value != floor(value))
    return FAIL_ARGUMENT("%.17g is not a whole number, as %s needs", value, type->name);
  if (value < least || value >= limit)
    return FAIL_ARGUMENT("%.17g is out of the range of %s", value, type->name);
  *bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
  return MIRRORED_OK;
}

static MirroredStatus convert_to_integer(const MirroredScalar *scalar, const TypeInfo *type,
                                         Number *number) {
  uint64_t bits = 0;
  TRY(integer_bits(scalar, type, &bits));
  switch (type->size) {
  case 1: number->bits8 = (uint8_t)bits; break;
  case 2: number->bits16 = (uint16_t)bits; break;
  case 4: number->bits32 = (uint32_t)bits; break;
  default: number->words[0] = bits;
  }
  return MIRRORED_OK;
}

MirroredStatus scalar_convert(const MirroredScalar *scalar, const MirroredContext *context,
                              MirroredType type, Number *number) {
  const TypeInfo *info = type_info(type);
  *number = (Number){0};
  if ((uint32_t)scalar->kind > MIRRORED_SCALAR_ARRAY)
    return FAIL_ARGUMENT("%d is not a MirroredScalarKind", (int)scalar->kind);
  if (scalar->kind == MIRRORED_SCALAR_ARRAY) return check_array(scalar->array, context, info);
  double imaginary = imaginary_part(scalar);
  if (imaginary != 0 && !type_is_complex(type))
    return FAIL_ARGUMENT("%s cannot hold the imaginary part %g", info->name, imaginary);
  if (type_is_integer(type)) return convert_to_integer(scalar, info, number);

  bool is_integer = scalar->kind == MIRRORED_SCALAR_INTEGER;
  if (info->part == MIRRORED_FLOAT32) {
    number->floats[0] = is_integer ? (float)scalar->integer : (float)scalar->real;
    if (type_is_complex(type)) number->floats[1] = (float)imaginary;
  } else {
    number->doubles[0] = is_integer ? (double)scalar->integer : scalar->real;
    if (type_is_complex(type)) number->doubles[1] = imaginary;
  }
  return MIRRORED_OK;
}

/* ---- From an element ---- */

static MirroredScalar from_integer(const Number *number, const TypeInfo *type) {
  uint64_t bits = type->size == 1   ? number->bits8
                  : type->size == 2 ? number->bits16
                  : type->size == 4 ? number->bits32
                                    : number->words[0];
  uint64_t sign = type->kind == KIND_SIGNED ? UINT64_C(1) << (8 * type->size - 1) : 0;
  MirroredScalar scalar = mirrored_scalar_integer((int64_t)((bits ^ sign) - sign));
  if (!sign) scalar.real = (double)bits;
  return scalar;
}

MirroredScalar scalar_from_number(const Number *number, MirroredType type) {
  if (type_is_integer(type)) return from_integer(number, type_info(type));
  bool is_single = type_info(type)->part == MIRRORED_FLOAT32;
  double real = is_single ? number->floats[0] : number->doubles[0];
  if (!type_is_complex(type)) return mirrored_scalar_real(real);
  return mirrored_scalar_complex(real, is_single ? number->floats[1] : number->doubles[1]);
}
