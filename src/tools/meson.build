info_sources = files(
  'check/arrays.c',
  'check/check.c',
  'check/columns.c',
  'check/elementwise.c',
  'check/expressions.c',
  'check/loop_model.c',
  'check/loops.c',
  'check/number.c',
  'check/operand.c',
  'check/pairwise.c',
  'check/products.c',
  'check/reductions.c',
  'check/sparse.c',
  'check/timers.c',
  'check/trial.c',
  'info.c',
)
foreach kernel : ['accumulate', 'ascend', 'skewed', 'store']
  info_sources += custom_target(
    kernel + '_text',
    input: 'check/kernels' / kernel + '.c',
    output: kernel + '_text.c',
    command: [embed, '@OUTPUT@', kernel + '_text', '@INPUT@'],
  )
endforeach

mirrored_info = executable(
  'mirrored-info',
  info_sources,
  dependencies: [mirrored_dep, m_dep],
  install: true,
  install_rpath: program_rpath,
)
