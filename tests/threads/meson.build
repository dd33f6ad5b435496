# With the files named threads.c in other folders, these make the suite `threads`.
test_programs += {
  'name': 'threads-everywhere',
  'sources': [files('budgets.c', 'kernels.c', 'meshes.c'), mesh_objects],
  'devices': ['host', 'debug', 'opencl-separate', 'cuda'],
  'one_process': true,
  'suite': 'threads',
}
