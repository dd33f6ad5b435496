# mpiexec, mpi_runner and mpi_variables are those of tests/mpi.
petsc_test_sources = files('null_arguments.c', 'support.c')

# Whatever else the suite `petsc` runs; scripts/test-petsc builds no more than it is told here.
petsc_test_targets = cuda_headers_dep.found() ? [cuda_double] : []
foreach part : ['vec', 'mat', 'plex']
  subdir(part)
endforeach

petsc_tests = executable(
  'test-petsc',
  petsc_test_sources,
  mpi_runner,
  mesh_objects,
  dependencies: [harness_dep, mirrored_petsc_dep, m_dep],
  link_args: '-Wl,--wrap=_ck_assert_failed',
)

foreach ranks : ['1', '2', '3']
  foreach device, resource : test_devices
    if device == 'oclgrind' or (device == 'opencl' and ranks.to_int().is_even())
      continue
    endif
    test(
      'petsc @0@ on @1@'.format(device, ranks),
      mpiexec,
      args: ['-n', ranks, petsc_tests],
      env: mpi_variables + {'TEST_DEVICE': resource},
      depends: device == 'cuda' ? cuda_double_stamp : [],
      suite: ['petsc', device] + (ranks == '2' or device in ['opencl', 'cuda'] ? ['repeats'] : []),
      priority: device_priorities.get(device, 0) + 1 - ranks.to_int(),
      timeout: 600,
    )
  endforeach
endforeach

if host_machine.system() == 'linux' and host_machine.cpu_family() in ['x86_64', 'aarch64']
  subdir('failures')
endif

# It replaces one of MPI's functions, so it is a program of its own.
forest_tests = executable('test-star-forest', 'star_forest.c', dependencies: mirrored_petsc_dep)

foreach ranks : ['1', '3']
  test(
    'star forests on ' + ranks,
    mpiexec,
    args: ['-n', ranks, forest_tests],
    env: mpi_variables,
    suite: 'petsc',
    timeout: 120,
  )
endforeach

alias_target('petsc-tests', petsc_tests, forest_tests, petsc_test_targets)
