mesh_objects = files('objects.c')

test_programs += {
  'name': 'mesh',
  'one_process': true,
  'sources': [files('making.c', 'numbering.c', 'refusals.c'), mesh_objects],
}
