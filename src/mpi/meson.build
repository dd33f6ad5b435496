mpi_sources = files('channels.c', 'mail.c', 'sets.c', 'transport.c')
mirrored_mpi = shared_library(
  'mirrored-mpi',
  mpi_sources,
  c_args: library_args,
  include_directories: library_includes,
  dependencies: [mirrored_dep, mpi_dep.as_system(), system_deps],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: '0',
  install: true,
  install_rpath: '$ORIGIN',
)
mirrored_mpi_dep = declare_dependency(
  link_with: mirrored_mpi,
  dependencies: [mirrored_dep, mpi_dep.as_system()],
)
meson.override_dependency('mirrored-mpi', mirrored_mpi_dep)
install_headers('../../include/mirrored/mpi.h', subdir: 'mirrored')

import('pkgconfig').generate(
  name: 'mirrored-mpi',
  description: 'Mirrored sets that are spread over the ranks of MPI',
  requires: 'mirrored = ' + meson.project_version(),
  libraries: ['-L${libdir}', '-lmirrored-mpi', mpi_dep],
  extra_cflags: '-DOMPI_SKIP_MPICXX',
)
