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

if host_machine.system() == 'linux'
  test_programs += {
    'name': 'cache-space',
    'sources': files('cache_space.c'),
    'dependencies': internals_dep,
    'devices': ['host'],
    'link_args': ['-Wl,--wrap=write,--wrap=openat64,--wrap=fdopendir,--wrap=geteuid'],
    'suite': 'device',
  }
  test_programs += {
    'name': 'ranks',
    'sources': files('ranks.c'),
    'dependencies': internals_dep,
    'devices': ['host', 'opencl', 'cuda'],
    'link_args': ['-Wl,--wrap=sched_getaffinity,--wrap=sched_setaffinity'],
    'suite': 'device',
  }
endif
