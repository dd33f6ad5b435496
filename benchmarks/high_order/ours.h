/* The action as a loop, with a kernel that is generated from the element's tables. */
#ifndef HIGH_ORDER_OURS_H
#define HIGH_ORDER_OURS_H

#include "laplacian/action.h"
#include "space.h"

/* With its bytes, and the flops of that kernel. */
Work high_order_work(const char *name, const Space *space);

/* For action_run and the rest of action.h. */
Action high_order_action(MirroredContext *context, const Space *space);

#endif
