petsc_test_sources += files('dats.c', 'entries.c', 'model.c', 'objects.c', 'parts.c', 'solvers.c')
petsc_test_sources += files('line.c', 'operations.c')

unmodified = executable('petsc-only', 'unmodified.c', dependencies: [petsc_dep.as_system(), mpi_dep])
petsc_test_targets += unmodified
test(
  'unmodified program',
  program_python,
  args: files('test_unmodified.py'),
  env: mpi_variables + {
    'ASAN_OPTIONS': 'detect_leaks=0', # what MPI_Init loses can be told apart only from inside
    'LIBRARY': mirrored_petsc.full_path(),
    'MPIEXEC': mpiexec.full_path(),
    'PROGRAM': unmodified.full_path(),
  },
  depends: [unmodified, mirrored_petsc],
  suite: 'petsc',
  timeout: 600,
)
