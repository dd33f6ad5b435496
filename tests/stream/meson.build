test_programs += {
  'name': 'stream',
  'one_process': true,
  'sources': files('automatic.c', 'forbidding.c', 'misuse.c', 'one_device.c', 'pressure.c', 'work.c'),
}

test_programs += {
  'name': 'stream-devices',
  'sources': files('several_devices.c', 'work.c'),
  'devices': ['host', 'debug', 'opencl', 'opencl-separate', 'cuda'],
  'suite': 'threads',
}

subdir('pairwise')
subdir('tiles')
