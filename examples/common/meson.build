# What several examples share. Only program.c needs MPI.
example_common_dep = declare_dependency(
  link_with: static_library(
    'example-common',
    ['objects.c', 'strip.c'],
    dependencies: [mirrored_dep, m_dep],
  ),
  include_directories: include_directories('..'),
  dependencies: [mirrored_dep, m_dep],
)
if mpi_dep.found()
  example_program_dep = declare_dependency(
    link_with: static_library('example-program', 'program.c', dependencies: mirrored_mpi_dep),
    dependencies: [example_common_dep, mirrored_mpi_dep],
  )
endif
