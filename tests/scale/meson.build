test_programs += {
  'name': 'scale',
  'sources': [files('fragments.c', 'large.c', 'soak.c'), mesh_objects],
  'dependencies': internals_dep,
  'devices': ['host', 'debug', 'opencl-separate', 'cuda'],
  'one_process': true,
}
