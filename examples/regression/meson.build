regression_example = executable('regression', ['main.c', 'ridge.c'], dependencies: example_common_dep)
