# Built wherever there is a toolkit, since the tests run it at a tiny size.
bench_gpu = executable(
  'bench-gpu',
  files('laplacian.c', 'main.c', 'pairwise.c', 'raw_cuda.c', 'transfers.c', 'vectors.c'),
  files('streaming.c', '../streaming/streaming.c'),
  custom_target(
    'atomic_action_text',
    input: 'kernels/atomic_action.cu',
    output: 'atomic_action_text.c',
    command: [embed, '@OUTPUT@', 'atomic_action_text', '@INPUT@'],
  ),
  files('../pairwise/gaussian.c'),
  custom_target(
    'tiled_gaussian_text',
    input: 'kernels/tiled_gaussian.cu',
    output: 'tiled_gaussian_text.c',
    command: [embed, '@OUTPUT@', 'tiled_gaussian_text', '@INPUT@'],
  ),
  c_args: '-DCUPY_PEER="@0@"'.format(meson.current_source_dir() / 'cupy_peer.py'),
  dependencies: [
    laplacian_dep,
    cuda_headers_dep,
    cc.find_library('nvrtc', dirs: cuda_library_folder),
    system_deps,
  ],
  build_rpath: cuda_library_folder,
)
