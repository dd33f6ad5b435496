library_sources += files(
  'dat.c',
  'derived.c',
  'exchange.c',
  'ghosts.c',
  'halo.c',
  'map.c',
  'map_check.c',
  'numbering.c',
  'packing.c',
  'pattern.c',
  'reduction.c',
  'route.c',
  'set.c',
  'table.c',
  'values.c',
  'vote.c',
)
library_texts += {'mesh_packing_text': files('kernels/packing.h')}
