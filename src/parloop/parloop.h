/* A loop from the inside. */
#ifndef PARLOOP_PARLOOP_H
#define PARLOOP_PARLOOP_H

#include <mirrored/parloop.h>

#include "launch/settings.h"
#include "mesh/dat.h"
#include "parloop/plan.h"

/* The data of an argument, if any. It holds a reference to the Dat, or else to the Global's
 * storage.
 */
typedef struct {
  MirroredDat *dat;
  Span span; /* of a Dat, its ghosts included */
} Binding;

/* How the data that is stored into overlaps, where no plan could know of it. */
typedef struct {
  bool is_known; /* for the bindings as they are */
  bool needs_one_worker;
  bool globals_overlap;
} Overlaps;

/* All that a run on one side needs. All zeros is nothing prepared. */
typedef struct {
  Kernels kernels;
  Layout layout;

  Plan *plan; /* the rest goes with it */
  uint64_t versions[LOOP_MAX_OPERANDS];
  uint64_t overwritten; /* bit i: argument i is stored whole, so its old values are not needed */
  Span maps[LOOP_MAX_OPERANDS];
  size_t max_groups;
  size_t spread; /* see WORD_SPREAD */
  Storage *partials, *scratch;

  /* On a distributed set. */
  bool is_agreed;                      /* every rank has got this far */
  Storage *contributions;              /* this rank's part of each Global, if there are others */
  Pattern *writers[LOOP_MAX_OPERANDS]; /* for each indirect WRITE, the rows that go to owners */
} Prepared;

struct MirroredParloop {
  References references;
  char *name, *source;
  Settings settings;
  Signature signature; /* holds references to its set and its maps */
  Binding bindings[LOOP_MAX_OPERANDS];
  Overlaps overlaps;
  Prepared prepared[2]; /* by side_index */
};

/* NULL if it has no name. */
static inline const char *binding_name(const Binding *binding) {
  if (binding->dat) return array_name(binding->dat->local);
  return binding->span.storage ? binding->span.storage->name : NULL;
}

static inline MirroredStatus loop_status(const MirroredParloop *loop, MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("parloop \"%s\"", loop->name);
  return status;
}

static inline MirroredStatus argument_status(const MirroredParloop *loop, size_t index,
                                             MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("parloop \"%s\", argument %zu", loop->name, index);
  return status;
}

/* parloop.c */
void loop_forget_prepared(MirroredParloop *loop);
void constant_destroy(Constant *constant);

/* bindings.c */

/* ARGUMENT unless a loop over the set can take that data. kind is such as "Global". */
MirroredStatus loop_check_context(const MirroredSet *set, const char *kind,
                                  const MirroredArray *array);
MirroredStatus loop_check_sets(const MirroredSet *set, const MirroredDat *dat,
                               const MirroredMap *map);

/* Takes references to the new data, and drops those to the old. */
void loop_bind(MirroredParloop *loop, size_t index, Binding binding);

/* arguments.c: components is all of the Dat's, or one. */
MirroredStatus loop_add_dat(MirroredParloop *loop, MirroredDat *dat, Range components,
                            MirroredMap *map, MirroredAccess access);

/* overlap.c: ARGUMENT if the result would depend on the order of the elements. */
MirroredStatus loop_check_overlaps(MirroredParloop *loop);

/* compile.c: sets the kernels and the layout. */
MirroredStatus loop_compile(const MirroredParloop *loop, Executor *executor, Prepared *prepared);

/* prepare.c */

/* Compiles, checks the maps and plans, as far as that is not done. If another thread writes a map
 * meanwhile, the result is not current. */
MirroredStatus prepare(const MirroredParloop *loop, MirroredSide side, Prepared *prepared);
bool prepared_is_current(const Prepared *prepared, const Signature *signature);
size_t prepared_groups(const Prepared *prepared, Phase phase);
Span prepared_contribution(const Prepared *prepared, const Signature *signature, size_t argument);
void prepared_clear(Prepared *prepared);

/* run.c: both need a loop that is prepared for that side. */

typedef struct {
  size_t filled;    /* see WORD_FILLED */
  bool is_outdated; /* nothing ran, since another thread has written a map */
  bool has_stored;  /* a part has run, here or perhaps on another rank */
} Progress;

/* Runs the parts from first up to end. progress starts as zeros for the first of a run. */
MirroredStatus loop_run_parts(const MirroredParloop *loop, MirroredSide side, Part first, Part end,
                              Progress *progress);

/* Fails as a run would for a pointer in the way or for want of memory, and changes nothing. */
MirroredStatus loop_rehearse(const MirroredParloop *loop, MirroredSide side);

/* FORBIDDEN if a distributed run would be. Bit i of `renewed` says that the ghosts of argument i
 * get new values first. */
MirroredStatus loop_check_ban(const MirroredParloop *loop, MirroredSide side, uint64_t renewed);

/* distributed.c */
MirroredStatus loop_run_distributed(MirroredParloop *loop, MirroredSide side);

#endif
