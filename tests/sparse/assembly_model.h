/* An assembled matrix beside a dense one that the test works out by itself. The dense one has the
 * rows and columns of all ranks, but only what this rank's cells give. */
#ifndef TESTS_SPARSE_ASSEMBLY_MODEL_H
#define TESTS_SPARSE_ASSEMBLY_MODEL_H

#include "mesh/objects.h"

enum { ROWS, COLUMNS, MAX_PARTS = 2, MAX_PIECES = 4 };

/* The rows or the columns. */
typedef struct {
  size_t parts;
  MirroredSet *sets[MAX_PARTS];
  size_t components[MAX_PARTS];
  size_t *numbers[MAX_PARTS]; /* in the dense matrix, of the first component of each row of a set */
  size_t first, owned, total;
} Lines;

/* Of serial sets; the second may be NULL. */
Lines lines_of(MirroredSet *set, size_t components, MirroredSet *second, size_t second_components);

/* A map, and the rows that it should give for each cell in turn; -1 is none. */
typedef struct {
  size_t part;
  MirroredMap *map;
  size_t arity;
  const double *rows;
} Piece;

/* A new map with those values. */
Piece piece_of(size_t part, MirroredSet *from, MirroredSet *to, size_t arity, const double *rows);

typedef struct {
  MirroredSet *set;
  Piece pieces[2][MAX_PIECES]; /* of the rows and of the columns, up to one with no map */
  MirroredRegion region;
  size_t cells;                    /* 0 for the set's size */
  const double *elements, *layers; /* of each cell; NULL for its number, and if not extruded */
} Form;

typedef struct {
  Lines lines[2];
  MirroredSparsity *sparsity;
  MirroredMatrix *matrix;
  MirroredArray *factors; /* a kernel gives factors[0] + factors[1] * a code for cell and place */
  double factor_values[2];
  bool *is_masked[2];
  double *values;
  bool *is_entry;
} Model;

/* The sparsity is that of the forms, and the matrix is named "a". */
Model model_create(Lines rows, Lines columns, size_t count, const Form *forms);

void model_set_factors(Model *model, double constant, double slope);

/* The matrix is argument 0. Loops share a kernel if their element matrices have one shape. */
MirroredParloop *model_loop(const Model *model, const Form *form, MirroredAccess access);

/* What a run does, to the dense matrix. */
void model_assemble(Model *model, const Form *form, MirroredAccess access);

/* Both of those, and the run. */
MirroredParloop *model_run(Model *model, const Form *form, MirroredAccess access);

/* Masks each row and column whose number is a multiple of that, or none for 0. */
void model_mask(Model *model, MirroredParloop *loop, size_t row_multiple, size_t column_multiple);

/* This rank's rows have exactly those entries, ascending, with those values. */
void check_entries(const Model *model, const bool *is_entry, const double *values);
#define ASSERT_MODEL(model) check_entries(model, (model)->is_entry, (model)->values)

#endif
