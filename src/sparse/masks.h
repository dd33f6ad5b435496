/* The rows and the columns that a matrix argument drops. */
#ifndef SPARSE_MASKS_H
#define SPARSE_MASKS_H

#include "sparse/space.h"

/* Whether each line, by its index, is masked; NULL if none is. All zeros masks nothing. */
typedef struct {
  bool *flags[AXES];
} Masks;

/* Collective, as the calls of sparse/mail.h are. Each list is NULL, or names owned lines. masks
 * starts as zeros, and is to be freed in any case. */
MirroredStatus masks_find(const Space spaces[AXES], MirroredArray *const lists[AXES], Masks *masks);
void masks_free(Masks *masks);

bool masks_equal(const Space spaces[AXES], const Masks *a, const Masks *b);

#endif
