# Builds Khronos's ICD loader for Linux, without layers. It finds drivers in /etc/OpenCL/vendors.
project(
  'opencl-icd-loader',
  'c',
  version: '3.0.0',
  license: 'Apache-2.0',
  default_options: ['c_std=gnu11', 'warning_level=0', 'werror=false'],
)

cc = meson.get_compiler('c')

# The loader needs the headers of its own release, not the system's.
subproject('opencl-headers')
headers_dep = dependency('OpenCL-Headers')

config = configuration_data()
config.set('HAVE_SECURE_GETENV', cc.has_function('secure_getenv'))
configure_file(output: 'icd_cmake_config.h', configuration: config)

version = meson.project_version().split('.')
exports = meson.current_source_dir() / 'loader/linux/icd_exports.map'
loader = shared_library(
  'OpenCL',
  'loader/icd.c',
  'loader/icd_dispatch.c',
  'loader/icd_dispatch_generated.c',
  'loader/linux/icd_linux.c',
  'loader/linux/icd_linux_envvars.c',
  include_directories: include_directories('loader'),
  c_args: [
    '-DCL_TARGET_OPENCL_VERSION=300',
    '-DOPENCL_ICD_LOADER_VERSION_MAJOR=' + version[0],
    '-DOPENCL_ICD_LOADER_VERSION_MINOR=' + version[1],
    '-DOPENCL_ICD_LOADER_VERSION_REV=' + version[2],
  ],
  link_args: '-Wl,--version-script=' + exports,
  dependencies: [headers_dep, dependency('threads'), cc.find_library('dl', required: false)],
  version: '1.2.0',
  install: true,
)

meson.override_dependency(
  'OpenCL',
  declare_dependency(link_with: loader, dependencies: headers_dep),
)
