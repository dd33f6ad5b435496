test_programs += {
  'name': 'launch',
  'sources': files('outline.c', 'tokens.c'),
  'dependencies': internals_dep,
  'devices': ['host'],
}
