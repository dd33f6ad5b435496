mirrored_info = executable(
  'mirrored-info',
  'info.c',
  dependencies: mirrored_dep,
  install: true,
  install_rpath: get_option('prefix') / get_option('libdir'),
)
