# Every device here chooses blocks by itself, so the shapes for GPUs are asked for.
gpu_shapes = ['strategy=atomics', 'strategy=colours']
test_programs += {
  'name': 'parloop',
  'sources': [
    files('access.c', 'copies.c', 'determinism.c', 'meshes.c', 'model.c', 'reuse.c', 'types.c'),
    mesh_objects,
  ],
  'variants': {'host': gpu_shapes, 'opencl-separate': gpu_shapes, 'oclgrind': gpu_shapes},
}

test_programs += {
  'name': 'parloop-refusals',
  'sources': [files('refusals.c'), mesh_objects],
  'suite': 'parloop',
}

test_programs += {
  'name': 'parloop-out-of-memory',
  'sources': [files('../array/faults.c', 'out_of_memory.c'), mesh_objects],
  'dependencies': internals_dep,
  'devices': ['host', 'debug', 'opencl-separate'],
  'variants': {'debug': gpu_shapes},
  'link_args': ['-Wl,--wrap=' + ',--wrap='.join(allocators)],
  'suite': 'parloop',
}

test_programs += {
  'name': 'parloop-threads',
  'sources': [files('threads.c'), mesh_objects],
  'devices': ['host', 'debug', 'opencl-separate'],
  'variants': {'host': gpu_shapes},
  'suite': 'threads',
}
