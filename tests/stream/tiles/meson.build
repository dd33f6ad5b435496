test_programs += {
  'name': 'tiles',
  'sources': files('divisions.c', 'exponentials.c'),
  'dependencies': internals_dep,
  'devices': ['host'],
  'suite': 'pairwise',
}
