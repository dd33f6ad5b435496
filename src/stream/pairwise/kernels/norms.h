/* What a work-item keeps of its own points where a panel gives their dot products. It goes before
 * dense.h and sparse.h. */

#if !IS_FEW

typedef struct {
  Real norms[LANES];
} MirroredOwn;

MIRRORED_FUNCTION void mirrored_begin(const MirroredCall *call, size_t row, MirroredOwn *own) {
  MIRRORED_EACH(lane, LANES, LANES) {
    own->norms[lane] = call->has_panel ? call->own_norms[row + lane] : 0;
  }
}

#endif
