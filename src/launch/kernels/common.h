/* What every generated program may use, in any dialect. */

#ifndef MIRRORED_ENTER
#define MIRRORED_ENTER(group_size)
#endif

/* In a kernel: operand i as a pointer to T, and word k of the launch. */
#define MIRRORED_OPERAND(T, i) ((MIRRORED_GLOBAL T *)(MIRRORED_BASE(i) + MIRRORED_WORD(i)))
#define MIRRORED_PARAMETER(k) MIRRORED_WORD(MIRRORED_OPERANDS + (k))

/* MIN and MAX pass a NaN on. They do not branch, so that loops over them can use vector lanes. */
#define MIRRORED_INC(a, b) ((a) + (b))
#define MIRRORED_MIN(a, b) (((b) < (a)) | ((b) != (b)) ? (b) : (a))
#define MIRRORED_MAX(a, b) (((b) > (a)) | ((b) != (b)) ? (b) : (a))

/* Combines `value` over a group, in a fixed order, and leaves the result in item 0's. `shared` is a
 * MIRRORED_LOCAL array of `size` values, the group's size. Every item must come here. */
#ifndef MIRRORED_GROUP_REDUCE
#define MIRRORED_GROUP_REDUCE(combine, value, shared, size)                             \
  do {                                                                                  \
    shared[MIRRORED_ITEM] = value;                                                      \
    for (size_t mirrored_apart = (size) / 2; mirrored_apart > 0; mirrored_apart /= 2) { \
      MIRRORED_BARRIER();                                                               \
      if (MIRRORED_ITEM < mirrored_apart)                                               \
        shared[MIRRORED_ITEM] =                                                         \
            combine(shared[MIRRORED_ITEM], shared[MIRRORED_ITEM + mirrored_apart]);     \
    }                                                                                   \
    value = shared[MIRRORED_ITEM];                                                      \
    MIRRORED_BARRIER();                                                                 \
  } while (0)
#endif
