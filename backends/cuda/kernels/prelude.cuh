/* CUDA's dialect: see backend/dialect.h. NVRTC compiles C++ and has no headers of C. */
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define CHAR_MIN ((char)-1 < 0 ? SCHAR_MIN : 0)
#define CHAR_MAX ((char)-1 < 0 ? SCHAR_MAX : UCHAR_MAX)
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-INT_MAX - 1)
#define INT_MAX 0x7fffffff
#define UINT_MAX 0xffffffffU
#define LONG_MIN (-LONG_MAX - 1)
#define LONG_MAX 0x7fffffffffffffffL
#define ULONG_MAX 0xffffffffffffffffUL

#undef NULL
#define NULL 0
#undef offsetof
#define offsetof(type, member) ((size_t)&((type *)0)->member)

/* ---- C in C++ ---- */

#define restrict __restrict__
#define _Bool bool
#define _Alignof alignof
#define _Static_assert static_assert
#define _Noreturn

/* C allows it anywhere among the specifiers, with a number or a type. */
template <size_t bytes> constexpr size_t mirrored_alignment() { return bytes; }
template <class T> constexpr size_t mirrored_alignment() { return alignof(T); }
#define _Alignas(what) __attribute__((aligned(mirrored_alignment<what>())))
#define alignas _Alignas

template <class T> using mirrored_same = T;
#define MIRRORED_LITERAL(...) mirrored_same<__VA_ARGS__>

/* Unless the complex prelude follows, `complex` is an ordinary name. */
#define MIRRORED_COMPLEX_float float complex
#define MIRRORED_COMPLEX_double double complex

/* C's void *, which converts to any other pointer. */
struct mirrored_void_pointer {
  void *address;
  mirrored_void_pointer() = default;
  constexpr mirrored_void_pointer(const void *pointer) : address((void *)pointer) {}
  template <class T> operator T *() const { return (T *)address; }
  explicit operator bool() const { return address; }
  explicit operator uintptr_t() const { return (uintptr_t)address; }
  template <class T> bool operator==(T other) const { return address == (const void *)other; }
};

/* ---- Kernels ---- */

#define MIRRORED_FUNCTION static __forceinline__
#define MIRRORED_INLINE
#define MIRRORED_GLOBAL
#define MIRRORED_LOCAL __shared__
#define MIRRORED_CONSTANT
#define MIRRORED_TYPEOF(value) decltype(value)
#define MIRRORED_OVERLOAD

template <class A, class B> constexpr bool mirrored_is_same = false;
template <class A> constexpr bool mirrored_is_same<A, A> = true;
#define MIRRORED_SAME_TYPE(A, B) mirrored_is_same<const volatile A, const volatile B>

#define MIRRORED_GROUPS_PER_UNIT 0 /* as many as ptxas thinks best, even if that spills */
#define MIRRORED_KERNEL(name, group_size, buffers)                                         \
  extern "C" __global__ void __launch_bounds__(group_size, MIRRORED_GROUPS_PER_UNIT) name( \
      buffers MirroredWords mirrored_words)
#define MIRRORED_BUFFER(i) char *mirrored_buffer##i,
#define MIRRORED_BASE(i) mirrored_buffer##i
#define MIRRORED_WORD(i) mirrored_words.word[i]
#define MIRRORED_GROUP ((size_t)::blockIdx.x)
#define MIRRORED_GROUPS ((size_t)::gridDim.x)
#define MIRRORED_ITEM ((size_t)::threadIdx.x)
#define MIRRORED_BARRIER() __syncthreads()

#define MIRRORED_UNROLL _Pragma("unroll")
#define MIRRORED_ROLLED _Pragma("unroll 1")
#define MIRRORED_VECTORISE
#define MIRRORED_VECTORISE_CALLS

template <class T, int count> struct __align__(count * sizeof(T)) mirrored_pack {
  T at[count];
};
#define MIRRORED_PACK(T, count) mirrored_pack<T, count>

#define mirrored_swap32(p, expected, desired) ::atomicCAS(p, expected, desired)
#define mirrored_swap64(p, expected, desired) \
  ::atomicCAS((unsigned long long *)(p), (unsigned long long)(expected), (unsigned long long)(desired))
#define mirrored_add32(p, value) ::atomicAdd(p, value)
#define mirrored_add64(p, value) ::atomicAdd((unsigned long long *)(p), (unsigned long long)(value))
#define mirrored_add_real(p, value) ::atomicAdd(p, value)

/* The value of the item whose index differs by the bit `apart`, among a warp's first `items`. */
template <class T> MIRRORED_FUNCTION T mirrored_exchange(T value, int apart, int items) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  ::memcpy(words, &value, sizeof(T));
  for (unsigned &word : words) word = __shfl_xor_sync(0xffffffffU >> (32 - items), word, apart);
  ::memcpy(&value, words, sizeof(T));
  return value;
}

#define MIRRORED_WARP_REDUCE(combine, value, items)                                \
  MIRRORED_UNROLL                                                                  \
  for (int mirrored_apart = (items) / 2; mirrored_apart > 0; mirrored_apart /= 2) { \
    const auto mirrored_other = mirrored_exchange(value, mirrored_apart, items);   \
    value = combine(value, mirrored_other);                                        \
  }

/* Within each warp, and then among the warps' first items. */
#define MIRRORED_GROUP_REDUCE(combine, value, shared, size)            \
  do {                                                                 \
    MIRRORED_WARP_REDUCE(combine, value, (size) < 32 ? (size) : 32)    \
    if constexpr ((size) > 32) {                                       \
      if (MIRRORED_ITEM % 32 == 0) shared[MIRRORED_ITEM / 32] = value; \
      MIRRORED_BARRIER();                                              \
      if (MIRRORED_ITEM < (size) / 32) {                               \
        value = shared[MIRRORED_ITEM];                                 \
        MIRRORED_WARP_REDUCE(combine, value, (size) / 32)              \
      }                                                                \
      MIRRORED_BARRIER();                                              \
    }                                                                  \
  } while (0)
