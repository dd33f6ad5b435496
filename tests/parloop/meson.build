# Every device but cuda chooses blocks by itself, so the shapes for GPUs are asked for.
gpu_shapes = ['strategy=atomics', 'strategy=colours']
test_programs += {
  'name': 'parloop',
  'one_process': true,
  'sources': [
    files('access.c', 'copies.c', 'meshes.c', 'model.c', 'reuse.c', 'types.c'),
    mesh_objects,
  ],
  # In this order, runs that start together do not compile the same kernels.
  'variants': {
    'host': gpu_shapes,
    'opencl': ['strategy=atomics'],
    'opencl-separate': ['strategy=colours'],
    'oclgrind': gpu_shapes,
    'cuda': ['strategy=colours', 'strategy=blocks'],
  },
}

test_programs += {
  'name': 'parloop-determinism',
  'one_process': true,
  'sources': [files('determinism.c'), mesh_objects],
  'devices': ['host', 'opencl-separate', 'cuda'],
  'variants': {'host': ['strategy=colours'], 'opencl-separate': ['strategy=colours']},
  'suite': 'parloop',
}

test_programs += {
  'name': 'parloop-traversal',
  'sources': [files('traversal.c'), mesh_objects],
  'dependencies': internals_dep,
  'devices': ['host'],
  'suite': 'parloop',
}

test_programs += {
  'name': 'parloop-refusals',
  'one_process': true,
  'sources': [files('null_arguments.c', 'refusals.c'), mesh_objects],
  'suite': 'parloop',
}

test_programs += {
  'name': 'parloop-threads',
  'sources': [files('threads.c'), mesh_objects],
  'devices': ['host', 'debug', 'opencl-separate', 'cuda'],
  'variants': {'host': gpu_shapes},
  'repeats': ['cuda'],
  'suite': 'threads',
}

if opencl_dep.found()
  test_programs += {
    'name': 'parloop-no-float64',
    'sources': [files('../backend/shim.c', 'no_float64.c'), mesh_objects],
    'dependencies': internals_dep,
    'devices': ['opencl-separate'],
    'link_args': ['-Wl,--wrap=' + ',--wrap='.join(shimmed)],
    'suite': 'parloop',
  }
endif

subdir('iteration')
