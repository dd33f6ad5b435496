backend_sources = files('debug/debug.c', 'host/compiler.c', 'host/host.c', 'host/workers.c')
backend_texts = {'host_prelude_text': files('host/kernels/prelude.h')}
backend_deps = []
backend_args = []

if opencl_dep.found()
  backend_sources += files(
    'opencl/dialect.c',
    'opencl/discovery.c',
    'opencl/errors.c',
    'opencl/memory.c',
    'opencl/opencl.c',
    'opencl/program.c',
    'opencl/queue.c',
  )
  backend_texts += {
    'opencl_prelude_text': files('opencl/kernels/prelude.cl', 'opencl/kernels/math.cl'),
    'opencl_complex_text': files('opencl/kernels/complex.cl'),
  }
  backend_deps += opencl_dep
  backend_args += '-DMIRRORED_WITH_OPENCL'
endif
