library_sources += files('grid.c', 'kernel.c', 'rewrite.c', 'run.c')
