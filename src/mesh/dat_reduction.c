/* Reducing a Dat to one value, over all the ranks of its set. */
#include <math.h>

#include <mirrored/halo.h>

#include "base/trace.h"
#include "mesh/dat.h"
#include "mesh/reduction.h"
#include "mesh/values.h"
#include "mesh/vote.h"

typedef struct {
  _Alignas(max_align_t) bool has_failed;
  bool is_mismatched;
  MirroredReduction op;
  MirroredType type;
  size_t components;
  MirroredScalar value;
} Share;

static void combine_shares(const void *user, void *into, const void *later) {
  (void)user;
  Share *a = into;
  const Share *b = later;
  a->has_failed = a->has_failed || b->has_failed;
  a->is_mismatched = a->is_mismatched || b->is_mismatched || a->op != b->op || a->type != b->type ||
                     a->components != b->components;
  if (a->has_failed || a->is_mismatched) return;
  MirroredAccess access = a->op == MIRRORED_REDUCE_MIN ? MIRRORED_MIN
                          : a->op == MIRRORED_REDUCE_MAX || a->op == MIRRORED_REDUCE_NORM_INFINITY
                              ? MIRRORED_MAX
                              : MIRRORED_INC;
  MirroredScalar *x = &a->value;
  const MirroredScalar *y = &b->value;
  if (type_is_integer(a->type)) {
    bool is_signed = type_info(a->type)->kind == KIND_SIGNED;
    values_combine(is_signed ? MIRRORED_INT64 : MIRRORED_UINT64, access, &x->integer, &y->integer,
                   1);
    x->real = is_signed ? (double)x->integer : (double)(uint64_t)x->integer;
  } else if (a->op == MIRRORED_REDUCE_NORM_2) {
    x->real = isnan(x->real) || isnan(y->real) ? NAN : hypot(x->real, y->real);
  } else {
    values_combine(MIRRORED_FLOAT64, access, &x->real, &y->real, 1);
    x->imaginary += y->imaginary;
  }
}

/* share has this rank's value, unless status is a failure. */
static MirroredStatus share_out(const MirroredDat *dat, Share *share, MirroredStatus status,
                                MirroredScalar *result) {
  const MirroredSet *set = dat->set;
  if (set_has_other_ranks(set)) {
    Share scratch;
    share->has_failed = status != MIRRORED_OK;
    share->type = dat->local->type;
    share->components = dat->components;
    TRY(TRACED(COLLECTIVE, "reduction over the ranks", NULL,
               set->transport->combine(set->transport, share, &scratch, sizeof *share,
                                       combine_shares, NULL, set->is_deterministic)));
    if (share->has_failed) return vote_share_failure(set->transport, status);
    if (share->is_mismatched) TRY_IN(vote_fail_mismatch(), "Dat \"%s\"", dat_label(dat));
  }
  if (status == MIRRORED_OK) *result = share->value;
  return status;
}

MirroredStatus mirrored_dat_reduce(MirroredReduction op, MirroredDat *dat, MirroredScalar *result) {
  REQUIRE(dat);
  REQUIRE(result);
  Share share = {.op = op};
  return share_out(dat, &share, mirrored_array_reduce(op, dat->owned, &share.value), result);
}

MirroredStatus mirrored_dat_dot(MirroredDat *x, MirroredDat *y, MirroredScalar *result) {
  REQUIRE(x);
  REQUIRE(y);
  REQUIRE(result);
  Share share = {.op = MIRRORED_REDUCE_SUM};
  MirroredStatus status =
      x->set == y->set && x->components == y->components
          ? mirrored_array_dot(x->owned, y->owned, &share.value)
          : FAIL_ARGUMENT("%s: Dats \"%s\" and \"%s\" differ in their sets or their components",
                          __func__, dat_label(x), dat_label(y));
  return share_out(x, &share, status, result);
}
