petsc_test_sources += files(
  'plex_boundary.c',
  'plex_closures.c',
  'plex_coordinates.c',
  'plex_meshes.c',
  'plex_refusals.c',
)
