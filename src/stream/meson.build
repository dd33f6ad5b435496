library_sources += files()
subdir('pairwise')
