petsc_test_sources += files(
  'assembled.c',
  'by_loop.c',
  'compare.c',
  'conversions.c',
  'hoop.c',
  'mat_refusals.c',
  'mat_solves.c',
  'matrix_free.c',
)
