/* For a dialect with no <stdint.h>: the rest of it, from the exact-width types and <limits.h>. */
#define MIRRORED_WIDTH(bits)                                     \
  typedef int##bits##_t int_least##bits##_t, int_fast##bits##_t; \
  typedef uint##bits##_t uint_least##bits##_t, uint_fast##bits##_t;
MIRRORED_WIDTH(8) MIRRORED_WIDTH(16) MIRRORED_WIDTH(32) MIRRORED_WIDTH(64)
#define intmax_t int64_t
#define uintmax_t uint64_t
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define LLONG_MIN LONG_MIN
#define LLONG_MAX LONG_MAX
#define ULLONG_MAX ULONG_MAX
#define SIZE_MAX ((size_t)-1)
#define INT8_C(value) value
#define UINT8_C(value) value
#define INT16_C(value) value
#define UINT16_C(value) value
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##L
#define UINT64_C(value) value##UL
