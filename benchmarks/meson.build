# One program for each benchmark; scripts/bench runs them. A program that lacks some of its peers
# reports them as missing. One that would have nothing to compare with is not built.

# What the host backend gives our kernels, so that the hand-written peers get no less.
bench_flags = ['-O3', '-march=native', '-ffp-contract=fast', '-fno-math-errno', '-fno-trapping-math']
bench_dep = declare_dependency(
  compile_args: cc.get_supported_arguments(bench_flags) + [
    '-D_GNU_SOURCE',
    '-DCL_TARGET_OPENCL_VERSION=120',
  ],
  include_directories: include_directories('.'),
  dependencies: [mirrored_dep, m_dep],
)

harness_library = static_library(
  'harness',
  ['harness/check.c', 'harness/child.c', 'harness/choice.c', 'harness/data.c'],
  ['harness/label.c', 'harness/race.c', 'harness/rows.c'],
  dependencies: bench_dep,
)

# ---- The P1 Laplacian: every side uses the element kernels of mirrored-poisson ----

kernels = '../examples/poisson/kernels'
laplacian_sources = files('laplacian/action.c', 'laplacian/grid.c', 'laplacian/serial.c')
sweeps = []
foreach shape, sweep : {'triangle': 'sweep_triangles', 'tetrahedron': 'sweep_tetrahedra'}
  laplacian_sources += custom_target(
    shape + '_kernel',
    input: [kernels / shape + '.c', kernels / 'laplacian.c'],
    output: shape + '_kernel.c',
    command: [embed, '@OUTPUT@', shape + '_kernel', '@INPUT@'],
  )
  sweeps += static_library(
    sweep,
    'laplacian/sweep.c',
    c_args: ['-DSWEEP=' + sweep, '-DGEOMETRY="@0@.c"'.format(shape)],
    include_directories: include_directories(kernels),
    dependencies: bench_dep,
  )
endforeach
laplacian_dep = declare_dependency(
  link_with: static_library(
    'laplacian',
    laplacian_sources,
    link_with: [sweeps, harness_library],
    dependencies: bench_dep,
  ),
  dependencies: bench_dep,
)

# ---- On a GPU; scripts/gpu-check runs this, and it needs nothing below ----

if cuda_headers_dep.found()
  subdir('gpu')
endif
if not get_option('benchmarks')
  subdir_done()
endif

harness_libraries = [harness_library]
if opencl_dep.found()
  harness_libraries += static_library(
    'raw_opencl',
    'harness/raw_opencl.c',
    dependencies: [bench_dep, opencl_dep],
  )
endif
harness_dep = declare_dependency(
  link_with: harness_libraries,
  dependencies: [bench_dep, opencl_dep],
)

# ---- The peers ----

openmp_dep = dependency('openmp', language: 'c', required: false)
if openmp_dep.found()
  openmp_dep = declare_dependency(
    link_with: static_library(
      'openmp_harness',
      ['harness/binding.c', 'harness/colouring.c'],
      link_with: harness_library,
      dependencies: [bench_dep, openmp_dep],
    ),
    dependencies: openmp_dep,
  )
endif
openblas_dep = dependency('openblas', required: false, include_type: 'system')
ceed_dep = dependency('ceed', required: false, include_type: 'system')
mpiexec = find_program('mpiexec', required: false)
petsc_deps = have_poisson ? [petsc_dep.as_system(), mpi_dep.as_system()] : []
have_viennacl = (
  opencl_dep.found()
  and openmp_dep.found()
  and add_languages('cpp', required: false, native: false)
  and meson.get_compiler('cpp').has_header('viennacl/vector.hpp')
)

# ---- What the machine can do ----

if openmp_dep.found()
  executable(
    'bench-machine',
    'machine.c',
    c_args: opencl_dep.found() ? ['-DHAVE_OPENCL'] : [],
    dependencies: [harness_dep, openmp_dep],
  )
endif

# ---- Arrays and launches ----

