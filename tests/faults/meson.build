# What faults.c, backends.c and drivers.c stand in for. The library's own sources are linked in.
fallible = ['malloc', 'calloc', 'realloc', 'strdup', 'posix_memalign', 'free', 'pthread_create']
fallible += ['mmap64', 'munmap', 'programs_from_recipe', 'programs_from_source']
if opencl_dep.found()
  fallible += ['clCreateBuffer', 'clReleaseMemObject']
  fallible += ['clCreateCommandQueue', 'clReleaseCommandQueue']
endif
story_dep = declare_dependency(
  link_whole: static_library(
    'story',
    files('backends.c', 'drivers.c', 'faults.c', 'kept.c', 'story.c'),
    mesh_objects,
    dependencies: [harness_dep, internals_dep],
  ),
  dependencies: internals_dep,
  link_args: '-Wl,--wrap=' + ',--wrap='.join(fallible),
)

test_programs += {
  'name': 'faults',
  'sources': files(
    'algebra.c',
    'arrays.c',
    'cuda.c',
    'dlpack.c',
    'half_way.c',
    'kernels.c',
    'loops.c',
    'pairwise.c',
    'sparse.c',
    'streams.c',
    'tracing.c',
    '../trace/capture.c',
  ),
  'dependencies': story_dep,
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
  'one_process': true,
}

test_programs += {
  'name': 'faults-tracing',
  'sources': files('../trace/capture.c', 'tracing.c'),
  'dependencies': story_dep,
  'devices': ['debug', 'cuda'],
  'suite': 'faults',
}

# mpiexec, mpi_runner and mpi_variables are those of tests/mpi.
if not mpi_dep.found() or not mpiexec.found()
  subdir_done()
endif

mpi_objects = mirrored_mpi.extract_all_objects(recursive: false)
halo_stories = executable(
  'test-faults-mpi',
  files('halos.c', 'ranks.c'),
  mpi_runner,
  objects: mpi_objects,
  dependencies: [harness_dep, story_dep, mpi_dep.as_system()],
  link_args: '-Wl,--wrap=_ck_assert_failed',
)
foreach device, ranks : {'host': ['3'], 'debug': ['1', '2'], 'cuda': ['1']}
  foreach count : device in test_devices ? ranks : []
    test(
      'faults @0@ on @1@'.format(device, count),
      mpiexec,
      args: ['-n', count, halo_stories],
      env: mpi_variables + {'TEST_DEVICE': device},
      depends: device == 'cuda' ? cuda_double_stamp : [],
      suite: ['faults', device],
      timeout: 600,
    )
  endforeach
endforeach

if not petsc_dep.found()
  subdir_done()
endif

test(
  'faults of petsc',
  executable(
    'test-faults-petsc',
    files('../petsc/support.c', 'petsc.c', 'ranks.c'),
    mpi_runner,
    objects: [mpi_objects, mirrored_petsc.extract_all_objects(recursive: false)],
    dependencies: [harness_dep, story_dep, mpi_dep.as_system(), petsc_dep.as_system()],
    link_args: '-Wl,--wrap=_ck_assert_failed',
  ),
  env: mpi_variables + {'TEST_DEVICE': 'debug', 'PETSC_OPTIONS': '-malloc_debug'},
  suite: ['faults', 'debug'],
  timeout: 600,
)
