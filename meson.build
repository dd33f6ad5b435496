project(
  'mirrored',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes'),
  language: 'c',
)

m_dep = cc.find_library('m', required: false)
system_deps = [m_dep, dependency('threads'), dependency('dl')]

opencl_dep = dependency('OpenCL', required: get_option('opencl'), include_type: 'system')
clblast_dep = dependency(
  'clblast',
  required: get_option('clblast').require(opencl_dep.found(), error_message: 'it needs OpenCL'),
  include_type: 'system',
)
cblas_dep = dependency('openblas', 'cblas', required: get_option('cblas'), include_type: 'system')
mpi_dep = dependency('mpi', language: 'c', required: get_option('mpi'))
petsc_dep = dependency('PETSc', 'petsc', required: get_option('petsc'))

# Turns device code, and other text, into a C string.
embed = find_program('scripts/lib/embed.py')

subdir('include')
subdir('backends')
subdir('src')
if get_option('python')
  subdir('python')
  subdir_done()
endif

have_fortran = add_languages('fortran', native: false, required: get_option('fortran'))
if have_fortran
  subdir('fortran')
endif
subdir('packaging')

summary(
  {
    'OpenCL': opencl_dep.found(),
    'CLBlast': clblast_dep.found(),
    'CBLAS': cblas_dep.found(),
    'Fortran': have_fortran,
    'MPI': mpi_dep.found(),
    'PETSc': mpi_dep.found() and petsc_dep.found(),
  },
  bool_yn: true,
)

# All that follows is programs and tests.
if get_option('libraries_only') or meson.is_subproject()
  subdir_done()
endif

check_dep = dependency('check', required: get_option('check'), include_type: 'system')

# The CUDA backend needs nothing to be built. Its tests and benchmarks need the toolkit.
cuda_headers_dep = dependency('', required: false)
cuda_library_folder = ''
if get_option('cuda').allowed()
  fs = import('fs')
  nvcc = find_program('nvcc', required: false)
  cuda_roots = nvcc.found() ? [fs.parent(fs.parent(nvcc.full_path()))] : []
  cuda_roots = get_option('toolkit') == '' ? cuda_roots + '/usr/local/cuda' : [get_option('toolkit')]
  foreach root : cuda_roots
    if fs.exists(root / 'include/cuda.h') and fs.exists(root / 'include/nvrtc.h')
      cuda_headers_dep = declare_dependency(compile_args: ['-isystem', root / 'include'])
      cuda_library_folder = root / (fs.is_dir(root / 'lib64') ? 'lib64' : 'lib')
      break
    endif
  endforeach
  get_option('cuda').require(
    cuda_headers_dep.found(),
    error_message: 'no cuda.h and nvrtc.h under ' + ' or '.join(cuda_roots),
  )
endif

# Installed programs find the libraries from where they are, so that the prefix can move.
program_rpath = get_option('prefix') / get_option('libdir')
if not get_option('bindir').startswith('/') and not get_option('libdir').startswith('/')
  program_rpath = '$ORIGIN'
  foreach folder : get_option('bindir').split('/')
    program_rpath += folder in ['', '.'] ? '' : '/..'
  endforeach
  program_rpath = program_rpath / get_option('libdir')
endif

subdir('src/tools')
subdir('examples')
if get_option('benchmarks') or cuda_headers_dep.found()
  subdir('benchmarks')
endif
subdir('tests')

summary({'CUDA tests': cuda_headers_dep.found(), 'Check suite': check_dep.found()}, bool_yn: true)
