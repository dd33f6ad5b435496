petsc_sources += files('action.c', 'common.c', 'matrix_free.c', 'selection.c')
petsc_sources += custom_target(
  'petsc_weigh_text',
  input: 'kernels/weigh.c',
  output: 'petsc_weigh_text.c',
  command: [embed, '@OUTPUT@', 'petsc_weigh_text', '@INPUT@'],
)
