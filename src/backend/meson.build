library_sources += files('registry.c')
