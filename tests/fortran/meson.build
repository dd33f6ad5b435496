fortran_compiler = meson.get_compiler('fortran')

# The tests' reals are whole numbers, so they are compared exactly.
fortran_test_args = fortran_args + fortran_compiler.get_supported_arguments('-Wno-compare-reals')
fortran_support_dep = declare_dependency(
  link_with: static_library(
    'fortran-support',
    'support.f90',
    fortran_args: fortran_test_args,
    dependencies: mirrored_fortran_dep,
  ),
  dependencies: mirrored_fortran_dep,
)
fortran_tests = executable(
  'test-fortran',
  files('arrays.f90', 'kernels.f90', 'main.f90'),
  fortran_args: fortran_test_args,
  dependencies: fortran_support_dep,
  override_options: ['optimization=0'],
)

foreach device, resource : program_devices
  variables = program_variables + compile_once + {'MIRRORED_DEVICE': resource}
  if device == 'cuda'
    variables += {'LD_LIBRARY_PATH': cuda_double_folder + ':' + cuda_library_folder}
  elif device.startswith('opencl')
    variables += {'MALLOC_PERTURB_': '0'} # see ../examples/support.py
  endif
  test(
    'fortran ' + device,
    fortran_tests,
    args: device in ['host', 'debug'] ? ['algebra'] : [],
    env: variables,
    depends: device == 'cuda' ? cuda_double_stamp : [],
    suite: ['fortran', device] + (device in ['host', 'debug'] ? [] : ['repeats']),
    priority: device_priorities.get(device, 0) - 1, # by then its algebra is in the cache
    timeout: 300,
  )
endforeach

if fortran_compiler.get_id() == 'gcc'
  test(
    'fortran module',
    program_python,
    args: files('test_module.py'),
    env: {
      'CC': ' '.join(cc.cmd_array()),
      'EXAMPLE': lumped_mass_example.full_path(),
      'FC': ' '.join(fortran_compiler.cmd_array()),
      'MODULE': meson.project_build_root() / 'fortran/mirrored.f90',
      'PYTHONDONTWRITEBYTECODE': '1',
      'PYTHONPATH': meson.project_source_root() / 'scripts',
    },
    depends: lumped_mass_example,
    suite: 'fortran',
  )
endif

if mpi_dep.found() and mpiexec.found()
  # Only the wrapper knows where Debian keeps MPI's modules.
  mpi_fortran_dep = dependency(
    'mpi',
    language: 'fortran',
    method: 'config-tool',
    required: get_option('check'),
  )
  if mpi_fortran_dep.found()
    fortran_ranks = executable(
      'test-fortran-ranks',
      'ranks.f90',
      fortran_args: fortran_test_args,
      dependencies: [fortran_support_dep, mpi_fortran_dep],
      link_with: mirrored_mpi,
    )
    test(
      'fortran debug on 3',
      mpiexec,
      args: ['-n', '3', fortran_ranks],
      # MPI's own start leaks, which only ../mpi/runner.c can leave out.
      env: mpi_variables + {'ASAN_OPTIONS': 'detect_leaks=0', 'MIRRORED_DEVICE': 'debug'},
      suite: ['fortran', 'debug'],
      timeout: 300,
    )
  endif
endif
