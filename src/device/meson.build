library_sources += files(
  'block.c',
  'cache_space.c',
  'context.c',
  'disk_cache.c',
  'executor.c',
  'memory.c',
  'pool.c',
  'programs.c',
)
