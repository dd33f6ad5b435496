petsc_sources += files(
  'action.c',
  'assembled.c',
  'common.c',
  'csr.c',
  'describe.c',
  'free_changes.c',
  'free_products.c',
  'from_aij.c',
  'matrix_free.c',
  'operations.c',
  'rows.c',
  'selection.c',
  'to_aij.c',
)
petsc_sources += custom_target(
  'petsc_weigh_text',
  input: 'kernels/weigh.c',
  output: 'petsc_weigh_text.c',
  command: [embed, '@OUTPUT@', 'petsc_weigh_text', '@INPUT@'],
)
