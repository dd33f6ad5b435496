test_programs += {
  'name': 'device',
  'sources': files('allocator.c', 'context.c', 'pool.c'),
}

test_programs += {
  'name': 'program-cache',
  'sources': files('program_cache.c'),
  'devices': ['host', 'opencl', 'oclgrind', 'cuda'],
  'suite': 'device',
}
