/* The rows, or the columns, of a sparsity: its lines. Each has a number, which all ranks agree on:
 * rank 0's come first. A rank also has an index for those that it knows: its own, and then its
 * ghosts by ascending number. Two ghosts of a part that mirror one element so share their lines,
 * and one that mirrors an element of this rank has that element's. */
#ifndef SPARSE_SPACE_H
#define SPARSE_SPACE_H

#include "sparse/graph.h"

typedef struct {
  MirroredSet *set; /* it holds a reference */
  size_t components;
  size_t first;          /* the index of its first line */
  size_t *ghost_numbers; /* of the first line of each of the set's ghosts */
} SpacePart;

typedef struct {
  size_t count;
  SpacePart *parts;
  size_t owned;

  /* From space_number on. */
  size_t first;        /* the number of this rank's first line */
  size_t *rank_firsts; /* each rank's, and then the end; NULL if the parts are serial */

  Sizes ghosts;     /* their numbers */
  MirroredSet *set; /* of the lines, by index */
} Space;

/* It starts as zeros, and is to be freed even if this fails. The sets have been checked. */
MirroredStatus space_open(Space *space, size_t count, MirroredSet *const *sets,
                          const size_t *components);
void space_free(Space *space);

/* Back to what space_open made. */
void space_reset(Space *space);

/* These two are collective, as the calls of sparse/mail.h are. The second needs the ghosts. */
MirroredStatus space_number(Space *space);
MirroredStatus space_make_set(Space *space, MirroredStatus status);

/* The starts of the mail that takes each of `count` items to the owner of the number that it begins
 * with. Each has `width` words, and they ascend. */
MirroredStatus space_address(const Space *space, const size_t *items, size_t count, size_t width,
                             size_t **starts);

/* Of the first line of a row of a part's set. */
static inline size_t space_number_of(const Space *space, const SpacePart *part, size_t row) {
  return row < part->set->size ? space->first + part->first + row * part->components
                               : part->ghost_numbers[row - part->set->size];
}

static inline bool space_owns(const Space *space, size_t number) {
  return number - space->first < space->owned;
}

/* NO_ROW for a line that this rank does not know, and for NO_ROW. */
static inline size_t space_index_of(const Space *space, size_t number) {
  if (space_owns(space, number)) return number - space->first;
  const Sizes *ghosts = &space->ghosts;
  const size_t ghost = sizes_count_below(ghosts->at, ghosts->count, 1, number);
  return ghost < ghosts->count && ghosts->at[ghost] == number ? space->owned + ghost : NO_ROW;
}

#endif
