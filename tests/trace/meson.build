# What needs a process of its own, such as its exit, is in ../examples/test_trace.py.
test_programs += {
  'name': 'trace',
  'sources': [files('capture.c', 'clocks.c', 'listeners.c', 'log.c', 'summary.c'), mesh_objects],
  'devices': ['host', 'debug', 'opencl-separate', 'cuda'],
}
test_programs += {
  'name': 'trace-threads',
  'sources': files('capture.c', 'threads.c'),
  'devices': ['debug', 'opencl-separate', 'cuda'],
  'suite': 'threads',
}
