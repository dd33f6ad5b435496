test_programs += {
  'name': 'array',
  'sources': files(
    'borrowing.c',
    'copies.c',
    'creation.c',
    'device_buffers.c',
    'pointers.c',
    'random_use.c',
    'refusals.c',
    'views.c',
  ),
}

# The functions that faults.c stands in for.
allocators = ['malloc', 'calloc', 'realloc', 'strdup', 'posix_memalign', 'free', 'mmap64', 'munmap']
if opencl_dep.found()
  allocators += ['clCreateBuffer', 'clReleaseMemObject']
endif
if cuda_headers_dep.found()
  allocators += 'dlsym'
endif
test_programs += {
  'name': 'out-of-memory',
  'sources': files('faults.c', 'out_of_memory.c'),
  'dependencies': internals_dep,
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
  'link_args': ['-Wl,--wrap=' + ',--wrap='.join(allocators)],
  'suite': 'array',
}

test_programs += {
  'name': 'threads',
  'sources': files('threads.c'),
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
}
