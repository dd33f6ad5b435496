backend_sources = files(
  'debug/debug.c',
  'host/compiler.c',
  'host/host.c',
  'host/launch.c',
  'host/program.c',
  'host/scratch.c',
  'host/stack.c',
  'host/workers.c',
)
backend_sources += files(
  'cuda/blas.c',
  'cuda/clock.c',
  'cuda/copy.c',
  'cuda/cuda.c',
  'cuda/driver.c',
  'cuda/memory.c',
  'cuda/program.c',
  'cuda/stream.c',
  'cuda/toolkit.c',
)

# Pieces of C's library that more than one dialect lacks.
constants_text = files('../src/backend/kernels/constants.h')
stdint_text = files('../src/backend/kernels/stdint.h')
complex_text = files('../src/backend/kernels/complex.h')

backend_texts = {
  'host_prelude_text': files('host/kernels/prelude.h') + constants_text,
  'host_complex_text': files('host/kernels/complex.h'),
  'cuda_prelude_text': (
    files('cuda/kernels/namespace.cuh', 'cuda/kernels/integers.cuh')
    + files('cuda/kernels/prelude.cuh', 'cuda/kernels/math.cuh') + stdint_text + constants_text
  ),
  'host_own_text': files('host/kernels/own.h') + constants_text,
  'cuda_own_text': files('cuda/kernels/own.cuh'),
  'cuda_own_math_text': files('cuda/kernels/own_math.cuh') + constants_text,
  'cuda_own_stdint_text': files('cuda/kernels/integers.cuh'),
  'cuda_complex_text': complex_text + files('cuda/kernels/complex.cuh'),
}
backend_deps = []
backend_headers = []
backend_args = []

if opencl_dep.found()
  backend_sources += files(
    'opencl/clock.c',
    'opencl/dealer.c',
    'opencl/dialect.c',
    'opencl/discovery.c',
    'opencl/errors.c',
    'opencl/exit.c',
    'opencl/memory.c',
    'opencl/opencl.c',
    'opencl/program.c',
    'opencl/queue.c',
  )
  backend_texts += {
    'opencl_prelude_text': (
      files('opencl/kernels/prelude.cl', 'opencl/kernels/dealer.cl', 'opencl/kernels/math.cl')
      + stdint_text
    ),
    'opencl_own_text': files('opencl/kernels/own.cl'),
    'opencl_complex_text': complex_text + files('opencl/kernels/complex.cl'),
  }
  backend_deps += opencl_dep
  backend_args += '-DMIRRORED_WITH_OPENCL'
endif

# The two BLAS libraries give only their headers here, and are loaded on first use.
if cblas_dep.found()
  cblas_file = cblas_dep.name() == 'openblas' ? 'libopenblas.so.0' : 'libcblas.so.3'
  cblas_folder = cblas_dep.get_variable(pkgconfig: 'libdir', default_value: '')
  backend_sources += files('host/blas.c')
  backend_headers += cblas_dep.partial_dependency(compile_args: true, includes: true)
  backend_args += [
    '-DMIRRORED_WITH_CBLAS',
    '-DMIRRORED_CBLAS_FILE="@0@"'.format(cblas_file),
    '-DMIRRORED_CBLAS_FOLDER="@0@"'.format(cblas_folder),
  ]
endif

if clblast_dep.found()
  clblast_folder = clblast_dep.get_variable(pkgconfig: 'libdir', default_value: '')
  backend_sources += files('opencl/blas.c')
  backend_args += [
    '-DMIRRORED_WITH_CLBLAST',
    '-DMIRRORED_CLBLAST_FOLDER="@0@"'.format(clblast_folder),
  ]
  if clblast_dep.type_name() == 'internal'
    backend_deps += clblast_dep
    backend_args += '-DMIRRORED_CLBLAST_IS_LINKED'
  else
    backend_headers += clblast_dep.partial_dependency(compile_args: true, includes: true)
  endif
endif
