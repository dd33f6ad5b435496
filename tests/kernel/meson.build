test_programs += {
  'name': 'kernel',
  'sources': files(
    'as_typed.c',
    'functions.c',
    'grids.c',
    'own.c',
    'refusals.c',
    'running.c',
    'settings.c',
  ),
  'devices': ['host', 'debug', 'opencl-separate', 'oclgrind', 'cuda'],
}

test_programs += {
  'name': 'kernel-locals',
  'specialised': true,
  'sources': files('locals.c', 'own.c'),
  'dependencies': [mirrored_dep, dependency('threads')],
  'devices': ['host', 'debug', 'opencl', 'oclgrind', 'cuda'],
  'variants': {'opencl': ['strategy=atomics']}, # where a group's variables share one stack
  'suite': 'kernel',
}

test_programs += {
  'name': 'kernel-estimate',
  'sources': files('estimate.c'),
  'dependencies': internals_dep,
  'devices': ['host'],
  'suite': 'kernel',
}
