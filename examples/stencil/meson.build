mean_sources = files('mean.c')
foreach language : ['c', 'cl', 'cu']
  mean_sources += custom_target(
    input: ['kernels/pixel.h', 'kernels/mean.' + language],
    output: 'mean_' + language + '.c',
    command: [embed, '@OUTPUT@', 'mean_' + language, '@INPUT@'],
  )
endforeach

# The benchmark times the same kernels.
mean_dep = declare_dependency(
  link_with: static_library('mean', mean_sources, dependencies: mirrored_dep),
  include_directories: include_directories('.'),
  dependencies: [mirrored_dep, m_dep],
)

stencil_example = executable(
  'stencil',
  'main.c',
  c_args: '-D_XOPEN_SOURCE=700',
  dependencies: mean_dep,
)
