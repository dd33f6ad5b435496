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
  install: with_shared,
  build_by_default: with_shared,
  install_rpath: '$ORIGIN',
)

# <mpi.h> otherwise gives C++ the bindings that MPI has removed, which need a library of their own.
mpi_without_cxx = ['-DOMPI_SKIP_MPICXX', '-DMPICH_SKIP_MPICXX']
mpi_user_dep = declare_dependency(compile_args: mpi_without_cxx, dependencies: mpi_dep.as_system())
mirrored_mpi_dep = declare_dependency(link_with: mirrored_mpi, dependencies: [mirrored_dep, mpi_user_dep])
libraries += {
  'name': 'mirrored-mpi',
  'shared_dep': mirrored_mpi_dep,
  'objects': mirrored_mpi.extract_all_objects(recursive: false),
  'above': 'mirrored',
  'needs': mpi_user_dep,
}
install_headers('../../include/mirrored/mpi.h', subdir: 'mirrored')

import('pkgconfig').generate(
  name: 'mirrored-mpi',
  description: 'Mirrored sets that are spread over the ranks of MPI',
  requires: 'mirrored = ' + meson.project_version(),
  libraries: ['-L${libdir}', '-lmirrored-mpi', mpi_dep],
  extra_cflags: mpi_without_cxx,
)
