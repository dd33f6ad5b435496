first_example = executable('first', 'first.c', dependencies: mirrored_dep)

# PETSc's headers include MPI's, and its pkg-config file does not always say where they are.
have_poisson = petsc_dep.found() and mpi_dep.found()
if have_poisson
  subdir('poisson')
endif
