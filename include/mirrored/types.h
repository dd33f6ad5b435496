/* Element types, sides and access modes. */
#ifndef MIRRORED_TYPES_H
#define MIRRORED_TYPES_H

#include <mirrored/export.h>

MIRRORED_BEGIN_DECLS

/* Of an array's elements. A complex number is two reals, the real part first. */
typedef enum {
  MIRRORED_INT8,
  MIRRORED_UINT8,
  MIRRORED_INT16,
  MIRRORED_UINT16,
  MIRRORED_INT32,
  MIRRORED_UINT32,
  MIRRORED_INT64,
  MIRRORED_UINT64,
  MIRRORED_FLOAT32,
  MIRRORED_FLOAT64,
  MIRRORED_COMPLEX64,
  MIRRORED_COMPLEX128,
} MirroredType;

/* ACTIVE is the device while the context is offloading, and the host otherwise. */
typedef enum { MIRRORED_HOST = 1, MIRRORED_DEVICE = 2, MIRRORED_ACTIVE = 4 } MirroredSide;

/* What is done to the data. For a pointer, INC, MIN and MAX mean READ_WRITE, so a generator can
 * pass a loop's mode straight on. */
typedef enum {
  MIRRORED_READ,
  MIRRORED_WRITE,
  MIRRORED_READ_WRITE,
  MIRRORED_INC,
  MIRRORED_MIN,
  MIRRORED_MAX,
} MirroredAccess;

/* Bytes in one element; 0 for a value that is not a type. [query] */
MIRRORED_API size_t mirrored_type_size(MirroredType type);

/* Such as "float64"; "" for a value that is not a type. [constant] */
MIRRORED_API const char *mirrored_type_name(MirroredType type);

MIRRORED_END_DECLS

#endif
