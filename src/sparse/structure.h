/* What is derived from a matrix's starts and indices. Each piece is made on the host at its first
 * use, and all of them go when either array is written. The pieces are arrays, so they move to a
 * device as any other does. None depends on the values. */
#ifndef SPARSE_STRUCTURE_H
#define SPARSE_STRUCTURE_H

#include <mirrored/sparse.h>

#include "sparse/bands.h"

typedef enum {
  PIECE_BY_ROWS = 1,
  PIECE_BY_COLUMNS = 2,
  PIECE_BANDS = 4,
  PIECE_DIAGONAL = 8,
} StructurePiece;

typedef struct {
  bool is_checked;
  uint64_t versions[2]; /* of the starts and the indices that were checked */
  bool is_wide;         /* an Index has 64 bits, not 32 */
  unsigned pieces;      /* those that have been made */
  Listing by_rows, by_columns;
  Bands bands;

  /* Indices. The places of row i's diagonal entries are elements diagonal[i] up to diagonal[i + 1]
   * of this same array. A row has several if it also names ghosts that mirror it. */
  MirroredArray *diagonal;
  size_t first_without_diagonal; /* the number of rows if there is none */

  bool is_agreed[2]; /* the ranks have got ready together for a product; for a transposed one */
} Structure;

/* Checks the structure if it is new, and makes those of the pieces that it lacks. */
MirroredStatus structure_prepare(MirroredMatrix *matrix, unsigned pieces);

/* Whether it has been checked, and not written since. */
bool structure_is_current(const MirroredMatrix *matrix);

void structure_clear(Structure *structure);

#endif
