library_sources += files(
  'error.c',
  'files.c',
  'lock.c',
  'node.c',
  'object.c',
  'options.c',
  'pages.c',
  'text.c',
  'trace.c',
  'types.c',
)
