/* From dense blocks of entries to compressed rows. Nothing here knows of a device or of a rank. */
#ifndef SPARSE_GRAPH_H
#define SPARSE_GRAPH_H

#include "mesh/reach.h"
#include "sparse/sizes.h"

typedef enum { AXIS_ROWS, AXIS_COLUMNS, AXES } Axis;

/* The entries where some rows meet some columns, any of which may be NO_ROW. In a list of words, a
 * block is its two sizes, then its rows, then its columns. */
typedef struct {
  size_t sizes[AXES];
  size_t *lines[AXES];
} DenseBlock;

/* The block that starts at word *next, which moves on to the one after it. */
static inline DenseBlock blocks_next(const Sizes *blocks, size_t *next) {
  size_t *words = blocks->at + *next;
  *next += AXES + words[AXIS_ROWS] + words[AXIS_COLUMNS];
  return (DenseBlock){{words[AXIS_ROWS], words[AXIS_COLUMNS]},
                      {words + AXES, words + AXES + words[AXIS_ROWS]}};
}

/* Lists each row's columns once, ascending. The lists start empty, and are the caller's to free. */
MirroredStatus graph_compress(const Sizes *blocks, size_t rows, size_t columns, Sizes *starts,
                              Sizes *indices);

#endif
