sparse_model = files('model.c')

test_programs += {
  'name': 'sparse',
  'sources': [
    files('diagonals.c', 'products.c', 'refusals.c', 'reuse.c'),
    sparse_model,
    mesh_objects,
  ],
  'dependencies': internals_dep,
  'variants': {'oclgrind': ['strategy=atomics']},
}

test_programs += {
  'name': 'sparse-out-of-memory',
  'sources': files('../array/faults.c', 'out_of_memory.c'),
  'dependencies': internals_dep,
  'devices': ['host', 'debug', 'opencl-separate', 'cuda'],
  'link_args': ['-Wl,--wrap=' + ',--wrap='.join(allocators)],
  'suite': 'sparse',
}
