# What other projects build against: the archives, a subproject's dependencies, and CMake's package.

objcopy = find_program('objcopy', 'llvm-objcopy', required: false)
static_deps = {}
foreach entry : libraries
  name = entry['name']

  # Visibility means nothing in an archive, so its objects become one, whose inner names are local
  # and cannot clash with an application's. Objects for link-time optimisation cannot be so treated.
  contents = {'objects': entry['objects']}
  if objcopy.found() and not get_option('b_lto')
    joined = custom_target(
      input: entry['objects'],
      output: name + '-joined.o',
      command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '@INPUT@'],
    )
    contents = {
      'sources': custom_target(
        input: joined,
        output: name + '.o',
        command: [objcopy, '--localize-hidden', '@INPUT@', '@OUTPUT@'],
      ),
    }
  endif
  archive = static_library(name, kwargs: contents, install: with_static, build_by_default: with_static)
  static_deps += {
    name: declare_dependency(
      link_with: archive,
      include_directories: public_includes,
      dependencies: [static_deps.get(entry.get('above', ''), []), entry['needs']],
    ),
  }

  # The first of these also answers a project that asks for neither form.
  if with_shared
    meson.override_dependency(name, entry['shared_dep'], static: false)
  endif
  if with_static
    meson.override_dependency(name, static_deps[name], static: true)
  endif
endforeach

# The Fortran modules' own code is an archive in both forms.
if have_fortran and with_shared
  meson.override_dependency('mirrored-fortran', mirrored_fortran_dep, static: false)
endif
if have_fortran and with_static
  fortran_static_dep = declare_dependency(link_with: mirrored_fortran, dependencies: static_deps['mirrored'])
  meson.override_dependency('mirrored-fortran', fortran_static_dep, static: true)
endif

if meson.is_subproject()
  subdir_done()
endif

components = have_fortran ? ['fortran'] : []
foreach component : ['mpi', 'petsc']
  components += 'mirrored-' + component in static_deps ? component : []
endforeach

linked = opencl_dep.found() ? ['OpenCL'] : []
linked += clblast_dep.found() and clblast_dep.type_name() == 'internal' ? 'clblast' : []

foreach file : ['MirroredConfig.cmake', 'MirroredConfigVersion.cmake']
  configure_file(
    input: file + '.in',
    output: file,
    format: 'cmake@',
    configuration: {
      'COMPONENTS': ' '.join(components),
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'LIBDIR': get_option('prefix') / get_option('libdir'),
      'LINKED': ' '.join(linked),
      'PETSC_PCDIR': petsc_dep.found() ? petsc_dep.get_variable(pkgconfig: 'pcfiledir', default_value: '') : '',
      'PETSC_VERSION': petsc_dep.found() ? petsc_dep.version() : '',
      'POINTER_BYTES': cc.sizeof('void *'),
      'VERSION': meson.project_version(),
    },
    install_dir: get_option('libdir') / 'cmake/Mirrored',
    install_tag: 'devel',
  )
endforeach
