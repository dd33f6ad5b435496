first_example = executable('first', 'first.c', dependencies: mirrored_dep)
heat_example = executable('heat', 'heat.c', dependencies: [mirrored_dep, m_dep])
subdir('stencil')
if have_fortran
  lumped_mass_example = executable('lumped_mass', 'lumped_mass.f90', dependencies: mirrored_fortran_dep)
endif

subdir('common')
subdir('euler')
subdir('regression')
if mpi_dep.found()
  subdir('extruded')
endif

# PETSc's headers include MPI's, and its pkg-config file does not always say where they are.
have_poisson = petsc_dep.found() and mpi_dep.found()
if have_poisson
  subdir('poisson')
endif

# The kernels of the PETSc examples work on doubles, so their Dats are Vecs only if PetscScalar is one.
have_double_petsc = have_poisson and cc.compiles(
  '''
  #include <petscconf.h>
  #if defined(PETSC_USE_COMPLEX) || !defined(PETSC_USE_REAL_DOUBLE)
  #error
  #endif
  ''',
  dependencies: petsc_dep,
  name: 'PetscScalar is double',
)
if have_double_petsc
  subdir('reaction')
endif

# The projects in consumers/ are built against an installation. This tells tools their flags.
executable('consumer-dot', 'consumers/src/dot.c', dependencies: mirrored_dep, build_by_default: false)
foreach part : have_poisson ? ['mpi', 'petsc'] : []
  executable(
    'consumer-' + part,
    'consumers/src/with_' + part + '.c',
    dependencies: mirrored_petsc_dep,
    build_by_default: false,
  )
endforeach