executable(
  'bench-access',
  ['access/ceed.c', 'access/main.c', 'access/marker.c', 'access/petsc.c'],
  c_args: (have_poisson ? ['-DHAVE_PETSC'] : []) + (ceed_dep.found() ? ['-DHAVE_CEED'] : []) + (
    opencl_dep.found() ? ['-DHAVE_OPENCL'] : []
  ),
  dependencies: [harness_dep, petsc_deps, ceed_dep],
)

if opencl_dep.found()
  executable('bench-traffic', 'traffic.c', dependencies: harness_dep)
  executable('bench-fragments', 'fragments.c', dependencies: harness_dep)
  executable('bench-start', ['tiny/start.c', 'tiny/tiny.c'], dependencies: harness_dep)
  executable(
    'bench-launch',
    ['tiny/heap.c', 'tiny/launch.c', 'tiny/tiny.c'],
    dependencies: harness_dep,
  )
  if openmp_dep.found()
    executable('bench-pool', 'pool.c', dependencies: [harness_dep, openmp_dep])
    executable('bench-copy', 'copy.c', dependencies: [harness_dep, openmp_dep])
  endif
endif

# ---- Algebra ----

blas_sources = files('blas/main.c', 'blas/mirrored.c', 'blas/vectors.c')
blas_args = []
if openblas_dep.found()
  blas_sources += files('blas/openblas.c')
  blas_args += '-DHAVE_OPENBLAS'
endif
if clblast_dep.found()
  blas_sources += files('blas/clblast.c')
  blas_args += '-DHAVE_CLBLAST'
endif
if have_viennacl
  blas_sources += files('blas/viennacl.cpp')
  blas_args += '-DHAVE_VIENNACL'
endif
if have_poisson and mpiexec.found()
  petsc_ranks = executable(
    'petsc-ranks',
    ['blas/petsc_ranks.c', 'blas/vectors.c', 'harness/turns.c'],
    dependencies: [harness_dep, petsc_deps],
  )
  blas_sources += files('blas/petsc.c')
  blas_args += [
    '-DHAVE_PETSC',
    '-DMPIEXEC="@0@"'.format(mpiexec.full_path()),
    '-DPETSC_RANKS="@0@"'.format(petsc_ranks.full_path()),
  ]
endif
executable(
  'bench-blas',
  blas_sources,
  c_args: blas_args,
  cpp_args: '-DNDEBUG',
  dependencies: [harness_dep, openblas_dep, clblast_dep, openmp_dep],
)

if openblas_dep.found()
  executable(
    'bench-cg',
    ['cg/fused.c', 'cg/main.c', 'cg/openblas.c'],
    dependencies: [harness_dep, openblas_dep],
  )
endif

# ---- The P1 Laplacian on CPUs ----

executable('bench-growth', 'laplacian/growth.c', dependencies: laplacian_dep)
executable('bench-memory', 'laplacian/memory.c', dependencies: laplacian_dep)
if openmp_dep.found()
  executable(
    'bench-laplacian',
    ['laplacian/main.c', 'laplacian/openmp.c'],
    dependencies: [laplacian_dep, harness_dep, openmp_dep],
  )
endif

# ---- Finite volumes: both sides use the kernels of the Euler example ----

if openmp_dep.found()
  executable(
    'bench-euler',
    ['euler/main.c', 'euler/openmp.c'],
    dependencies: [harness_dep, euler_dep, openmp_dep],
  )
endif

# ---- Assembling a matrix ----

if have_poisson and mpiexec.found()
  assembly_ranks = executable(
    'assembly-ranks',
    ['assembly/problem.c', 'assembly/ranks.c', 'harness/turns.c'],
    include_directories: include_directories(kernels),
    dependencies: [laplacian_dep, harness_dep, petsc_deps],
  )
  stiffness_kernel = custom_target(
    input: [kernels / 'tetrahedron.c', 'assembly/kernels/stiffness.c'],
    output: 'stiffness_kernel.c',
    command: [embed, '@OUTPUT@', 'stiffness_kernel', '@INPUT@'],
  )
  executable(
    'bench-assembly',
    ['assembly/main.c', 'assembly/problem.c', stiffness_kernel],
    c_args: [
      '-DMPIEXEC="@0@"'.format(mpiexec.full_path()),
      '-DASSEMBLY_RANKS="@0@"'.format(assembly_ranks.full_path()),
    ],
    dependencies: [laplacian_dep, harness_dep],
  )
