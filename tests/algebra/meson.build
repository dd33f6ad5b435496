test_programs += {
  'name': 'algebra',
  'sources': files(
    'casts.c',
    'elementwise.c',
    'expression.c',
    'expression_refusals.c',
    'matrices.c',
    'reductions.c',
    'refusals.c',
    'shapes.c',
    'types.c',
    'values.c',
  ),
}
