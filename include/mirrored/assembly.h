/* Assembly: loops that put element matrices into a sparse matrix, on the active side.
 *
 *   mirrored_sparsity_create(1, &nodes, &components, 1, &nodes, &components, &sparsity);
 *   mirrored_sparsity_add(sparsity, cells, MIRRORED_REGION_ALL, 0, cell_nodes, 0, cell_nodes);
 *   mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &a);
 *   mirrored_parloop_add_matrix(loop, a, cell_nodes, cell_nodes, MIRRORED_INC);
 *
 * To assemble again, fill mirrored_matrix_values() with zeros and run the loop. */
#ifndef MIRRORED_ASSEMBLY_H
#define MIRRORED_ASSEMBLY_H

#include <mirrored/parloop.h>
#include <mirrored/sparse.h>

MIRRORED_BEGIN_DECLS

/* ---- Sparsity: which entries a matrix has ---- */

/* The rows, the columns and the entries of any number of matrices. */
typedef struct MirroredSparsity MirroredSparsity;

/* The rows and the columns each have one part or, for a mixed space, several. Part k has
 * components[k] of them for each element of sets[k]. A rank numbers its own as the owned values of
 * such Dats lie: part after part, and element after element. Where part k has the same set for rows
 * and columns, each element is joined to itself, so a square matrix has its whole diagonal.
 * [makes sparsity, keeps row_sets column_sets | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_sparsity_create(size_t row_parts, MirroredSet *const *row_sets,
                                                     const size_t *row_components,
                                                     size_t column_parts,
                                                     MirroredSet *const *column_sets,
                                                     const size_t *column_components,
                                                     MirroredSparsity **sparsity);

/* Its matrices hold references of their own. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_sparsity_retain(MirroredSparsity *sparsity);
MIRRORED_API MirroredStatus mirrored_sparsity_destroy(MirroredSparsity *sparsity);

/* Adds the entries that a loop over that region of the set reaches, by maps into those two parts.
 * Call it before making a matrix, which is when the sparsity lets go of the set and the maps.
 * [keeps set row_map column_map | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_sparsity_add(MirroredSparsity *sparsity, MirroredSet *set,
                                                  MirroredRegion region, size_t row_part,
                                                  MirroredMap *row_map, size_t column_part,
                                                  MirroredMap *column_map);

/* A matrix of zeros, each of whose rows has ascending indices. The first call brings the maps to
 * the host, and fixes the sparsity. Its matrices share their sets, which have an element for each
 * row or column, and their starts and indices, which are not to be written.
 * [makes matrix, keeps sparsity | access errors, MPI errors | as above |
 * collective if distributed] */
MIRRORED_API MirroredStatus mirrored_matrix_create_from_sparsity(MirroredSparsity *sparsity,
                                                                 MirroredType type,
                                                                 MirroredMatrix **matrix);

/* ---- A matrix as an argument of a loop ---- */

/* By INC or WRITE. The kernel sees zeros of shape [row_map's rows * components][column_map's rows *
 * components], and may declare them flat or as that array. A run that reaches an entry which the
 * matrix lacks is ARGUMENT. A matrix from mirrored_matrix_create serves too, if its sets are
 * serial: they are its two parts, with one component.
 * [shares matrix, keeps row_map column_map | ARGUMENT MEMORY | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_matrix(MirroredParloop *loop,
                                                        MirroredMatrix *matrix,
                                                        MirroredMap *row_map,
                                                        MirroredMap *column_map,
                                                        MirroredAccess access);

/* The same for a mixed space. The kernel's rows are those of row_maps[0], which goes into part
 * row_parts[0], then those of row_maps[1], and so on; likewise its columns. A part may come any
 * number of times, or not at all.
 * [shares matrix, keeps row_maps column_maps | ARGUMENT MEMORY | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_add_mixed_matrix(
    MirroredParloop *loop, MirroredMatrix *matrix, size_t row_count, const size_t *row_parts,
    MirroredMap *const *row_maps, size_t column_count, const size_t *column_parts,
    MirroredMap *const *column_maps, MirroredAccess access);

/* From now on the argument drops what any rank's kernel gives for these rows and columns, in place
 * of those of an earlier call. Each list is NULL, or holds 32- or 64-bit integers that name owned
 * ones, as for mirrored_matrix_zero_rows, which can then set their diagonal. They are copied.
 * [keeps nothing | access errors, MPI errors | rows columns to host | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_parloop_mask_matrix(MirroredParloop *loop, size_t argument,
                                                         MirroredArray *rows,
                                                         MirroredArray *columns);

/* Binds the argument to another matrix of the same sparsity and type. It keeps its maps and its
 * masks, so nothing is compiled or planned again.
 * [shares matrix | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_parloop_set_matrix(MirroredParloop *loop, size_t argument,
                                                        MirroredMatrix *matrix);

/* The loops between these two, which must take the matrix by INC, share one exchange at the end.
 * Until then its rows lack other ranks' parts, which a write to its values does not clear: fill it
 * with zeros first.
 * [keeps nothing | exchange errors | evictions | collective if distributed]
 * [keeps nothing | exchange errors | halo rows, matrix to active | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_matrix_assembly_begin(MirroredMatrix *matrix);
MIRRORED_API MirroredStatus mirrored_matrix_assembly_end(MirroredMatrix *matrix);

MIRRORED_END_DECLS

#endif