endif

# ---- The P3 Laplacian ----

if have_poisson and have_double_petsc and mpiexec.found() and openmp_dep.found()
  high_order_space = files('high_order/element.c', 'high_order/space.c')
  high_order_ranks = executable(
    'high-order-ranks',
    ['high_order/ranks.c', 'harness/turns.c', high_order_space],
    dependencies: [laplacian_dep, harness_dep, petsc_deps],
  )
  metric_kernel = custom_target(
    input: 'high_order/kernels/metric.c',
    output: 'metric_kernel.c',
    command: [embed, '@OUTPUT@', 'metric_kernel', '@INPUT@'],
  )
  executable(
    'bench-high-order',
    ['high_order/ceed_action.c', 'high_order/main.c', 'high_order/ours.c'],
    [high_order_space, metric_kernel],
    c_args: (ceed_dep.found() ? ['-DHAVE_CEED'] : []) + [
      '-DMPIEXEC="@0@"'.format(mpiexec.full_path()),
      '-DHIGH_ORDER_RANKS="@0@"'.format(high_order_ranks.full_path()),
    ],
    dependencies: [laplacian_dep, harness_dep, openmp_dep, ceed_dep],
  )
endif

# ---- PETSc's solvers ----

if have_poisson and mpiexec.found()
  ksp_ranks = executable(
    'ksp-ranks',
    ['ksp/ranks.c', 'ksp/solver.c', 'harness/turns.c'],
    dependencies: [harness_dep, petsc_deps],
  )
  executable(
    'bench-ksp',
    ['ksp/main.c', 'ksp/solver.c'],
    c_args: [
      '-DMPIEXEC="@0@"'.format(mpiexec.full_path()),
      '-DKSP_RANKS="@0@"'.format(ksp_ranks.full_path()),
    ],
    dependencies: [harness_dep, mirrored_petsc_dep],
  )
endif

# ---- A kernel of the user's own ----

tuned_mean = custom_target(
  input: 'stencil/kernels/tuned.cl',
  output: 'tuned_mean.c',
  command: [embed, '@OUTPUT@', 'tuned_mean', '@INPUT@'],
)
executable(
  'bench-stencil',
  ['stencil/main.c', tuned_mean],
  c_args: '-DNUMBA_PEER="@0@"'.format(meson.current_source_dir() / 'stencil/numba_peer.py'),
  dependencies: [harness_dep, mean_dep],
)

# ---- Pairwise products ----

if openmp_dep.found()
  # Only this peer gets -ffast-math: linking with it would flush everyone's subnormal numbers.
  openmp_gaussian = static_library(
    'openmp_gaussian',
    'pairwise/openmp.c',
    c_args: ['-ffast-math', '-funroll-loops'],
    dependencies: [bench_dep, openmp_dep],
  )
  executable(
    'bench-pairwise',
    ['pairwise/gaussian.c', 'pairwise/main.c'],
    c_args: '-DKEOPS_PEER="@0@"'.format(meson.current_source_dir() / 'pairwise/keops_peer.py'),
    link_with: openmp_gaussian,
    dependencies: [harness_dep, openmp_dep],
  )
endif

# ---- Data larger than the device ----

if opencl_dep.found()
  executable('bench-streaming', ['streaming/main.c', 'streaming/streaming.c'], dependencies: harness_dep)
endif

# ---- Halos ----

if mpi_dep.found()
  executable(
    'bench-halo',
    'halo.c',
    dependencies: [harness_dep, mirrored_mpi_dep, mpi_dep.as_system()],
  )
endif
