/* MirroredPairwise: products with the N by M matrix K[i][j] = k(x1[i], x2[j]), which is never
 * formed. They run on the active side, in blocks if the data does not fit. One thread at a time. */
#ifndef MIRRORED_PAIRWISE_H
#define MIRRORED_PAIRWISE_H

#include <mirrored/sparse.h>
#include <mirrored/stream.h>

MIRRORED_BEGIN_DECLS

/* Two sets of points and a kernel. While its progress function runs, a setting or a product is
 * BUSY. */
typedef struct MirroredPairwise MirroredPairwise;

/* How an array holds n rows of d values. With one dimension, d is 1 in either order. */
typedef enum {
  MIRRORED_ORDER_ROWS,    /* its shape is {n, d} */
  MIRRORED_ORDER_COLUMNS, /* its shape is {d, n} */
} MirroredOrder;

/* The points of K's rows, and those of its columns. */
typedef enum { MIRRORED_POINTS_X1, MIRRORED_POINTS_X2 } MirroredPoints;

/* How the terms of a product are added up. */
typedef enum {
  MIRRORED_SUMMATION_PLAIN,
  MIRRORED_SUMMATION_COMPENSATED,
  MIRRORED_SUMMATION_WIDE, /* float32 terms in float64; compensated where nothing is wider */
} MirroredSummation;

/* name is for messages. Give it both sets of points and a kernel before a product.
 * [makes pairwise, keeps context | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_create(MirroredContext *context, const char *name,
                                                     MirroredPairwise **pairwise);

/* Each point is a row, of float32 or float64. The points are shared and not copied, so a product
 * sees later writes; until then they stay on each device that has room for them. Sparse points are
 * the rows of a matrix on serial sets.
 * [shares points | ARGUMENT BUSY MEMORY | no copy | local]
 * [keeps points | ARGUMENT BUSY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_points(MirroredPairwise *pairwise,
                                                         MirroredPoints which,
                                                         MirroredArray *points,
                                                         MirroredOrder order);
MIRRORED_API MirroredStatus mirrored_pairwise_set_sparse_points(MirroredPairwise *pairwise,
                                                                MirroredPoints which,
                                                                MirroredMatrix *points);

/* ---- The kernel. r is the Euclidean length of (x - y) / sigma, for one sigma or one for each
 * axis. Changing a number other than nu compiles nothing. ---- */

/* exp(-r^2 / 2) [keeps nothing | ARGUMENT BUSY MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_gaussian(MirroredPairwise *pairwise, size_t count,
                                                           const double *sigmas);

/* exp(-r) [keeps nothing | ARGUMENT BUSY MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_laplacian(MirroredPairwise *pairwise,
                                                            size_t count, const double *sigmas);

/* nu is 0.5, 1.5, 2.5 or INFINITY. For 1.5 it is (1 + sqrt(3) r) exp(-sqrt(3) r).
 * [keeps nothing | ARGUMENT BUSY MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_matern(MirroredPairwise *pairwise, double nu,
                                                         size_t count, const double *sigmas);

/* scale x.y + offset, and that to a power
 * [keeps nothing | ARGUMENT BUSY MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_linear(MirroredPairwise *pairwise, double scale,
                                                         double offset);
MIRRORED_API MirroredStatus mirrored_pairwise_set_polynomial(MirroredPairwise *pairwise,
                                                             double scale, double offset,
                                                             unsigned degree);

/* A function in plain C, as a loop's kernel is, where T is the points' type, x is of X1, y is of X2
 * and p has the count parameters:
 *
 *   void function(T *k, const T *x, const T *y, const T *p)
 *
 * The macro DIMENSIONS is the length of x and y. New parameters compile nothing.
 * [keeps nothing | ARGUMENT BUSY MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_formula(MirroredPairwise *pairwise,
                                                          const char *function, const char *source,
                                                          size_t count, const double *parameters);

/* ---- How it runs ---- */

/* It starts as MIRRORED_SUMMATION_PLAIN. [keeps nothing | ARGUMENT BUSY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_summation(MirroredPairwise *pairwise,
                                                            MirroredSummation summation);

/* As for a stream. Progress counts pairs of points: N M, or twice that for K^T (K v + w) with a v.
 * [keeps devices | ARGUMENT BUSY MEMORY | no copy | local]
 * [calls progress | ARGUMENT BUSY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_devices(MirroredPairwise *pairwise, size_t count,
                                                          MirroredContext *const *devices);
MIRRORED_API MirroredStatus mirrored_pairwise_set_progress(MirroredPairwise *pairwise,
                                                           MirroredProgress progress, void *user);

/* The orders of v and w, and of the result. Both start as MIRRORED_ORDER_ROWS.
 * [keeps nothing | ARGUMENT BUSY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_pairwise_set_orders(MirroredPairwise *pairwise,
                                                         MirroredOrder weights,
                                                         MirroredOrder result);

/* ---- Products, for any number of columns. v has M rows and w has N, of the points' type. If
 * *result is NULL it becomes a new array, with as many dimensions as v, or else w; otherwise it is
 * overwritten, and overlaps no input. A product that fails half-way or is cancelled leaves it
 * unspecified, and says so. ---- */

/* K v, which has N rows.
 * [may make result | launch errors, CANCELLED | inputs, tables, blocks, other devices |
 * local write] */
MIRRORED_API MirroredStatus mirrored_pairwise_multiply(MirroredPairwise *pairwise, MirroredArray *v,
                                                       MirroredArray **result);

/* K^T (K v + w), which has M rows. v or w may be NULL, but not both.
 * [may make result | launch errors, CANCELLED | inputs, tables, blocks, other devices |
 * local write] */
MIRRORED_API MirroredStatus mirrored_pairwise_multiply_normal(MirroredPairwise *pairwise,
                                                              MirroredArray *v, MirroredArray *w,
                                                              MirroredArray **result);

/* The last destroy lets go of its points and its devices. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_pairwise_retain(MirroredPairwise *pairwise);
MIRRORED_API MirroredStatus mirrored_pairwise_destroy(MirroredPairwise *pairwise);

MIRRORED_END_DECLS

#endif
