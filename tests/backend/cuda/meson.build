test_programs += {
  'name': 'cuda-abi',
  'sources': files('abi.c'),
  'dependencies': [internals_dep, cuda_headers_dep],
  'devices': ['host'],
  'suite': 'backend',
}

# These compile for a minute and run nothing, so they wait to be asked for with --suite cubins.
add_test_setup('usual', exclude_suites: ['cubins'], is_default: true)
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
