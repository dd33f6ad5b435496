library_sources += files('call.c', 'panels.c', 'parameters.c', 'plan.c', 'program.c', 'tiles.c')
library_sources += files('inner.c', 'nest.c', 'object.c', 'operands.c', 'product.c', 'shares.c')
library_sources += files('tally.c', 'totals.c')
library_texts += {
  'pairwise_batches_text': files('kernels/batches.h'),
  'pairwise_call_text': files('kernels/call.h'),
  'pairwise_dense_text': files('kernels/norms.h', 'kernels/dense.h'),
  'pairwise_pack_text': files('kernels/pack.h'),
  'pairwise_sparse_text': files('kernels/norms.h', 'kernels/sparse.h'),
  'pairwise_staged_text': files('kernels/staged.h'),
  'pairwise_sums_text': files('kernels/exp.h', 'kernels/formula.h', 'kernels/sums.h'),
  'pairwise_whole_text': files('kernels/whole.h'),
}
