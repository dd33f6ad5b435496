test_programs += {
  'name': 'algebra',
  'one_process': true,
  'sources': files(
    'casts.c',
    'elementwise.c',
    'expression.c',
    'expression_refusals.c',
    'matrices.c',
    'reductions.c',
    'refusals.c',
    'shapes.c',
    'types.c',
    'values.c',
  ),
  'dependencies': declare_dependency(
    dependencies: mirrored_dep,
    compile_args: [
      '-DHAS_CBLAS=@0@'.format(cblas_dep.found().to_int()),
      '-DHAS_CLBLAST=@0@'.format(clblast_dep.found().to_int()),
    ],
  ),
}

test_programs += {
  'name': 'algebra-threads',
  'sources': files('threads.c', 'values.c'),
  'devices': ['host', 'debug', 'opencl-separate', 'cuda'],
  'repeats': ['cuda'],
  'suite': 'threads',
}

if opencl_dep.found()
  test_programs += {
    'name': 'algebra-no-float64',
    'sources': files('../backend/shim.c', 'no_float64.c', 'values.c'),
    'dependencies': internals_dep,
    'devices': ['opencl-separate'],
    'link_args': ['-Wl,--wrap=' + ',--wrap='.join(shimmed)],
    'suite': 'algebra',
  }
endif
