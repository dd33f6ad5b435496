test_programs += {
  'name': 'launch',
  'sources': files('conditions.c', 'element.c', 'extremes.c', 'outline.c', 'tokens.c', 'unrolling.c'),
  'dependencies': internals_dep,
  'devices': ['host'],
}

kernel_texts = []
foreach name : [
  'complexes',
  'constants',
  'functions',
  'generated',
  'headers',
  'included',
  'language',
  'spaces',
  'tables',
  'unlike_cpp',
  'whole_file',
]
  kernel_texts += custom_target(
    input: 'kernels' / name + '.c',
    output: name + '_text.c',
    command: [embed, '@OUTPUT@', name + '_text', '@INPUT@'],
  )
endforeach
test_programs += {
  'name': 'kernels',
  'one_process': true,
  'sources': [files('compile_errors.c', 'plain_c.c'), kernel_texts, mesh_objects],
  'devices': ['host', 'debug', 'opencl-separate', 'oclgrind', 'cuda'],
  'suite': 'launch',
}
