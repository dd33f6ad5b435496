/* The action as a loop, with a kernel that is generated from the element's tables. */
#ifndef HIGH_ORDER_OURS_H
#define HIGH_ORDER_OURS_H

#include "laplacian/action.h"
#include "space.h"

/* For action_run and the rest of action.h. */
Action high_order_action(MirroredContext *context, const Space *space);

#endif
