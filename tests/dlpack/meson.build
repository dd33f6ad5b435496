dlpack_sources = files('copies.c', 'exporting.c', 'importing.c', 'producer.c', 'refusals.c')
if opencl_dep.found()
  dlpack_sources += files('queues.c')
endif
if cuda_headers_dep.found()
  dlpack_sources += files('streams.c')
endif

test_programs += {
  'name': 'dlpack-threads',
  'sources': files('producer.c', 'threads.c'),
  'devices': ['debug', 'opencl-separate', 'cuda'],
  'suite': 'threads',
}

test_programs += {
  'name': 'dlpack',
  'one_process': true,
  'sources': dlpack_sources + mesh_objects,
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
}
