pairwise_model = files('model.c') + mesh_objects

test_programs += {
  'name': 'pairwise',
  'sources': [files('accuracy.c', 'blocking.c', 'progress.c', 'refusals.c', 'values.c'), pairwise_model],
  'variants': {'host': ['strategy=atomics']},
  'one_process': true,
}

test_programs += {
  'name': 'pairwise-devices',
  'sources': [files('devices.c'), pairwise_model],
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
  'suite': 'pairwise',
}
