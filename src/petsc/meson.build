petsc_sources = files('faults.c', 'package.c', 'sets.c', 'star_forest.c')
foreach part : ['vec', 'mat', 'plex']
  subdir(part)
endforeach

# PetscFinalize closes what -dll_append opened, before MPI_Finalize calls back into it.
mirrored_petsc = shared_library(
  'mirrored-petsc',
  petsc_sources,
  c_args: library_args,
  include_directories: library_includes,
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
  dependencies: [mirrored_mpi_dep, petsc_dep.as_system(), system_deps],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: '0',
  install: with_shared,
  build_by_default: with_shared,
  install_rpath: '$ORIGIN',
)
mirrored_petsc_dep = declare_dependency(
  link_with: mirrored_petsc,
  dependencies: [mirrored_mpi_dep, petsc_dep.as_system()],
)
libraries += {
  'name': 'mirrored-petsc',
  'shared_dep': mirrored_petsc_dep,
  'objects': mirrored_petsc.extract_all_objects(recursive: false),
  'above': 'mirrored-mpi',
  'needs': petsc_dep.as_system(),
}
foreach topic : ['', '_mat', '_package', '_plex', '_sf', '_vec']
  install_headers('../../include/mirrored/petsc' + topic + '.h', subdir: 'mirrored')
endforeach

import('pkgconfig').generate(
  name: 'mirrored-petsc',
  description: 'The Vecs, Mats and meshes of PETSc on Mirrored data',
  requires: 'mirrored-mpi = ' + meson.project_version(),
  libraries: ['-L${libdir}', '-lmirrored-petsc', petsc_dep],
)
