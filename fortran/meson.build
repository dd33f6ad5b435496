# The library is static, as its symbols belong to one compiler. It calls only the public API.

fortran_module = configure_file(
  input: files(
    'parts/head.f90',
    'parts/status.f90',
    'parts/context.f90',
    'parts/array.f90',
    'parts/access.f90',
    'parts/scalar.f90',
    'parts/algebra.f90',
    'parts/mesh.f90',
    'parts/dat.f90',
    'parts/parloop.f90',
    'parts/each_type.f90.in',
    'parts/each_rank.f90.in',
    'parts/each_index.f90.in',
    '../include/mirrored/algebra.h',
    '../include/mirrored/array.h',
    '../include/mirrored/context.h',
    '../include/mirrored/halo.h',
    '../include/mirrored/mesh.h',
    '../include/mirrored/parloop.h',
    '../include/mirrored/status.h',
    '../include/mirrored/types.h',
  ),
  output: 'mirrored.f90',
  command: [find_program('generate.py'), '@OUTPUT@', '@INPUT@'],
)
fortran_modules = {'mirrored': fortran_module}
if mpi_dep.found()
  fortran_modules += {'mirrored_mpi': files('mirrored_mpi.f90')}
endif

fortran_sources = []
foreach name, source : fortran_modules
  fortran_sources += source
endforeach

fortran_args = meson.get_compiler('fortran').get_supported_arguments('-std=f2018')
if get_option('b_sanitize') != 'none'
  # gfortran's own code for `select rank` multiplies a new pointer's unset bounds. Leaks still show.
  fortran_args += '-fno-sanitize=all'
endif
mirrored_fortran = static_library(
  'mirrored-fortran',
  fortran_sources,
  fortran_args: fortran_args,
  override_options: ['optimization=1'], # it only forwards calls, and more doubles the build's time
  pic: true,
  install: true,
)
mirrored_fortran_dep = declare_dependency(link_with: mirrored_fortran, dependencies: mirrored_dep)

# Meson has no way to name a .mod file, which lies with the library's objects.
foreach name, source : fortran_modules
  custom_target(
    output: name + '.mod',
    command: ['cp', mirrored_fortran.full_path() + '.p' / name + '.mod', '@OUTPUT@'],
    depends: mirrored_fortran,
    install: true,
    install_dir: get_option('libdir') / 'mirrored/fortran',
  )
endforeach
install_data(fortran_sources, install_dir: get_option('datadir') / 'mirrored/fortran')

import('pkgconfig').generate(
  name: 'mirrored-fortran',
  description: 'The Fortran modules of Mirrored',
  requires: 'mirrored >= ' + meson.project_version(),
  libraries: ['-L${libdir}', '-lmirrored-fortran'],
  extra_cflags: '-I${libdir}/mirrored/fortran',
  variables: 'sourcedir=' + '${prefix}' / get_option('datadir') / 'mirrored/fortran',
)
