/* Goes before a user's own C function: see own_prelude in backend/backend.h. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC diagnostic error "-Wimplicit-function-declaration"

typedef struct {
  size_t first[3], end[3];
} MirroredShare;

/* Through a name, or Clang would spell out the whole condition. */
#define MIRRORED_REQUIRE(condition, text) \
  {                                       \
    enum { mirrored_fits = condition };   \
    _Static_assert(mirrored_fits, text);  \
  }
#define MIRRORED_INTEGER(T) \
  ((sizeof(T) == 1 ? 0 : sizeof(T) == 2 ? 2 : sizeof(T) == 4 ? 4 : 6) + ((T)(-1) > 0))
// clang-format off
#define MIRRORED_TYPE_OF(value) _Generic((value),                              \
    char: MIRRORED_INTEGER(char), signed char: 0, unsigned char: 1,            \
    short: 2, unsigned short: 3, int: 4, unsigned: 5,                          \
    long: MIRRORED_INTEGER(long), unsigned long: MIRRORED_INTEGER(unsigned long), \
    long long: 6, unsigned long long: 7,                                       \
    float: 8, float _Complex: 8, double: 9, double _Complex: 9, default: -1)
// clang-format on
