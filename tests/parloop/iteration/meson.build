# Each variant compiles every kernel again, so each shape of kernel runs where it shows the most:
# those for GPUs under the two simulators, which find races.
test_programs += {
  'name': 'parloop-iteration',
  'one_process': true,
  'sources': [
    files('columns.c', 'constants.c', 'facets.c', 'large.c', 'located.c', 'refusals.c'),
    files('geometry.c', 'model.c', 'shapes.c'),
    mesh_objects,
  ],
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
  'variants': {'oclgrind': gpu_shapes, 'cuda': ['strategy=colours']},
  'suite': 'parloop',
}
