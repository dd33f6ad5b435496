/* Sets, maps, Dats and loops in one line each. They belong to test_context(), and are destroyed
 * after the test. Values of every type are given as doubles, two for a complex element. */
#ifndef TESTS_MESH_OBJECTS_H
#define TESTS_MESH_OBJECTS_H

#include "support/harness.h"

#define NUMBERS(...) ((const double[]){__VA_ARGS__})

/* C text with no directives, on one line. */
#define KERNEL(...) #__VA_ARGS__

/* With NULL for numbers, these hold known zeros. */
MirroredArray *test_table(MirroredType type, size_t rows, size_t columns, const double *numbers);
MirroredDat *test_dat(const char *name, MirroredSet *set, MirroredType type, size_t components,
                      const double *numbers);
MirroredMap *test_map(const char *name, MirroredSet *from, MirroredSet *to, MirroredType type,
                      size_t arity, const double *numbers);

MirroredSet *test_set(const char *name, size_t size);
MirroredDat *test_wrap(const char *name, MirroredSet *set, MirroredArray *array);

/* Write and read all of an array on the host. What is read is freed after the test. */
void test_write_numbers(MirroredArray *array, const double *numbers);
double *test_read_numbers(MirroredArray *array);

/* 0 to count - 1, in an order that the seed decides. */
size_t *test_permutation(size_t count, uint64_t seed);

/* The nodes of each triangle of a square with side * side nodes, both numbered row by row. */
double *test_triangles(size_t side, size_t *triangles);

typedef struct {
  MirroredAccess access;
  MirroredDat *dat;
  MirroredMap *map;
  MirroredArray *global;
} TestArgument;

#define DIRECT(access, dat) ((TestArgument){MIRRORED_##access, dat, NULL, NULL})
#define INDIRECT(access, dat, map) ((TestArgument){MIRRORED_##access, dat, map, NULL})
#define GLOBAL(access, array) ((TestArgument){MIRRORED_##access, NULL, NULL, array})
#define ARGUMENTS(...) LENGTH(((TestArgument[]){__VA_ARGS__})), ((TestArgument[]){__VA_ARGS__})

MirroredParloop *test_loop(MirroredSet *set, const char *name, const char *source, size_t count,
                           const TestArgument *arguments);

/* Makes a loop, runs it once and destroys it. Gives the status of the first step that fails. */
MirroredStatus test_run(MirroredSet *set, const char *name, const char *source, size_t count,
                        const TestArgument *arguments);

#define LOOP(set, name, source, ...) test_loop(set, name, source, ARGUMENTS(__VA_ARGS__))
#define RUN(set, name, source, ...) test_run(set, name, source, ARGUMENTS(__VA_ARGS__))

#define ASSERT_DAT(dat, ...) ASSERT_VALUES(mirrored_dat_owned(dat), __VA_ARGS__)

#define ASSERT_COUNTER(counter, expected)                                       \
  ASSERT_THAT(test_counter(counter) == (expected), #counter " is %zu, not %zu", \
              (size_t)test_counter(counter), (size_t)(expected))

#endif
