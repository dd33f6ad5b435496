petsc_sources += files(
  'dats.c',
  'dots.c',
  'entries.c',
  'formulas.c',
  'host_arrays.c',
  'loans.c',
  'nest.c',
  'reductions.c',
  'results.c',
  'subvectors.c',
  'type.c',
  'updates.c',
)
petsc_sources += custom_target(
  input: 'kernels/error_norms.h',
  output: 'error_norms_text.c',
  command: [embed, '@OUTPUT@', 'error_norms_text', '@INPUT@'],
)
