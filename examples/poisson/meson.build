poisson_element_kernels = files('kernels/laplacian.c', 'kernels/assemble.c', 'kernels/stiffness.c')
poisson_embedded = {
  'triangle': files('kernels/triangle.c') + poisson_element_kernels,
  'tetrahedron': files('kernels/tetrahedron.c') + poisson_element_kernels,
  'cg_start': files('kernels/cg_start.c'),
  'cg_measure': files('kernels/cg_measure.c'),
  'cg_step': files('kernels/cg_step.c'),
  'gear': files('meshes/gear.msh'),
}

poisson_sources = files(
  'aij.c',
  'cg.c',
  'console.c',
  'geometry.c',
  'gmsh.c',
  'gmsh_file.c',
  'ksp.c',
  'main.c',
  'mesh.c',
  'options.c',
  'outcome.c',
  'part.c',
  'partition.c',
  'petsc_session.c',
  'problem.c',
  'ranks.c',
  'refine.c',
  'report.c',
  'system.c',
  'tidy.c',
  'topology.c',
  'vtu.c',
)

foreach name, inputs : poisson_embedded
  poisson_sources += custom_target(
    'poisson_' + name,
    input: inputs,
    output: 'embedded_' + name + '.c',
    command: [embed, '@OUTPUT@', 'embedded_' + name, '@INPUT@'],
  )
endforeach

mirrored_poisson = executable(
  'mirrored-poisson',
  poisson_sources,
  c_args: '-D_XOPEN_SOURCE=700',
  dependencies: [mirrored_petsc_dep, m_dep],
  install: true,
  install_rpath: program_rpath,
)
