#include "mesh/values.h"

#include <math.h>
#include <string.h>

/* X(type, T, the type that a sum wraps or rounds in, least, greatest) */
#define REAL_TYPES(X)                                        \
  X(MIRRORED_INT8, int8_t, uint64_t, INT8_MIN, INT8_MAX)     \
  X(MIRRORED_UINT8, uint8_t, uint64_t, 0, UINT8_MAX)         \
  X(MIRRORED_INT16, int16_t, uint64_t, INT16_MIN, INT16_MAX) \
  X(MIRRORED_UINT16, uint16_t, uint64_t, 0, UINT16_MAX)      \
  X(MIRRORED_INT32, int32_t, uint64_t, INT32_MIN, INT32_MAX) \
  X(MIRRORED_UINT32, uint32_t, uint64_t, 0, UINT32_MAX)      \
  X(MIRRORED_INT64, int64_t, uint64_t, INT64_MIN, INT64_MAX) \
  X(MIRRORED_UINT64, uint64_t, uint64_t, 0, UINT64_MAX)      \
  X(MIRRORED_FLOAT32, float, float, -INFINITY, INFINITY)     \
  X(MIRRORED_FLOAT64, double, double, -INFINITY, INFINITY)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define FUNCTIONS(type, T, Sum, least, greatest)                                                \
  static void combine_##T(MirroredAccess access, void *into, const void *from, size_t count) {  \
    T *a = into;                                                                                \
    const T *b = from;                                                                          \
    for (size_t i = 0; i < count; i++) {                                                        \
      if (access == MIRRORED_INC) {                                                             \
        a[i] = (T)((Sum)a[i] + (Sum)b[i]);                                                      \
      } else if (isnan((double)b[i]) || (access == MIRRORED_MIN ? b[i] < a[i] : b[i] > a[i])) { \
        a[i] = b[i];                                                                            \
      }                                                                                         \
    }                                                                                           \
  }                                                                                             \
  static void fill_##T(bool is_greatest, void *values, size_t count) {                          \
    for (size_t i = 0; i < count; i++) ((T *)values)[i] = is_greatest ? (greatest) : (least);   \
  }
// NOLINTEND(bugprone-macro-parentheses)
REAL_TYPES(FUNCTIONS)

#define ENTRY(type, T, ...) [type] = {combine_##T, fill_##T},
static const struct {
  void (*combine)(MirroredAccess access, void *into, const void *from, size_t count);
  void (*fill)(bool is_greatest, void *values, size_t count);
} functions[] = {REAL_TYPES(ENTRY)};

void values_combine(MirroredType type, MirroredAccess access, void *into, const void *from,
                    size_t count) {
  functions[type_info(type)->part].combine(access, into, from, count * type_parts(type));
}

void values_set_identity(MirroredType type, MirroredAccess access, void *values, size_t count) {
  if (access != MIRRORED_INC) {
    functions[type].fill(access == MIRRORED_MIN, values, count);
  } else if (count) {
    memset(values, 0, count * type_info(type)->size);
  }
}
