project('consumer', 'c', 'cpp', meson_version: '>=1.0.0')

# An installed Mirrored if there is one, or else the source in subprojects/mirrored.
mirrored = dependency('mirrored', version: '>=0.1', fallback: 'mirrored')
executable('dot', '../src/dot.c', dependencies: mirrored)
executable('dot-cxx', '../src/dot.cpp', dependencies: mirrored)

foreach part : ['mpi', 'petsc']
  companion = dependency('mirrored-' + part, required: false)
  if companion.found()
    executable('with_' + part, '../src/with_' + part + '.c', dependencies: companion)
  endif
endforeach

mirrored_fortran = dependency('mirrored-fortran', required: false)
if mirrored_fortran.found()
  add_languages('fortran', native: false)
  executable('dot-fortran', '../src/dot.f90', dependencies: mirrored_fortran)
endif
