/* OpenCL's dialect: see backend/dialect.h. dealer.cl and math.cl follow this file. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* Some drivers print a count of warnings to the application's terminal. */
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#pragma clang diagnostic error "-Wincompatible-pointer-types"
#pragma clang diagnostic error "-Wint-conversion"
#pragma clang diagnostic error "-Wpointer-sign"

/* Macros, since some drivers have typedefs of these names and others do not. */
#define int8_t mirrored_int8
#define uint8_t uchar
#define int16_t short
#define uint16_t ushort
#define int32_t int
#define uint32_t uint
#define int64_t long
#define uint64_t ulong
typedef signed char mirrored_int8;
#ifndef NULL
#define NULL 0
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)
#define alignas _Alignas
#define alignof _Alignof
#define memcpy __builtin_memcpy
#define memset __builtin_memset

/* Oclgrind cannot run what LLVM leaves where it has inlined a function with such parameters. */
#ifdef __SPIR__
#define restrict
#define __restrict
#define __restrict__
#endif

#define MIRRORED_FUNCTION static inline __attribute__((always_inline))
#define MIRRORED_INLINE __attribute__((always_inline))
#define MIRRORED_GLOBAL __global
#define MIRRORED_PRIVATE __private
#define MIRRORED_LOCAL __local
#define MIRRORED_CONSTANT __constant
#define MIRRORED_SAME_TYPE(A, B) __builtin_types_compatible_p(A, B)
#define MIRRORED_TYPEOF(value) __typeof__(value)
#define MIRRORED_OVERLOAD __attribute__((overloadable))

#define MIRRORED_KERNEL(name, group_size, buffers)                                                 \
  __kernel __attribute__((reqd_work_group_size(group_size, 1, 1))) void name(                      \
      buffers MIRRORED_LAST_PARAMETERS)
#define MIRRORED_LAST_PARAMETERS MirroredWords mirrored_words
#define MIRRORED_BUFFER(i) __global char *mirrored_buffer##i,
#define MIRRORED_BASE(i) mirrored_buffer##i
#define MIRRORED_WORD(i) mirrored_words.word[i]
#define MIRRORED_GROUP get_group_id(0)
#define MIRRORED_GROUPS get_num_groups(0)
#define MIRRORED_ITEM get_local_id(0)
#define MIRRORED_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)

#define MIRRORED_UNROLL _Pragma("unroll")
#define MIRRORED_ROLLED _Pragma("unroll 1")
#define MIRRORED_VECTORISE _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#define MIRRORED_VECTORISE_CALLS _Pragma("clang loop vectorize(enable) unroll(disable)")

/* PoCL unrolls no loop unasked, and vectorises none that has another inside it. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define MIRRORED_PRAGMA(text) _Pragma(#text)
#define MIRRORED_UNROLL_IF_SHORT(bound) \
  MIRRORED_PRAGMA(clang loop unroll_count( \
      __builtin_constant_p(bound) ? ((ulong)bound <= 12 ? (int)(ulong)bound + 1 : 1) : 1))
#else
#define MIRRORED_UNROLL_IF_SHORT(bound)
#endif

/* A CPU has one address space, and Clang's hint reaches it. */
#if defined(POCL_DEVICE_ADDRESS_BITS) && (defined(__x86_64__) || defined(__aarch64__))
#define MIRRORED_PREFETCH(address) __builtin_prefetch((const void *)(size_t)(address))
#endif

#define mirrored_swap32(p, expected, desired) atomic_cmpxchg(p, expected, desired)
#define mirrored_add32(p, value) atomic_add(p, value)
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define mirrored_swap64(p, expected, desired) atom_cmpxchg(p, expected, desired)
#define mirrored_add64(p, value) atom_add(p, value)
#endif


/* OpenCL C has no atomic addition of reals, but NVIDIA's compiler takes the instruction inline. */
#ifdef MIRRORED_PTX_ATOMICS
MIRRORED_FUNCTION MIRRORED_OVERLOAD void mirrored_add_ptx(__global float *p, float value) {
  __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(p), "f"(value) : "memory");
}
MIRRORED_FUNCTION MIRRORED_OVERLOAD void mirrored_add_ptx(__global double *p, double value) {
  __asm__ volatile("red.global.add.f64 [%0], %1;" : : "l"(p), "d"(value) : "memory");
}
#define mirrored_add_real mirrored_add_ptx
#endif
