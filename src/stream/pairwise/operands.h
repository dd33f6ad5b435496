/* A product's operands, as feeds of a pass and as blocks for the tiles. */
#ifndef STREAM_PAIRWISE_OPERANDS_H
#define STREAM_PAIRWISE_OPERANDS_H

#include "launch/pass.h"
#include "stream/pairwise/tiles.h"

/* An array seen as rows of values. All zeros is none. */
typedef struct {
  const MirroredArray *array;
  const char *name; /* its own, else that of its parameter */
  size_t rows, columns;
  bool is_by_columns;
} Sheet;

/* ARGUMENT unless the array has one or two dimensions. */
MirroredStatus sheet_of(const MirroredArray *array, MirroredOrder order, const char *parameter,
                        Sheet *sheet);

/* A new array in row order, which sheet_free destroys. */
MirroredStatus sheet_create(MirroredContext *context, MirroredType type, size_t rows,
                            size_t columns, const char *name, Sheet *sheet);
void sheet_free(Sheet *sheet);

static inline Span sheet_span(const Sheet *sheet) {
  return sheet->array ? sheet->array->span : (Span){0};
}

static inline size_t sheet_bytes(const Sheet *sheet) {
  return range_size(sheet_span(sheet).range);
}

Feed sheet_feed(const Sheet *sheet, MirroredAccess access);

/* The first rows of a piece of its feed. */
Strided sheet_block(const Sheet *sheet, Piece piece, size_t rows);

/* The piece that a pass would make of those rows, where `whole` has all that the feed has. */
Piece feed_cut(const Feed *feed, size_t all_rows, Span whole, Range rows);

/* X1 or X2. All zeros is none. */
typedef struct {
  MirroredArray *array; /* a view of its own, or else */
  MirroredMatrix *matrix;
  MirroredOrder order;

  /* From points_refresh on. The sheet of sparse points has their values, and their dense shape. */
  Sheet sheet;
  size_t *starts; /* a copy, so that blocks can be found with no hold on the host's side */
  uint64_t starts_version;
  size_t longest_row; /* in entries */
} PointSet;

enum { POINTS_VALUES, POINTS_STARTS, POINTS_INDICES, POINTS_FEEDS };

/* Call it before each product. It checks a sparse structure that is new. */
MirroredStatus points_refresh(PointSet *set, const char *parameter);
void points_free(PointSet *set);

void points_feeds(const PointSet *set, Feed feeds[POINTS_FEEDS]);
PointRows points_block(const PointSet *set, const Piece pieces[POINTS_FEEDS], size_t rows);

bool points_are_same(const PointSet *a, const PointSet *b);
size_t points_bytes(const PointSet *set);
size_t points_most_row_bytes(const PointSet *set);

#endif
