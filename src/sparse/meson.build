library_sources += files(
  'bands.c',
  'csr.c',
  'edit.c',
  'kernel.c',
  'listing.c',
  'matrix.c',
  'multiply.c',
  'structure.c',
)
library_texts += {
  'sparse_edit_text': files('kernels/edit.h'),
  'sparse_multiply_text': files('kernels/multiply.h'),
}
