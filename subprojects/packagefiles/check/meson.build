# Builds Check for a POSIX system, as a static library that is not installed.
project(
  'check',
  'c',
  version: '0.15.2',
  license: 'LGPL-2.1-or-later',
  default_options: ['c_std=gnu11', 'warning_level=0', 'werror=false'],
)

cc = meson.get_compiler('c')
needs = [
  dependency('threads'),
  cc.find_library('m', required: false),
  cc.find_library('rt', required: false),
]

version = meson.project_version().split('.')
configure_file(
  input: 'src/check.h.in',
  output: 'check.h',
  configuration: {
    'CHECK_MAJOR_VERSION': version[0],
    'CHECK_MINOR_VERSION': version[1],
    'CHECK_MICRO_VERSION': version[2],
    'HAVE_FORK': 1,
    'ENABLE_SUBUNIT': 0,
  },
)

# Check asks only for the fixed-width integers from this header.
configure_file(input: 'stdint.h.in', output: 'check_stdint.h', copy: true)

config = configuration_data({'ENABLE_SUBUNIT': 0})
foreach feature : [
  'DECL_ALARM', 'DECL_LOCALTIME_R', 'DECL_STRDUP', 'DECL_STRSIGNAL', 'FORK', 'GETLINE', 'GETPID',
  'GETTIMEOFDAY', 'LIBRT', 'MALLOC', 'MKSTEMP', 'PTHREAD', 'REALLOC', 'SIGACTION', 'SNPRINTF',
  'STDARG_H', 'STDINT_H', 'SYS_TIME_H', 'SYS_WAIT_H', 'UNISTD_H', 'VSNPRINTF',
]
  config.set('HAVE_' + feature, 1)
endforeach
configure_file(output: 'config.h', configuration: config)

sources = ['src/check.c']
foreach part : ['error', 'list', 'log', 'msg', 'pack', 'print', 'run', 'str']
  sources += 'src/check_@0@.c'.format(part)
endforeach

check = static_library(
  'check',
  sources,
  c_args: ['-D_GNU_SOURCE', '-DHAVE_CONFIG_H=1'],
  dependencies: needs,
)

meson.override_dependency(
  'check',
  declare_dependency(
    link_with: check,
    include_directories: include_directories('.', is_system: true),
    dependencies: needs,
  ),
)
