#include "base/types.h"

#include "base/error.h"

static const TypeInfo types[TYPE_COUNT] = {
    {"int8", "int8_t", 1, KIND_SIGNED, MIRRORED_INT8, "INT8_MIN", "INT8_MAX"},
    {"uint8", "uint8_t", 1, KIND_UNSIGNED, MIRRORED_UINT8, "0", "UINT8_MAX"},
    {"int16", "int16_t", 2, KIND_SIGNED, MIRRORED_INT16, "INT16_MIN", "INT16_MAX"},
    {"uint16", "uint16_t", 2, KIND_UNSIGNED, MIRRORED_UINT16, "0", "UINT16_MAX"},
    {"int32", "int32_t", 4, KIND_SIGNED, MIRRORED_INT32, "INT32_MIN", "INT32_MAX"},
    {"uint32", "uint32_t", 4, KIND_UNSIGNED, MIRRORED_UINT32, "0", "UINT32_MAX"},
    {"int64", "int64_t", 8, KIND_SIGNED, MIRRORED_INT64, "INT64_MIN", "INT64_MAX"},
    {"uint64", "uint64_t", 8, KIND_UNSIGNED, MIRRORED_UINT64, "0", "UINT64_MAX"},
    {"float32", "float", 4, KIND_REAL, MIRRORED_FLOAT32, "-INFINITY", "INFINITY"},
    {"float64", "double", 8, KIND_REAL, MIRRORED_FLOAT64, "-INFINITY", "INFINITY"},
    {"complex64", "mirrored_complex64", 8, KIND_COMPLEX, MIRRORED_FLOAT32, NULL, NULL},
    {"complex128", "mirrored_complex128", 16, KIND_COMPLEX, MIRRORED_FLOAT64, NULL, NULL},
};

static bool type_is_valid(MirroredType type) {
  return (unsigned)type < TYPE_COUNT;
}

MirroredStatus type_check(MirroredType type) {
  return type_is_valid(type) ? MIRRORED_OK : FAIL_ARGUMENT("%d is not a MirroredType", (int)type);
}

const TypeInfo *type_info(MirroredType type) {
  return &types[type];
}

size_t mirrored_type_size(MirroredType type) {
  return type_is_valid(type) ? types[type].size : 0;
}

const char *mirrored_type_name(MirroredType type) {
  return type_is_valid(type) ? types[type].name : "";
}

const char *access_name(MirroredAccess access) {
  static const char *const names[] = {"READ", "WRITE", "READ_WRITE", "INC", "MIN", "MAX"};
  return names[access];
}

MirroredStatus access_check_reduction(MirroredAccess access, MirroredType type) {
  if (!access_is_valid(access)) return FAIL_ARGUMENT("%d is not an access mode", (int)access);
  if (!access_is_reduction(access))
    return FAIL_ARGUMENT("the access must be INC, MIN or MAX, not %s", access_name(access));
  if (access != MIRRORED_INC && type_is_complex(type))
    return FAIL_ARGUMENT("%s values have no order, and so no %s", type_info(type)->name,
                         access_name(access));
  return MIRRORED_OK;
}
