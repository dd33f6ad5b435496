library_sources += files(
  'access.c',
  'array.c',
  'availability.c',
  'borrow.c',
  'coherence.c',
  'ghosts.c',
  'guard.c',
  'hold.c',
  'pointer.c',
  'storage.c',
  'watch.c',
)
