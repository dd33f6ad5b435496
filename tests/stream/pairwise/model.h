/* Pairwise problems with seeded data, and their products by a dense matrix of doubles. Everything
 * belongs to test_context(), and is destroyed after the test. */
#ifndef PAIRWISE_MODEL_H
#define PAIRWISE_MODEL_H

#include "mesh/objects.h"

typedef enum {
  GAUSSIAN,
  GAUSSIAN_BY_AXIS,
  LAPLACIAN,
  MATERN_1_2,
  MATERN_3_2,
  MATERN_5_2,
  MATERN_INFINITY,
  LINEAR,
  POLYNOMIAL,
  ASYMMETRIC, /* a user's formula, for which k(x, y) is not k(y, x) */
  KERNELS,
} KernelName;

typedef enum { ROWS, COLUMNS, SPARSE, SPARSE_WIDE } Layout;

/* Left as zeros, all but the sizes are the usual: with 3 dimensions and 3 columns, one kernel. */
typedef struct {
  size_t n, m, d, t;
  KernelName kernel;
  bool is_single;
  MirroredSummation summation;
  Layout x1, x2, weights, result;
} Shape;

#define SHAPE(...) ((Shape){.n = __VA_ARGS__})

typedef enum { K_V, KT_K_V, KT_W, KT_K_V_W, FORMS } Form;

typedef struct {
  Shape shape;
  MirroredPairwise *pairwise;
  double *points[2], *v_rows, *w_rows; /* in row order */
  MirroredArray *x[2];                 /* of sparse points, the values */
  MirroredMatrix *matrices[2];
  MirroredArray *v, *w;
} Model;

/* Its arrays start on the host. They are named "left", "right", "v0" and "w0", and itself "k". */
Model model_create(Shape shape);

void model_set_kernel(Model *model, KernelName kernel);

MirroredStatus model_try(const Model *model, Form form, MirroredArray **result);

/* A new result, which it does not read. */
MirroredArray *model_run(const Model *model, Form form);

/* Reads the result on the host. */
void model_check(const Model *model, Form form, MirroredArray *result);

/* Runs and checks each form. */
void model_check_all(const Model *model);

/* The pairs that a form visits. */
uint64_t model_pairs(const Model *model, Form form);

MirroredPairwise *test_pairwise(void);
MirroredArray *test_constant_table(MirroredType type, size_t rows, size_t columns, double value);

/* Opens test_context() with memory=budget. */
void use_budget(size_t budget);

/* Another context, destroyed after the test. With no resource it is on this run's device, and with
 * a budget of 0 it has none. */
MirroredContext *open_device(const char *resource, size_t budget);

bool has_own_memory(const MirroredContext *context);

#define ASSERT_WITHIN_BUDGET(context, budget)                                            \
  ASSERT_THAT(mirrored_context_counter(context, MIRRORED_DEVICE_BYTES_PEAK) <= (budget), \
              "the peak is over the budget of %zu", (size_t)(budget))

#endif
