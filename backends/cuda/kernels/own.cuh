/* Goes before a user's own CUDA C: see own_prelude in backend/backend.h. */
template <int type> struct mirrored_type { static constexpr int value = type; };
template <class T> struct mirrored_type_of : mirrored_type<-1> {};
template <class T> struct mirrored_type_of<T &> : mirrored_type_of<T> {};
template <class T> struct mirrored_type_of<const T> : mirrored_type_of<T> {};
template <class T> struct mirrored_type_of<volatile T> : mirrored_type_of<T> {};
template <class T> struct mirrored_type_of<const volatile T> : mirrored_type_of<T> {};

#define MIRRORED_IS(T, type) template <> struct mirrored_type_of<T> : mirrored_type<type> {};
#define MIRRORED_WIDTHS(T, stem, type) \
  MIRRORED_IS(T, type) MIRRORED_IS(stem##2, type) MIRRORED_IS(stem##3, type) MIRRORED_IS(stem##4, type)
MIRRORED_IS(char, ((char)-1 > 0))
MIRRORED_WIDTHS(signed char, char, 0)
MIRRORED_WIDTHS(unsigned char, uchar, 1)
MIRRORED_WIDTHS(short, short, 2)
MIRRORED_WIDTHS(unsigned short, ushort, 3)
MIRRORED_WIDTHS(int, int, 4)
MIRRORED_WIDTHS(unsigned, uint, 5)
MIRRORED_IS(long, 6)
MIRRORED_IS(long long, 6)
MIRRORED_IS(unsigned long, 7)
MIRRORED_IS(unsigned long long, 7)
MIRRORED_WIDTHS(float, float, 8)
MIRRORED_IS(double, 9)
MIRRORED_IS(double2, 9)

#define MIRRORED_REQUIRE static_assert
#define MIRRORED_TYPE_OF(expression) mirrored_type_of<decltype(expression)>::value
