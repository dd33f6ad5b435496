backend_tests = files('debug.c', 'fork.c', 'host_compiler.c')
if opencl_dep.found()
  backend_tests += files('oclgrind.c', 'opencl_exit.c', 'opencl_interop.c', 'opencl_order.c')

  # The functions that shim.c stands in for.
  shimmed = [
    'clCreateBuffer',
    'clEnqueueFillBuffer',
    'clEnqueueMarkerWithWaitList',
    'clEnqueueNDRangeKernel',
    'clEnqueueReadBuffer',
    'clEnqueueUnmapMemObject',
    'clEnqueueWriteBuffer',
    'clGetDeviceInfo',
    'clGetPlatformIDs',
    'clReleaseEvent',
    'clRetainEvent',
    'clWaitForEvents',
  ]
  test_programs += {
    'name': 'other-devices',
    'sources': files('other_devices.c', 'shim.c'),
    'dependencies': internals_dep,
    'devices': ['opencl'],
    'link_args': ['-Wl,--wrap=' + ',--wrap='.join(shimmed)],
    'suite': 'backend',
  }
endif
test_programs += {
  'name': 'backend',
  'specialised': true,
  'sources': backend_tests,
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'oclgrind'],
}

if cuda_headers_dep.found()
  subdir('cuda')
endif
