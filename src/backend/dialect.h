/* How a device's compiler differs from C.
 *
 * Generated code is C plus the names below, which the prelude defines. It also gives what C has in
 * <math.h>, <stdint.h>, <stddef.h>, <stdbool.h>, <float.h> and <limits.h>.
 *
 *   MIRRORED_FUNCTION            before a function, which is to be inlined
 *   MIRRORED_INLINE              before the name of a user's function, which is to be inlined
 *   MIRRORED_GLOBAL              qualifies what a pointer into a buffer points at
 *   MIRRORED_LOCAL               qualifies a kernel's array that its group shares
 *   MIRRORED_CONSTANT            qualifies a constant at file scope
 *   MIRRORED_SAME_TYPE(A, B)     whether two types are the same, but for const
 *
 *   MIRRORED_KERNEL(name, group_size, MIRRORED_BUFFER(0) MIRRORED_BUFFER(1) ...)
 *     A kernel's head. The type MirroredWords, a struct of `uint64_t word[]`, must come before it.
 *
 *   MIRRORED_GROUPS_PER_UNIT
 *     A program may redefine it before a kernel: the groups for which a compute unit's registers
 *     must suffice. It is only a hint.
 *
 *   MIRRORED_BASE(i), MIRRORED_WORD(i)
 *     In a kernel: buffer i as a pointer to char, and word i.
 *
 *   MIRRORED_GROUP, MIRRORED_GROUPS, MIRRORED_ITEM, MIRRORED_BARRIER()
 *     In a kernel: its group, their number, its place in the group, and a wait for the group.
 *
 *   MIRRORED_UNROLL, MIRRORED_ROLLED, MIRRORED_VECTORISE
 *     Before a loop. The last promises independent iterations.
 *
 *   MIRRORED_VECTORISE_CALLS
 *     For a loop that calls a user's code. Given that promise, Clang would let all the lanes share
 *     one copy of a local array whose index varies.
 *
 *   mirrored_swap32(p, expected, desired), mirrored_add32(p, value), and the same with 64
 *     Atomic compare-and-swap, which returns what it found, and atomic addition.
 *
 * A dialect that has them also defines mirrored_add_real(p, value), an atomic addition of floats or
 * doubles; MIRRORED_ENTER(group_size), the statements that start each kernel;
 * MIRRORED_PREFETCH(address), a hint that takes any address; MIRRORED_QUICK_EXP2(x) and
 * MIRRORED_QUICK_SQRT(x), for floats, within 2 ulp and with no subnormal numbers; and a faster
 * MIRRORED_GROUP_REDUCE than that of launch/kernels/common.h.
 *
 * Passing a pointer to a parameter of another type must be an error. */
#ifndef BACKEND_DIALECT_H
#define BACKEND_DIALECT_H

#include <stdbool.h>
#include <stddef.h>

/* What a kernel cannot have in a dialect. */
enum {
  LACKS_RECURSION = 1,
  LACKS_FUNCTION_POINTERS = 2,
  LACKS_VARIABLE_LENGTHS = 4,
  LACKS_LONG_DOUBLE = 8,
  LACKS_BIT_FIELDS = 16,
};

typedef struct {
  const char *name; /* in a message about what it lacks */
  unsigned lacks;
  const char *prelude;
  /* Gives mirrored_complex64, mirrored_complex128 and <complex.h>, where they are used. */
  const char *complex_prelude;
  /* Names that are free in C but taken here, each with a space before and after it. */
  const char *reserved;
  /* If not, the prelude has MIRRORED_TYPEOF(value), and MIRRORED_OVERLOAD to go before a function
   * that shares its name. */
  bool has_c_headers;
  /* A plain pointer cannot point into a buffer or at a MIRRORED_CONSTANT, but only at what is
   * MIRRORED_PRIVATE. */
  bool has_address_spaces;
  /* The prelude has MIRRORED_UNROLL_IF_SHORT(bound), to go before a user's loop. */
  bool needs_unroll_hints;
  /* The prelude has MIRRORED_WARNINGS_ON, to go before a user's code. */
  bool confines_warnings;
  /* The prelude has what C++ lacks of C: MIRRORED_LITERAL(type) for a compound literal,
   * mirrored_void_pointer, and MIRRORED_COMPLEX_double and _float for `double complex`. */
  bool is_cpp;
  /* If not 0, the widest access of one work-item, which a MIRRORED_PACK(T, count) makes: a struct
   * of `T at[count]` that is aligned to its size. */
  size_t pack_bytes;
} Dialect;

#endif
