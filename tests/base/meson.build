test_programs += {
  'name': 'base',
  'sources': files('options.c'),
  'dependencies': internals_dep,
  'devices': ['host'],
}
