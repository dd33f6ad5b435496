mirrored_petsc = shared_library(
  'mirrored-petsc',
  files('star_forest.c'),
  dependencies: [mirrored_mpi_dep, petsc_dep.as_system()],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: '0',
  install: true,
  install_rpath: '$ORIGIN',
)
mirrored_petsc_dep = declare_dependency(
  link_with: mirrored_petsc,
  dependencies: [mirrored_mpi_dep, petsc_dep.as_system()],
)
meson.override_dependency('mirrored-petsc', mirrored_petsc_dep)
install_headers('../../include/mirrored/petsc.h', subdir: 'mirrored')

import('pkgconfig').generate(
  name: 'mirrored-petsc',
  description: 'Mirrored objects from those of PETSc',
  requires: 'mirrored-mpi = ' + meson.project_version(),
  libraries: ['-L${libdir}', '-lmirrored-petsc', petsc_dep],
)
