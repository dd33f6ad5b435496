test_programs += {
  'name': 'array',
  'one_process': true,
  'sources': files(
    'borrowing.c',
    'copies.c',
    'creation.c',
    'device_buffers.c',
    'eviction.c',
    'forbidding.c',
    'pointers.c',
    'random_use.c',
    'refusals.c',
    'views.c',
  ),
}

test_programs += {
  'name': 'threads',
  'sources': files('threads.c'),
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
}

test_programs += {
  'name': 'availability',
  'sources': files('availability.c'),
  'dependencies': internals_dep,
  'devices': ['host'],
}
