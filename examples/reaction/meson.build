reaction_example = executable(
  'reaction',
  'reaction.c',
  custom_target(
    'reaction_kernels',
    input: 'kernels/allen_cahn.c',
    output: 'allen_cahn.c',
    command: [embed, '@OUTPUT@', 'allen_cahn', '@INPUT@'],
  ),
  dependencies: [mirrored_petsc_dep, m_dep],
)
