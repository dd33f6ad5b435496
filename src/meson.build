# Each layer adds its files to library_sources, and its device code to library_texts.
library_sources = backend_sources
library_texts = backend_texts
layers = ['base', 'backend', 'device', 'array', 'launch', 'algebra', 'kernel', 'dlpack', 'mesh', 'sparse', 'parloop', 'stream']
foreach layer : layers
  subdir(layer)
endforeach

foreach name, inputs : library_texts
  library_sources += custom_target(
    name,
    input: inputs,
    output: name + '.c',
    command: [embed, '@OUTPUT@', name, '@INPUT@'],
  )
endforeach

library_deps = system_deps + backend_deps
library_includes = [public_includes, include_directories('.')]
library_args = ['-D_GNU_SOURCE', '-DMIRRORED_VERSION="@0@"'.format(meson.project_version())]

# Compiled once, for both libraries and for the tests that call inner functions.
internals = static_library(
  'mirrored-internals',
  library_sources,
  c_args: library_args + backend_args,
  include_directories: library_includes,
  dependencies: library_deps + backend_headers,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
internals_dep = declare_dependency(
  link_with: internals,
  compile_args: library_args + backend_args,
  include_directories: library_includes,
  dependencies: library_deps,
)

# An installation has both forms of each library. A subproject has those that its parent asks for.
with_shared = not meson.is_subproject() or get_option('default_library') != 'static'
with_static = not meson.is_subproject() or get_option('default_library') != 'shared'

shared = shared_library(
  'mirrored',
  link_whole: internals,
  dependencies: library_deps,
  version: meson.project_version(),
  soversion: '0',
  install: with_shared,
  build_by_default: with_shared,
  install_rpath: '$ORIGIN', # what a wrap builds is installed beside it
)
mirrored_dep = declare_dependency(link_with: shared, include_directories: public_includes)

# ../packaging makes an archive of each of these, and offers both forms to other projects.
libraries = [
  {
    'name': 'mirrored',
    'shared_dep': mirrored_dep,
    'objects': internals.extract_all_objects(recursive: false),
    'needs': library_deps,
  },
]

import('pkgconfig').generate(
  name: 'mirrored',
  description: 'Arrays that live on a host and a device at once, and parallel loops over them',
  libraries: ['-L${libdir}', '-lmirrored'],
  libraries_private: library_deps,
)
if mpi_dep.found()
  subdir('mpi')
  if petsc_dep.found()
    subdir('petsc')
  endif
endif
