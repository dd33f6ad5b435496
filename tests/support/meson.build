test_devices = {'host': 'host', 'debug': 'debug'}
harness_args = ['-D_GNU_SOURCE']
harness_settings = ['-DTEST_BUILD_FOLDER="@0@"'.format(meson.current_build_dir())]
harness_settings += '-DTEST_LOCALES="@0@"'.format(locale_folder)
harness_sources = files(
  'arrays.c',
  'constant.c',
  'fixture.c',
  'folders.c',
  'ledger.c',
  'main.c',
  'model.c',
  'oclgrind.c',
  'threads.c',
  'turkish.c',
)

if opencl_dep.found()
  harness_sources += files('opencl.c')
  test_devices += {'opencl': 'opencl', 'opencl-separate': 'opencl,zero_copy=off'}
  harness_args += ['-DTEST_WITH_OPENCL', '-DCL_TARGET_OPENCL_VERSION=120']

  # Oclgrind does not register with the ICD loader, so this folder does it for the tests.
  oclgrind = find_program('oclgrind', required: get_option('check'))
  if oclgrind.found()
    fs = import('fs')
    oclgrind_driver = 'liboclgrind-rt-icd.so'
    foreach folder : ['lib/oclgrind', 'lib64', 'lib']
      candidate = fs.parent(fs.parent(oclgrind.full_path())) / folder / oclgrind_driver
      if fs.exists(candidate)
        oclgrind_driver = candidate
        break
      endif
    endforeach
    configure_file(
      input: 'oclgrind.icd.in',
      output: 'oclgrind.icd',
      configuration: {'DRIVER': oclgrind_driver},
    )
    test_devices += {'oclgrind': 'oclgrind'}
  endif
endif

if cuda_headers_dep.found()
  harness_sources += files('cuda_driver.c')
  harness_args += '-DTEST_WITH_CUDA'
  harness_settings += '-DTEST_CUDA_DOUBLE="@0@"'.format(cuda_double.full_path())
  harness_settings += '-DTEST_CUDA_LIBRARIES="@0@"'.format(cuda_library_folder)
  test_devices += {'cuda': 'cuda'}
endif

harness_includes = [public_includes, include_directories('..')]
harness_deps = [check_dep, opencl_dep, cuda_headers_dep, system_deps]
harness_dep = declare_dependency(
  link_with: static_library(
    'harness',
    harness_sources,
    locale_targets,
    c_args: harness_args + harness_settings,
    include_directories: harness_includes,
    dependencies: harness_deps,
  ),
  compile_args: harness_args,
  include_directories: harness_includes,
  dependencies: harness_deps,
)
