public_includes = include_directories('.')

install_headers(
  'mirrored/algebra.h',
  'mirrored/array.h',
  'mirrored/assembly.h',
  'mirrored/compilation.h',
  'mirrored/context.h',
  'mirrored/export.h',
  'mirrored/expression.h',
  'mirrored/halo.h',
  'mirrored/iteration.h',
  'mirrored/kernel.h',
  'mirrored/memory.h',
  'mirrored/mesh.h',
  'mirrored/mirrored.h',
  'mirrored/pairwise.h',
  'mirrored/parloop.h',
  'mirrored/sparse.h',
  'mirrored/status.h',
  'mirrored/stream.h',
  'mirrored/types.h',
  subdir: 'mirrored',
)
