# Not in the suite `petsc`, since other builds of PETSc make other calls.
stand_ins = custom_target(
  output: 'stand_ins.c',
  input: ['stand_ins.py', mirrored_petsc],
  command: [program_python, '@INPUT0@', '@OUTPUT@', '@INPUT1@', meson.project_source_root() / 'include/mirrored'],
)

petsc_failures = executable(
  'test-petsc-failures',
  'failures.c',
  stand_ins,
  objects: petsc_tests.extract_all_objects(recursive: false),
  dependencies: [harness_dep, mirrored_petsc_dep, m_dep],
  link_args: '-Wl,--wrap=_ck_assert_failed',
)

test(
  'petsc failures',
  mpiexec,
  args: ['-n', '1', petsc_failures],
  env: mpi_variables + {'TEST_DEVICE': 'host'},
  suite: ['faults', 'host'],
  timeout: 600,
)
