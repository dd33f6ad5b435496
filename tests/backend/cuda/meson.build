cublas_double = shared_library(
  'cublas-double',
  'cublas_double.c',
  link_with: cuda_double,
  dependencies: [cuda_headers_dep, m_dep],
)
cuda_targets += cublas_double

test_programs += {
  'name': 'cuda-backend',
  'sources': files('copies.c', 'failures.c', 'interop.c', 'products.c'),
  'dependencies': declare_dependency(
    dependencies: mirrored_dep,
    compile_args: [
      '-DTEST_CUBLAS_DOUBLE="@0@"'.format(cublas_double.full_path()),
      '-DTEST_CUDA_LIBRARIES="@0@"'.format(cuda_library_folder),
    ],
  ),
  'devices': ['cuda'],
  'suite': 'backend',
}

test_programs += {
  'name': 'cuda-abi',
  'sources': files('abi.c'),
  'dependencies': [internals_dep, cuda_headers_dep],
  'devices': ['host'],
  'suite': 'backend',
}

# These compile for a minute and run nothing, so they wait to be asked for with --suite cubins.
cubins = executable('test-cuda-cubins', 'cubins.c', dependencies: [harness_dep, internals_dep])
foreach architecture : ['75', '80', '90']
  test(
    'cubins for sm_' + architecture,
    cubins,
    env: {'TEST_ARCHITECTURE': architecture, 'CUDA_HOME': cuda_library_folder / '..'},
    suite: 'cubins',
    timeout: 600,
  )
endforeach
