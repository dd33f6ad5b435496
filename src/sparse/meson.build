library_sources += files(
  'assembly.c',
  'bands.c',
  'csr.c',
  'edit.c',
  'entries.c',
  'graph.c',
  'kernel.c',
  'listing.c',
  'mail.c',
  'masks.c',
  'matrix.c',
  'multiply.c',
  'positions.c',
  'sizes.c',
  'space.c',
  'sparsity.c',
  'stencil.c',
  'structure.c',
)
library_texts += {
  'sparse_edit_text': files('kernels/edit.h'),
  'sparse_multiply_text': files('kernels/multiply.h'),
}
