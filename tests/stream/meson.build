subdir('pairwise')
