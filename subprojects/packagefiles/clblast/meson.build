# Builds CLBlast's library alone: no tuners, samples or tests.
project(
  'clblast',
  'cpp',
  version: '1.6.3',
  license: 'Apache-2.0',
  default_options: ['cpp_std=c++11', 'warning_level=0', 'werror=false'],
)

opencl_dep = dependency('OpenCL')

parts = {
  'src': ['api_common', 'cache', 'clblast', 'clblast_c', 'kernel_preprocessor', 'routine'],
  'src/database': ['database'],
  'src/routines': ['common'],
  'src/routines/level1': [
    'xamax', 'xasum', 'xaxpy', 'xcopy', 'xdot', 'xdotc', 'xdotu', 'xnrm2', 'xscal', 'xswap',
  ],
  'src/routines/level2': [
    'xgbmv', 'xgemv', 'xger', 'xgerc', 'xgeru', 'xhbmv', 'xhemv', 'xher', 'xher2', 'xhpmv', 'xhpr',
    'xhpr2', 'xsbmv', 'xspmv', 'xspr', 'xspr2', 'xsymv', 'xsyr', 'xsyr2', 'xtbmv', 'xtpmv', 'xtrmv',
    'xtrsv',
  ],
  'src/routines/level3': [
    'xgemm', 'xhemm', 'xher2k', 'xherk', 'xsymm', 'xsyr2k', 'xsyrk', 'xtrmm', 'xtrsm',
  ],
  'src/routines/levelx': [
    'xaxpybatched', 'xcol2im', 'xconvgemm', 'xgemmbatched', 'xgemmstridedbatched', 'xhad',
    'xim2col', 'xinvert', 'xomatcopy',
  ],
  'src/tuning': ['configurations', 'tuning_api'],
  'src/utilities': ['clblast_exceptions', 'compile', 'timing', 'utilities'],
}
tuned_kernels = [
  'copy', 'gemm_routine', 'invert', 'pad', 'padtranspose', 'transpose', 'trsv_routine', 'xaxpy',
  'xconvgemm', 'xdot', 'xgemm', 'xgemm_direct', 'xgemv', 'xgemv_fast', 'xgemv_fast_rot', 'xger',
]

sources = []
foreach folder, names : parts
  foreach name : names
    sources += folder / name + '.cpp'
  endforeach
endforeach
foreach name : tuned_kernels
  sources += 'src/database/kernels' / name / name + '.cpp'
endforeach

clblast = shared_library(
  'clblast',
  sources,
  include_directories: include_directories('include', 'src'),
  cpp_args: ['-DOPENCL_API', '-w'],
  dependencies: opencl_dep,
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN', # for a loader that was built from its wrap too
)

meson.override_dependency(
  'clblast',
  declare_dependency(
    link_with: clblast,
    include_directories: include_directories('include', is_system: true),
    dependencies: opencl_dep,
  ),
)
