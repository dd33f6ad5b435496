library_sources += files(
  'dat.c',
  'derived.c',
  'map.c',
  'map_check.c',
  'numbering.c',
  'set.c',
  'table.c',
)
