/* MirroredMatrix: a sparse matrix in compressed rows (CSR), on any number of ranks.
 *
 * Its operations run on the active side, and may return before the device has finished. A vector is
 * any array of the matrix's context and type that has an element for each owned row or column, such
 * as mirrored_dat_owned(). Where the sets are distributed, the operations are collective, as is a
 * write to starts or indices, and one thread at a time may use the matrix. */
#ifndef MIRRORED_SPARSE_H
#define MIRRORED_SPARSE_H

#include <mirrored/algebra.h>
#include <mirrored/mesh.h>

MIRRORED_BEGIN_DECLS

/* Three arrays, and the sets of the rows and the columns. */
typedef struct MirroredMatrix MirroredMatrix;

/* Row i, for each owned element of rows, has the entries from starts[i] up to starts[i + 1]. Entry
 * k is values[k], in column indices[k]: an owned element or a ghost of columns. starts and indices
 * are 32- or 64-bit integers, and values are real or complex. A row's entries come in any order,
 * and name no index twice. starts and indices are checked when they are first used, and again after
 * each write to them. As for a map, they may not be shared with another library.
 * [makes matrix, keeps rows columns, shares starts indices values | ARGUMENT MEMORY |
 * no copy | local] */
MIRRORED_API MirroredStatus mirrored_matrix_create(MirroredSet *rows, MirroredSet *columns,
                                                   MirroredArray *starts, MirroredArray *indices,
                                                   MirroredArray *values, MirroredMatrix **matrix);

/* The last destroy lets go of its sets and its arrays. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_matrix_retain(MirroredMatrix *matrix);
MIRRORED_API MirroredStatus mirrored_matrix_destroy(MirroredMatrix *matrix);

/* A name for messages, as for an array. [text setter] [getter] */
MIRRORED_API MirroredStatus mirrored_matrix_set_name(MirroredMatrix *matrix, const char *name);
MIRRORED_API const char *mirrored_matrix_name(const MirroredMatrix *matrix);

/* Its sets, and views of its arrays. [getter] */
MIRRORED_API MirroredSet *mirrored_matrix_row_set(const MirroredMatrix *matrix);
MIRRORED_API MirroredSet *mirrored_matrix_column_set(const MirroredMatrix *matrix);
MIRRORED_API MirroredArray *mirrored_matrix_starts(MirroredMatrix *matrix);
MIRRORED_API MirroredArray *mirrored_matrix_indices(MirroredMatrix *matrix);
MIRRORED_API MirroredArray *mirrored_matrix_values(MirroredMatrix *matrix);

/* y = alpha op(a) x + beta y. y overlaps no input, and is not read if beta is the number zero. The
 * matrix keeps the ghosts of the columns itself, and exchanges them once. The ranks share an error
 * only in a structure's first product each way; later, a rank that fails sends NaNs.
 * [keeps nothing | exchange errors | inputs, tables, halo rows | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_matrix_multiply(MirroredTranspose op, MirroredScalar alpha,
                                                     MirroredMatrix *a, MirroredArray *x,
                                                     MirroredScalar beta, MirroredArray *y);

/* ---- For a square matrix: one whose rows and columns have the same size on every rank ---- */

/* Writes it into the vector. A row with no diagonal entry gives zero.
 * [keeps nothing | exchange errors | inputs, tables | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_matrix_read_diagonal(MirroredMatrix *matrix,
                                                          MirroredArray *diagonal);

/* Replaces the diagonal (WRITE), or adds to it (INC). A row with no diagonal entry is ARGUMENT.
 * [keeps nothing | exchange errors | inputs, tables | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_matrix_write_diagonal(MirroredMatrix *matrix,
                                                           MirroredArray *diagonal,
                                                           MirroredAccess access);

/* rows: 32- or 64-bit integers that name owned rows, in any order and with any repeats. Makes each
 * of them zeros, with `diagonal` on the diagonal. Unless that is the number zero, a row with no
 * diagonal entry is ARGUMENT. x and b are both NULL, or else b becomes diagonal * x in those rows,
 * so that a solution has x's values there.
 * [keeps nothing | exchange errors | rows to host, marks, inputs, tables |
 * collective if distributed] */
MIRRORED_API MirroredStatus mirrored_matrix_zero_rows(MirroredMatrix *matrix, MirroredArray *rows,
                                                      MirroredScalar diagonal, MirroredArray *x,
                                                      MirroredArray *b);

/* The same, and also zeros those columns on every rank, which keeps a symmetric matrix so. What the
 * columns gave for x is taken from the other rows of b. x's other elements do not matter.
 * [keeps nothing | exchange errors |
 * rows to host, marks, inputs, tables, halo rows | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_matrix_zero_rows_and_columns(MirroredMatrix *matrix,
                                                                  MirroredArray *rows,
                                                                  MirroredScalar diagonal,
                                                                  MirroredArray *x,
                                                                  MirroredArray *b);

MIRRORED_END_DECLS

#endif
