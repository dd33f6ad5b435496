/* A story is some use of the library that checks its own results. It is told once for each step in
 * it that can fail, with that one failing:
 *
 *   STORY(a_sum_survives_any_fault, FAST_DEVICES, USUAL_FAULTS, NULL) {
 *     MirroredArray *x = STORY_DOUBLES(1, 2, 3);
 *     MirroredScalar sum;
 *     STEP(mirrored_array_reduce(MIRRORED_REDUCE_SUM, x, &sum));
 *     EXPECT(sum.real == 6);
 *   }
 *
 * The call that meets the fault must cope with it, or else give the fault's own status and a
 * message, leave the values of all kept objects as they were on both sides, and work when it is
 * repeated. Nothing may leak. docs/copies.md has the exceptions, which a message must announce. */
#ifndef FAULTS_STORY_H
#define FAULTS_STORY_H

#include "faults.h"
#include "mesh/objects.h"

#define ONLY(kind) (1U << FAULT_##kind)

enum {
  USUAL_FAULTS = ONLY(HOST_MEMORY) | ONLY(DEVICE_MEMORY) | ONLY(COPY) | ONLY(LAUNCH) | ONLY(BUILD),
  /* Unless a story says this, a compiler never runs because of a fault, and builds fail only on
   * "debug". */
  WITH_COMPILING = 1U << FAULT_KINDS,
  /* Any kind of fault may stop one of its calls half-way, and not only that of a launch. */
  WITH_MESSAGES = 2U << FAULT_KINDS,
};

/* faults is some of the above. options may be NULL. */
void story_tell(void (*story)(void), unsigned faults, const char *options);

#define STORY(name, where, faults, options)   \
  static void tell_##name(void);              \
  TEST(name, where) {                         \
    story_tell(tell_##name, faults, options); \
  }                                           \
  static void tell_##name(void)

/* All tellings share one, with no pool, unless the story opens its own. */
extern MirroredContext *story_context;

/* A further context, which lasts for this telling. It becomes story_context. */
MirroredContext *story_open(const char *resource);

/* ---- Calls ---- */

#define STEP(call) STORY_CALL(call, false)

/* For a collective call, which must give one status on all ranks. */
#define TOGETHER(call) STORY_CALL(call, true)

#define STORY_CALL(call, is_collective) \
  do story_begin_call();                \
  while (story_end_call(call, is_collective, __FILE__, __LINE__))

void story_begin_call(void);
bool story_end_call(MirroredStatus status, bool is_collective, const char *file, int line);

/* Says which telling it is, besides the message. */
_Noreturn void story_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define EXPECT(condition) \
  ((condition) ? (void)0 : story_fail(__FILE__, __LINE__, "%s is false", #condition))

#define EXPECT_VALUES(array, ...) \
  story_check_values(__FILE__, __LINE__, array, TEST_LIST(__VA_ARGS__))
void story_check_values(const char *file, int line, MirroredArray *array, size_t count,
                        const double *expected);

/* For a program on several ranks. Only the steps of the rank for which is_spared is false fail. */
typedef struct {
  bool is_spared;
  int (*most)(int value); /* over all ranks */
  void (*after_telling)(void);
} StoryRanks;

extern StoryRanks story_ranks;

/* ---- Objects (kept.c). Each is destroyed at the end of the telling, the latest first. ---- */

/* values is NULL, or what no failed call may change. */
void story_keep(void *handle, MirroredStatus (*destroy)(void *), MirroredArray *values);

/* Destroys a kept object early. */
void story_destroy(void *handle);

/* Makes the call, whose output is `handle`, a STEP, and keeps that. */
#define MAKE(kind, handle, call)                                \
  do {                                                          \
    STEP(call);                                                 \
    story_keep(handle, test_destroy_##kind, VALUES_OF(handle)); \
  } while (0)

// clang-format off
#define VALUES_OF(handle) _Generic((handle),                   \
    MirroredArray *: (void *)(handle),                         \
    MirroredDat *: mirrored_dat_owned((void *)(handle)),       \
    MirroredMatrix *: mirrored_matrix_values((void *)(handle)), \
    default: NULL)
// clang-format on

/* As in mesh/objects.h. */
MirroredArray *story_table(MirroredType type, size_t rows, size_t columns, const double *numbers);
MirroredArray *story_list(MirroredType type, size_t count, const double *numbers);
MirroredArray *story_view(MirroredArray *base, size_t first, size_t rows);
MirroredSet *story_set(size_t size);
MirroredMap *story_map(MirroredSet *from, MirroredSet *to, size_t arity, const double *numbers);
MirroredDat *story_dat(MirroredSet *set, const double *numbers);
MirroredParloop *story_loop(MirroredSet *set, const char *name, const char *source, size_t count,
                            const TestArgument *arguments);

#define STORY_DOUBLES(...) story_list(MIRRORED_FLOAT64, TEST_LIST(__VA_ARGS__))
#define STORY_INTEGERS(...) story_list(MIRRORED_INT32, TEST_LIST(__VA_ARGS__))
#define REAL(value) mirrored_scalar_real(value)

#endif
