petsc_sources += files()
