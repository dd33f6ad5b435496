/* The one table of facts about element types, and the names of access modes. */
#ifndef BASE_TYPES_H
#define BASE_TYPES_H

#include <mirrored/status.h>
#include <mirrored/types.h>

typedef enum { KIND_SIGNED, KIND_UNSIGNED, KIND_REAL, KIND_COMPLEX } TypeKind;

typedef struct {
  const char *name;   /* "float64" */
  const char *c_name; /* "double" */
  size_t size;
  TypeKind kind;
  MirroredType part;            /* of a complex type, its real type; otherwise itself */
  const char *least, *greatest; /* as C expressions; NULL for complex types */
} TypeInfo;

enum { TYPE_COUNT = MIRRORED_COMPLEX128 + 1 };

MirroredStatus type_check(MirroredType type);

/* type has passed type_check. */
const TypeInfo *type_info(MirroredType type);

static inline bool type_is_integer(MirroredType type) {
  return type_info(type)->kind <= KIND_UNSIGNED;
}

static inline bool type_is_complex(MirroredType type) {
  return type_info(type)->kind == KIND_COMPLEX;
}

static inline size_t type_parts(MirroredType type) {
  return type_is_complex(type) ? 2 : 1;
}

/* The bytes of each part, which is also the alignment that an element needs. */
static inline size_t type_part_size(MirroredType type) {
  return type_info(type_info(type)->part)->size;
}

static inline bool access_is_valid(MirroredAccess access) {
  return (unsigned)access <= MIRRORED_MAX;
}

static inline bool access_is_reduction(MirroredAccess access) {
  return access >= MIRRORED_INC;
}

/* ARGUMENT unless it is INC, or MIN or MAX of a type that has an order. */
MirroredStatus access_check_reduction(MirroredAccess access, MirroredType type);

const char *access_name(MirroredAccess access);

/* side is MIRRORED_HOST or MIRRORED_DEVICE in these three. */

static inline const char *side_name(MirroredSide side) {
  return side == MIRRORED_HOST ? "host" : "device";
}

static inline MirroredSide side_other(MirroredSide side) {
  return side == MIRRORED_HOST ? MIRRORED_DEVICE : MIRRORED_HOST;
}

/* For arrays of two: the host's, then the device's. */
static inline size_t side_index(MirroredSide side) {
  return side == MIRRORED_DEVICE;
}

#endif
