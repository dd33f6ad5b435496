library_sources += files('devices.c', 'partials.c', 'run.c', 'stream.c')
subdir('pairwise')
