# Only where the companion library is built. The package imports these when it first needs them.
companions = {}
if mpi_dep.found()
  companions += {'mpi': [mirrored_mpi, [mpi_dep.as_system()]]}
  if petsc_dep.found()
    companions += {'petsc': [mirrored_petsc, [mpi_dep.as_system(), petsc_dep.as_system()]]}
  endif
endif

below = [package_library]
foreach name, parts : companions
  below += shared_library(
    f'mirrored-@name@',
    name_suffix: 'so.0',
    objects: parts[0].extract_all_objects(recursive: false),
    link_with: below,
    dependencies: [parts[1], system_deps],
    install: true,
    install_dir: package_folder,
    install_rpath: '$ORIGIN',
    install_tag: 'python-runtime',
  )
  glue_source = custom_target(
    input: f'@name@_glue.h',
    output: f'_@name@_glue.c',
    depfile: f'_@name@_glue.d',
    command: [bind, '@OUTPUT@', '@DEPFILE@', '@INPUT@'],
  )
  package_targets += python.extension_module(
    f'_@name@_glue',
    glue_source,
    f'@name@_glue.c',
    include_directories: public_includes,
    link_with: below[-1],
    dependencies: [python.dependency(), parts[1]],
    c_args: '-Wno-missing-prototypes', # cffi writes none for the module's entry
    override_options: ['warning_level=0'],
    install: true,
    install_rpath: '$ORIGIN',
    install_tag: 'python-runtime',
    subdir: 'mirrored',
  )
endforeach
