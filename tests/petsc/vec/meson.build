petsc_test_sources += files()
