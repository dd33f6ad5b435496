/* Floats as they lie in registers. */
#ifndef PTX_REAL_H
#define PTX_REAL_H

#include <float.h>
#include <math.h>

#include "program.h"

typedef union {
  uint32_t bits;
  float value;
} Single;

typedef union {
  uint64_t bits;
  double value;
} Double;

static inline float to_float(uint64_t bits) {
  return (Single){.bits = (uint32_t)bits}.value;
}

static inline double to_double(uint64_t bits) {
  return (Double){.bits = bits}.value;
}

/* Single precision has one NaN; double precision keeps payloads. */
static inline uint64_t from_float(float value) {
  return isnan(value) ? 0x7FFFFFFF : (Single){.value = value}.bits;
}

static inline uint64_t from_double(double value) {
  return (Double){.value = value}.bits;
}

static inline double to_real(Type type, uint64_t bits) {
  return type.bits == 32 ? to_float(bits) : to_double(bits);
}

static inline uint64_t from_real(Type type, double value) {
  return type.bits == 32 ? from_float((float)value) : from_double(value);
}

/* An instruction's flags, for .ftz and .sat. */
enum { FLUSH = 1, SATURATE = 2 };

/* A subnormal single becomes a zero of its sign. */
static inline uint64_t flush_float(uint64_t bits) {
  return bits & 0x7F800000 ? bits : bits & 0x80000000;
}

/* An operand of the instruction's type, after .ftz. */
static inline double real_operand(const Instruction *in, uint64_t bits) {
  return to_real(in->type, in->flags & FLUSH && in->type.bits == 32 ? flush_float(bits) : bits);
}

/* A result, after .sat and .ftz. */
static inline uint64_t real_result(const Instruction *in, double value) {
  if (in->flags & SATURATE) value = value > 1 ? 1 : value > 0 ? value : 0;
  uint64_t bits = from_real(in->result_type, value);
  return in->flags & FLUSH && in->result_type.bits == 32 ? flush_float(bits) : bits;
}

/* An instruction's rounding, in the order of PTX's .rn, .rz, .rm and .rp. */
enum { NEAREST, TO_ZERO, DOWN, UP };

#endif
