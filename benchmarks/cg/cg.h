/* Conjugate gradients on a diagonal matrix, from x = 0. A step returns the seconds that its vector
 * work took; the product q = A p comes first, off the clock:
 *
 *   alpha = rr / (p . q);  x += alpha p;  r -= alpha q;
 *   beta = (r . r) / rr;   p = r + beta p;  rr = r . r */
#ifndef CG_CG_H
#define CG_CG_H

#include "harness/choice.h"

#define LENGTH scaled(10000000)

typedef struct {
  const double *diagonal, *b;
} System;

/* With Mirrored's expressions. Closing gives x. */
typedef struct Fused Fused;
Fused *fused_open(MirroredContext *context, System system);
double fused_step(void *fused);
void fused_close(Fused *cg, double *x);

/* With OpenBLAS calls. p = r + beta p is either one daxpby or a dscal and a daxpy; which is faster
 * depends on the version. */
typedef struct Calls Calls;
Calls *calls_open(System system, bool use_axpby);
double calls_step(void *calls);
void calls_close(Calls *cg, double *x);

#endif
