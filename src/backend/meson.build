library_sources += files('library.c', 'registry.c', 'words.c')
