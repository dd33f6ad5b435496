# Each run is one start of mpiexec; ranks.h describes the tests.
mpiexec = find_program('mpiexec', required: get_option('check'))
if not mpiexec.found()
  subdir_done()
endif

mpi_runner = files('runner.c')
mpi_tests = executable(
  'test-mpi',
  files('budgets.c', 'forbidding.c'),
  files('exchanges.c', 'hazards.c', 'lifetime.c', 'messages.c', 'model.c', 'reductions.c'),
  files('assembly.c', 'matrices.c', 'refusals.c'),
  files('arguments.c', 'iteration.c'),
  files('loops.c', 'partition.c', 'prediction.c', 'ring.c', 'spy.c'),
  mpi_runner,
  mesh_objects,
  sparse_model,
  assembly_model,
  dependencies: [harness_dep, mirrored_dep, mirrored_mpi_dep, mpi_dep, m_dep],
  link_args: '-Wl,--wrap=_ck_assert_failed',
)

open_mpi = import('keyval').load(files('../../scripts/lib/open_mpi.env'))
mpi_variables = compile_once + open_mpi + {
  'OMP_WAIT_POLICY': 'passive',
  'ASAN_OPTIONS': 'allocator_may_return_null=1:intercept_tls_get_addr=0', # see support/main.c
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions="@0@"'.format(
    meson.current_source_dir() / 'leaks.supp',
  ),
}

foreach ranks : ['1', '2', '3', '4']
  foreach device, resource : test_devices
    if device == 'oclgrind' or (device == 'opencl' and ranks.to_int().is_even())
      continue
    endif
    test(
      'mpi @0@ on @1@'.format(device, ranks),
      mpiexec,
      args: ['-n', ranks, mpi_tests],
      env: mpi_variables + {'TEST_DEVICE': resource},
      depends: device == 'cuda' ? cuda_double_stamp : [],
      suite: ['mpi', device] + (ranks.to_int().is_even() or device == 'opencl' ? ['repeats'] : []),
      priority: device_priorities.get(device, 0) + 1 - ranks.to_int(),
      timeout: 600,
    )
  endforeach
endforeach
