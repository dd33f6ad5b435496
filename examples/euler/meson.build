euler_sources = files('sod.c', 'solver.c')
foreach name : ['edge', 'wall', 'survey', 'update']
  euler_sources += custom_target(
    'euler_' + name,
    input: (name == 'update' ? [] : ['kernels/gas.c']) + ['kernels' / name + '.c'],
    output: name + '_source.c',
    command: [embed, '@OUTPUT@', name + '_source', '@INPUT@'],
  )
endforeach

# The benchmark has the same solver, and no MPI.
euler_dep = declare_dependency(
  link_with: static_library('euler', euler_sources, dependencies: example_common_dep),
  dependencies: example_common_dep,
)
if mpi_dep.found()
  mirrored_euler = executable(
    'mirrored-euler',
    'main.c',
    dependencies: [euler_dep, example_program_dep],
  )
endif
