pairwise_model = files('model.c') + mesh_objects

test_programs += {
  'name': 'pairwise',
  'sources': [files('accuracy.c', 'blocking.c', 'progress.c', 'refusals.c'), pairwise_model],
  'one_process': true,
}

test_programs += {
  'name': 'pairwise-values',
  'sources': [files('values.c'), pairwise_model],
  'devices': ['host', 'debug', 'opencl', 'cuda'],
  'variants': {'opencl-separate': ['strategy=atomics']},
  'one_process': true,
  'suite': 'pairwise',
}

test_programs += {
  'name': 'pairwise-devices',
  'sources': [files('devices.c'), pairwise_model],
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
  'repeats': ['opencl', 'cuda'],
  'suite': 'threads',
}
