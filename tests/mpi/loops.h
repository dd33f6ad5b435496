/* The few loops that all the tests share, so that few kernels are compiled. Every map has two
 * columns. Every Dat has two components, the second twice the first, so that one number stands for
 * a row. */
#ifndef TESTS_MPI_LOOPS_H
#define TESTS_MPI_LOOPS_H

#include "spy.h"

#define ROW_BYTES (2 * sizeof(double))

/* Zeros. */
MirroredDat *field(const char *name, MirroredSet *set);

/* Through a pointer of that side. What is read is freed after the test. */
void write_rows(MirroredArray *array, MirroredSide side, const double *numbers);
double *read_rows(MirroredArray *array, MirroredSide side);

/* Read on the host, the rows are exactly these numbers. */
#define ASSERT_ROWS(array, ...) check_rows(__FILE__, __LINE__, array, TEST_LIST(__VA_ARGS__))
#define ASSERT_OWNED(dat, ...) ASSERT_ROWS(mirrored_dat_owned(dat), __VA_ARGS__)
void check_rows(const char *file, int line, MirroredArray *array, size_t count,
                const double *expected);

/* out = a[0] + 2 a[1] + b[0] - b[1]; the arguments are out, a and b. */
MirroredParloop *gather_loop(MirroredSet *set, MirroredDat *out, MirroredDat *a, MirroredMap *to_a,
                             MirroredDat *b, MirroredMap *to_b);

/* By INC, MIN or MAX, gives `in` to out[0] and twice that to out[1]; the arguments are out and in.
 */
MirroredParloop *scatter_loop(MirroredSet *set, MirroredAccess access, MirroredDat *out,
                              MirroredMap *map, MirroredDat *in);

/* out[i] = -in[i], both through the map, so that all writers of a row agree. */
MirroredParloop *negate_loop(MirroredSet *set, MirroredDat *out, MirroredDat *in, MirroredMap *map);

/* Adds d = in[0] - in[1] to out[0] and to a Global, and takes it from out[1]; both by the map. */
MirroredParloop *flux_loop(MirroredSet *set, MirroredDat *out, MirroredDat *in, MirroredMap *map,
                           MirroredArray *sum);

/* x += 1 */
MirroredParloop *shift_loop(MirroredSet *set, MirroredDat *x);

/* Reduces x into three Globals of one double: by INC, MIN and MAX. */
MirroredParloop *totals_loop(MirroredSet *set, MirroredDat *x, MirroredArray *const totals[3]);

#endif
