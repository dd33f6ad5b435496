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
  static bool beats_##T(MirroredAccess access, const void *first, const void *second) {         \
    const T a = *(const T *)first, b = *(const T *)second;                                      \
    return isnan((double)a) ? !isnan((double)b) : access == MIRRORED_MIN ? a < b : a > b;       \
  }                                                                                             \
  static void fill_##T(bool is_greatest, void *values, size_t count) {                          \
    for (size_t i = 0; i < count; i++) ((T *)values)[i] = is_greatest ? (greatest) : (least);   \
  }
// NOLINTEND(bugprone-macro-parentheses)
REAL_TYPES(FUNCTIONS)

#define ENTRY(type, T, ...) [type] = {combine_##T, beats_##T, fill_##T},
static const struct {
  void (*combine)(MirroredAccess access, void *into, const void *from, size_t count);
  bool (*beats)(MirroredAccess access, const void *first, const void *second);
  void (*fill)(bool is_greatest, void *values, size_t count);
} functions[] = {REAL_TYPES(ENTRY)};

void values_combine(MirroredType type, MirroredAccess access, void *into, const void *from,
                    size_t count) {
  functions[type_info(type)->part].combine(access, into, from, count * type_parts(type));
}

void values_combine_located(MirroredType type, MirroredAccess access, void *into, const void *from,
                            MirroredType place_type, void *into_places, const void *from_places,
                            size_t count) {
  const size_t size = type_info(type)->size, place_size = type_info(place_type)->size;
  for (size_t i = 0; i < count; i++) {
    char *value = (char *)into + i * size, *place = (char *)into_places + i * place_size;
    const char *other = (const char *)from + i * size;
    const char *other_place = (const char *)from_places + i * place_size;
    if (functions[type].beats(access, value, other)) continue;
    if (functions[type].beats(access, other, value) ||
        functions[place_type].beats(MIRRORED_MIN, other_place, place)) {
      memcpy(value, other, size);
      memcpy(place, other_place, place_size);
    }
  }
}

void values_set_identity(MirroredType type, MirroredAccess access, void *values, size_t count) {
  if (access != MIRRORED_INC) {
    functions[type].fill(access == MIRRORED_MIN, values, count);
  } else if (count) {
    memset(values, 0, count * type_info(type)->size);
  }
}
