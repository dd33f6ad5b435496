test_programs += {
  'name': 'base',
  'sources': files('numbers.c', 'options.c', 'status.c', 'text.c'),
  'dependencies': internals_dep,
  'devices': ['host'],
}
