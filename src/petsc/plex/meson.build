petsc_sources += files(
  'boundary.c',
  'closure.c',
  'coordinates.c',
  'fields.c',
  'leaves.c',
  'local.c',
  'nodes.c',
  'plex.c',
)
