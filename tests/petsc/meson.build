# mpiexec and mpi_variables are those of tests/mpi.
petsc_tests = executable('test-petsc', 'star_forest.c', dependencies: mirrored_petsc_dep)

foreach ranks : ['1', '3']
  test(
    'petsc on ' + ranks,
    mpiexec,
    args: ['-n', ranks, petsc_tests],
    env: mpi_variables,
    suite: 'petsc',
    timeout: 120,
  )
endforeach
