/* Ghosts and reductions of Dats on a distributed set; <mirrored/mpi.h> makes such a set. Loops do
 * all this by themselves. On any other set these calls send nothing, and give the same results as
 * on one rank with no ghosts.
 *
 * Any write to a Dat's storage makes its ghosts stale, so writing is logically collective: all
 * ranks do it, if only to no rows, or none does. */
#ifndef MIRRORED_HALO_H
#define MIRRORED_HALO_H

#include <mirrored/algebra.h>
#include <mirrored/mesh.h>

MIRRORED_BEGIN_DECLS

/* How many rows follow this rank's owned ones. [query] */
MIRRORED_API size_t mirrored_set_ghost_count(const MirroredSet *set);

/* ---- Freshness, which all ranks must set alike ---- */

/* Whether they hold their owners' values, as far as this rank knows. [query] */
MIRRORED_API bool mirrored_dat_ghosts_are_fresh(const MirroredDat *dat);

/* For a halo layer of your own: says whether the ghosts hold their owners' values.
 * [keeps nothing | ARGUMENT BUSY | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_dat_mark_ghosts(MirroredDat *dat, bool fresh);

/* On: some ranks may write while others do not. Each use of the ghosts then costs one small
 * collective, in which the ranks agree whether they are stale.
 * [keeps nothing | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_dat_allow_uneven_writes(MirroredDat *dat, bool on);

/* ---- Exchanges for your own kernels. Between a begin and its end, the Dat's owned rows may be
 * used, but another exchange or a loop that reaches it by a map is BUSY. ---- */

/* mirrored_dat_update_ghosts in two halves. The ghosts get the values that their owners had at the
 * first, and are fresh unless the Dat was written in between. [exchange] */
MIRRORED_API MirroredStatus mirrored_dat_update_ghosts_begin(MirroredDat *dat);
MIRRORED_API MirroredStatus mirrored_dat_update_ghosts_end(MirroredDat *dat);

/* Combines the values in the ghosts into their owners, by INC, MIN or MAX. Write every ghost first.
 * They are stale afterwards.
 * [exchange]
 * [keeps nothing | exchange errors | halo rows, dat to active | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_dat_combine_ghosts_begin(MirroredDat *dat,
                                                              MirroredAccess access);
MIRRORED_API MirroredStatus mirrored_dat_combine_ghosts_end(MirroredDat *dat);

/* The loops between these two that reach the Dat by a map, which must be with this access (INC, MIN
 * or MAX), share one exchange at the end. Until then the owned rows lack other ranks' parts.
 * [keeps nothing | exchange errors | evictions | collective if distributed]
 * [keeps nothing | exchange errors | halo rows, dat to active | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_dat_assembly_begin(MirroredDat *dat, MirroredAccess access);
MIRRORED_API MirroredStatus mirrored_dat_assembly_end(MirroredDat *dat);

/* ---- Reductions over all ranks; every rank gets the same bits ---- */

/* As mirrored_array_reduce and mirrored_array_dot, over every rank's owned rows.
 * [keeps nothing | exchange errors | inputs, blocks, result | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_dat_reduce(MirroredReduction op, MirroredDat *dat,
                                                MirroredScalar *result);
MIRRORED_API MirroredStatus mirrored_dat_dot(MirroredDat *x, MirroredDat *y,
                                             MirroredScalar *result);

/* Replaces each of up to 48 arrays by its sum (INC), MIN or MAX over the set's ranks, element by
 * element, on the host. It completes the local reductions of an expression. Arrays that one rank
 * gets wrong, or whose types, sizes or accesses differ between the ranks, are ARGUMENT on all. It
 * takes one collective, or two for arrays that are larger than any before on the set, or than about
 * 1 KiB. On one rank it copies nothing.
 * [keeps nothing | access errors, MPI errors | arrays to host | collective if distributed] */
MIRRORED_API MirroredStatus mirrored_set_allreduce(MirroredSet *set, size_t count,
                                                   MirroredArray *const *arrays,
                                                   const MirroredAccess *accesses);

MIRRORED_END_DECLS

#endif
