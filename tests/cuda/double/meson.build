# A stand-in for the CUDA driver, alone in its folder and never installed. It is optimised in every
# build, since it interprets each kernel. Nor has it ASan: that still sees its memcpy() of a caller's
# memory, and the suite `ptx` has the interpreter with it.
subdir('ptx')

double_exports = meson.current_source_dir() / 'exports.map'
cuda_double = shared_library(
  'cuda',
  files(
    'allocations.c',
    'calls.c',
    'contexts.c',
    'controls.c',
    'copies.c',
    'devices.c',
    'errors.c',
    'events.c',
    'image.c',
    'injection.c',
    'kernels.c',
    'legacy.c',
    'objects.c',
    'races.c',
    'reports.c',
    'settings.c',
    'streams.c',
    'work.c',
  ),
  ptx_sources,
  soversion: '1',
  c_args: '-D_GNU_SOURCE',
  dependencies: [cuda_headers_dep, system_deps],
  link_args: ['-Wl,--version-script=' + double_exports, '-Wl,-z,nodelete'],
  link_depends: double_exports,
  override_options: ['optimization=2'] + (
    get_option('b_sanitize').contains('address') ? ['b_sanitize=none'] : []
  ),
)
cuda_double_folder = meson.current_build_dir()
